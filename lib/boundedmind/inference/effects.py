"""What a fitted population implies for the parameters themselves: their means, and effects.

A parameter is a curved function of the scores, so its mean over people is not its value at the
mean score. Each draw's population is therefore filled with imagined people, each of whom borrows
the variables of one real trial, and their parameters are averaged. An effect is the change in that
average when one variable is set to another value for everyone, and all others stay as they were.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.inference.design import Code, Column, Design
from boundedmind.inference.draws import Draws
from boundedmind.inference.scores import even_scores

IMAGINED_PEOPLE = 512
DRAWS_AT_ONCE = 32
# The slope for a number is measured over this share of its standard deviation, to either side.
NUDGE = 0.05

Function = Callable[[np.ndarray], np.ndarray]


class Setting(NamedTuple):
    """The values that a variable is given, and the weight of the result in a contrast."""

    values: np.ndarray | float
    weight: float


@dataclass(frozen=True, eq=False)
class Imagined:
    """People like those of the `chosen` units, spread evenly over a population."""

    design: Design
    chosen: np.ndarray | bool = True
    people: int = IMAGINED_PEOPLE

    @cached_property
    def rows(self) -> pd.DataFrame:
        """The variables of each imagined person. Like units are neighbours, and share evenly."""
        units = self.design.units
        order = np.lexsort(units.to_numpy().T[::-1]) if units.shape[1] else units.index.to_numpy()
        shares = np.cumsum(self.design.weights(self.chosen)[order])
        middles = (np.arange(self.people) + 0.5) / self.people
        return units.iloc[order[np.searchsorted(shares, middles)]]

    def mean(
        self, function: Function, draws: Draws, rows: pd.DataFrame | None = None
    ) -> np.ndarray:
        """For each draw, the mean of a function of the scores, such as `Model.link`."""
        rows = self.rows if rows is None else rows
        columns = self.design.matrix(rows, self.design.columns)
        within = self.design.matrix(rows, self.design.own_columns)
        parameters = draws.fixed.shape[-1]
        loadings = even_scores(self.people, draws.root.shape[-1]) * within.repeat(
            parameters, axis=1
        )
        predictors = np.hstack([columns, loadings])

        # The root has one block for each own column, so adding its rows of blocks lines them up.
        in_blocks = draws.root.reshape(len(draws.root), within.shape[1], parameters, -1)
        weights = np.concatenate([draws.fixed, in_blocks.sum(axis=1).mT], axis=1)
        chunks = np.array_split(weights, len(weights) // DRAWS_AT_ONCE + 1)
        return np.concatenate([function(predictors @ chunk).mean(axis=1) for chunk in chunks])

    def effect(self, function: Function, draws: Draws, column: Column) -> np.ndarray:
        """For each draw, the change that a column stands for. An interaction is one of changes."""
        total = np.zeros(1)
        for settings in product(*map(self._settings, column)):
            values = {code.variable: setting.values for code, setting in zip(column, settings)}
            rows = self.rows.copy()
            for name, value in values.items():
                rows[name] = value
            weight = prod(setting.weight for setting in settings)
            total = total + weight * self.mean(function, draws, rows)
        return total

    def _settings(self, code: Code) -> tuple[Setting, Setting]:
        """A level against the first, or a higher number against a lower one for a step of 1."""
        if code.level is not None:
            return Setting(code.level, 1), Setting(0, -1)
        values = self.design.units[code.variable]
        if values.nunique() == 2:
            step = values.max() - values.min()
            return Setting(values.max(), 1 / step), Setting(values.min(), -1 / step)
        nudge = NUDGE * values.std()
        own = self.rows[code.variable].to_numpy()
        return Setting(own + nudge, 1 / (2 * nudge)), Setting(own - nudge, -1 / (2 * nudge))


def in_words(design: Design, column: Column) -> str:
    """What an effect compares, as in "arm b against a on the effect of a step of 1 in trial"."""
    parts = []
    for code in column:
        variable = design.variables[code.variable]
        if code.level is None:
            parts.append(f"a step of 1 in {variable.name}")
        else:
            level = variable.levels[code.level]
            parts.append(f"{variable.name} {level} against {variable.levels[0]}")
    return " on the effect of ".join(parts)
