"""A design: what is known of each person and trial, as columns of numbers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd

# The names of the variables that a term multiplies. The empty term is the intercept.
Term = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Variable:
    """One value for each trial: a number, or the position of its label among the `levels`."""

    name: str
    values: np.ndarray
    levels: tuple[str, ...] = ()


class Code(NamedTuple):
    """A variable as one number: its value, or whether it has the level at this position."""

    variable: str
    level: int | None = None

    def of(self, rows: pd.DataFrame) -> np.ndarray:
        """The code in each row of a table of variables."""
        values = rows[self.variable].to_numpy()
        return values.astype(float) if self.level is None else 1.0 * (values == self.level)


# A column of the design is a product of codes.
Column = tuple[Code, ...]


@dataclass(frozen=True, eq=False)
class Design:
    """Variables, and the terms in which they move the scores.

    A *unit* is the trials of one person that agree in every variable, and so in their scores.

    people
        Everyone's id.
    person
        For each trial, the position of its person among them.
    terms
        Every part of a term must be a term too, so that centring the codes changes no model.
    """

    people: pd.Index
    person: np.ndarray
    variables: Mapping[str, Variable]
    terms: Sequence[Term] = ()

    @classmethod
    def of_people(cls, people: pd.Index) -> "Design":
        """A design with no variables, in which each person is one unit."""
        return cls(people, np.arange(len(people)), variables={})

    @cached_property
    def unit(self) -> np.ndarray:
        """For each trial, the number of its unit. Units are sorted by person."""
        keys = [self.person, *(variable.values for variable in self.variables.values())]
        return pd.Series(self.person).groupby(keys).ngroup().to_numpy()

    @cached_property
    def first_trials(self) -> np.ndarray:
        """For each unit, the position of its first trial."""
        return np.unique(self.unit, return_index=True)[1]

    @cached_property
    def owner(self) -> np.ndarray:
        """For each unit, the position of its person."""
        return self.person[self.first_trials]

    @cached_property
    def units(self) -> pd.DataFrame:
        """Units × variables."""
        first = self.first_trials
        values = {name: variable.values[first] for name, variable in self.variables.items()}
        return pd.DataFrame(values, index=range(len(first)))

    def weights(self, chosen: np.ndarray | bool = True) -> np.ndarray:
        """Shares for the chosen units, so that each of their people counts equally."""
        trials = np.bincount(self.unit) * chosen
        of_person = np.bincount(self.owner, trials)[self.owner]
        shares = trials / of_person.clip(min=1)
        return shares / shares.sum()

    @cached_property
    def varying(self) -> set[str]:
        """The variables that vary within at least one person."""
        counts = self.units.groupby(self.owner).nunique()
        return {name for name in self.variables if counts[name].max() > 1}

    @cached_property
    def columns(self) -> list[Column]:
        """The intercept, and then each term's columns. A label's first level has none."""
        columns: list[Column] = [()]
        for term in self.terms:
            columns.extend(product(*map(self._codes, term)))
        return columns

    @cached_property
    def own_columns(self) -> list[Column]:
        """The columns in which each person has a coefficient: a level, and then any slopes."""
        return [column for column in self.columns if column == self._within_part(column)]

    @cached_property
    def slots(self) -> np.ndarray:
        """For each column, the own column whose coefficient it moves.

        "arm × trial" moves a person's slope for trial, and "arm" moves their level.
        """
        own = [set(column) for column in self.own_columns]
        return np.array([own.index(set(self._within_part(column))) for column in self.columns])

    @cached_property
    def between(self) -> np.ndarray:
        """People × columns: the part of each column that stays the same within a person."""
        one_unit_each = self.units.iloc[np.unique(self.owner, return_index=True)[1]]
        parts = [
            tuple(code for code in column if code.variable not in self.varying)
            for column in self.columns
        ]
        return self.matrix(one_unit_each, parts)

    @cached_property
    def within(self) -> np.ndarray:
        """Units × own columns."""
        return self.matrix(self.units, self.own_columns)

    def matrix(self, rows: pd.DataFrame, columns: Sequence[Column]) -> np.ndarray:
        """Rows × columns, for any values of the variables. Codes are standard scores."""
        matrix = np.ones((len(rows), len(columns)))
        for position, column in enumerate(columns):
            for code in column:
                mean, deviation = self._moments[code]
                matrix[:, position] *= (code.of(rows) - mean) / deviation
        return matrix

    def label(self, column: Column) -> str:
        """A column's name, such as "arm = b:trial"."""
        return ":".join(map(self._label_of_code, column))

    def probit_unit(self, column: Column) -> float:
        """What turns a coefficient into the shift from a label's first level, or for one SD."""
        deviations = [self._moments[code][1] for code in column if code.level is not None]
        return 1 / float(np.prod(deviations))

    @cached_property
    def _moments(self) -> dict[Code, tuple[float, float]]:
        """The mean and standard deviation of each code."""
        weights = self.weights()
        moments = {}
        for name in self.variables:
            for code in self._codes(name):
                values = code.of(self.units)
                mean = weights @ values
                moments[code] = (mean, np.sqrt(weights @ (values - mean) ** 2))
        return moments

    def _codes(self, name: str) -> list[Code]:
        levels = self.variables[name].levels
        return [Code(name, level) for level in range(1, len(levels))] if levels else [Code(name)]

    def _within_part(self, column: Column) -> Column:
        return tuple(code for code in column if code.variable in self.varying)

    def _label_of_code(self, code: Code) -> str:
        if code.level is None:
            return code.variable
        return f"{code.variable} = {self.variables[code.variable].levels[code.level]}"


class Answers(NamedTuple):
    """One entry for each answer that a unit gave to an item, with how often it did."""

    unit: np.ndarray
    item: np.ndarray
    answer: np.ndarray
    times: np.ndarray

    @classmethod
    def of_counts(cls, counts: np.ndarray) -> "Answers":
        """From an array of units × items × answers."""
        unit, item, answer = np.nonzero(counts)
        return cls(unit, item, answer, counts[unit, item, answer].astype(float))

    def of_units(self, chosen: np.ndarray) -> "Answers":
        """The answers of the units for which `chosen` is true."""
        return Answers(*(values[chosen[self.unit]] for values in self))
