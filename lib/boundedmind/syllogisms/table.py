"""A table: a model that maps parameters to the probability of each answer to each syllogism.

Every cell of PHM's table is a constant plus a weighted sum of parameters. So the whole model is
two arrays, `offset` and `design`, and fitting it is a matter of linear algebra.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.task import NVC, SYLLOGISMS, Syllogism

Cell = Callable[[Syllogism, str, Mapping[str, Any]], Any]

# An optimiser that stops on a bound may leave a probability this far beyond 0 or 1.
OVERSHOOT = 1e-6
# Two limits that agree to this many decimals are the same limit.
LIMIT_DECIMALS = 12


class Limits(NamedTuple):
    """The inequalities `G @ p + h >= 0`. G is limits × parameters, and h has one value a limit."""

    G: np.ndarray
    h: np.ndarray

    def slack(self, values: np.ndarray) -> np.ndarray:
        """How far parameters, or a stack of them, lie inside each limit. Negative is outside."""
        return values @ self.G.T + self.h


@dataclass(frozen=True, eq=False)
class Table:
    """An affine model, `offset + design @ p`, with one row a syllogism and one column an answer.

    offset
        Syllogisms × answers: the probabilities when every parameter is 0.
    design
        Syllogisms × answers × parameters: what one unit of each parameter adds to each cell.
    """

    syllogisms: tuple[Syllogism, ...]
    answers: tuple[str, ...]
    parameters: tuple[str, ...]
    offset: np.ndarray
    design: np.ndarray

    @classmethod
    def from_function(
        cls,
        cell: Cell,
        parameters: Sequence[str],
        answers: Sequence[str],
        syllogisms: Sequence[Syllogism] = SYLLOGISMS,
    ) -> "Table":
        """Tabulate `cell(syllogism, answer, p)`, which must be affine in p. NVC gets the rest.

        >>> def copying(syllogism, answer, p):
        ...     return p["copy"] if answer == syllogism[0] else p["slip"]
        >>> table = Table.from_function(copying, ["copy", "slip"], ["A", "I", "E", "O", "NVC"])
        >>> table({"copy": 0.5, "slip": 0.1}).loc["IA1"].round(1).tolist()
        [0.1, 0.5, 0.1, 0.1, 0.2]
        """
        # The origin and the unit vectors determine an affine function. One more point checks it:
        # 1/3, 1/4 and so on, because at 0 and 1 a square or a product could pass for a sum.
        origin = np.zeros(len(parameters))
        unit_vectors = np.eye(len(parameters))
        probe = 1 / (3 + np.arange(len(parameters)))
        points = np.vstack([origin, unit_vectors, probe])

        values = _evaluate(cell, parameters, points, syllogisms, answers)
        at_origin, at_unit_vectors, at_probe = np.split(values, [1, -1], axis=-1)
        offset = at_origin.squeeze(-1)
        design = at_unit_vectors - at_origin
        # Tables are cached and shared, so nobody may change one in place.
        offset.flags.writeable = False
        design.flags.writeable = False

        table = cls(tuple(syllogisms), tuple(answers), tuple(parameters), offset, design)
        if not np.allclose(table.probabilities(probe), at_probe.squeeze(-1)):
            raise InputError("The function is not affine: it may add parameters but not multiply.")
        return table

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Syllogisms × answers, for parameters in the order of `parameters`. Nothing is checked.

        `values` may be a stack of parameter sets, whose leading axes the result keeps.
        """
        return self.offset + np.inner(values, self.design)

    def __call__(self, p: Mapping[str, float] | pd.Series) -> pd.DataFrame:
        """The predicted table. A cell that needs a parameter given as NaN is NaN."""
        missing = [name for name in self.parameters if name not in p]
        if missing:
            raise InputError(f"No value was given for {listing(missing, 'and')}.")
        values = np.array([p[name] for name in self.parameters], dtype=float)

        # Zero times NaN is NaN, so an unknown value would spoil even the cells that ignore it.
        cells = self.probabilities(np.nan_to_num(values))
        needs_an_unknown = self.design[..., np.isnan(values)].any(axis=-1)
        cells[needs_an_unknown] = np.nan

        self._check_probabilities(cells)
        return pd.DataFrame(
            cells.clip(0, 1),
            index=pd.Index(self.syllogisms, name="syllogism"),
            columns=pd.Index(self.answers, name="answer"),
        )

    def limits(self) -> Limits:
        """`(G, h)` such that all probabilities are valid just when `G @ p + h >= 0`."""
        # No cell may be negative.
        G = self.design.reshape(self.offset.size, -1)
        h = self.offset.ravel()
        # With NVC each row sums to 1, which keeps its cells below 1. Without, that must be said.
        if NVC not in self.answers:
            G = np.concatenate([G, -G])
            h = np.concatenate([h, 1 - h])
        return _distinct(Limits(G, h))

    def _check_probabilities(self, cells: np.ndarray) -> None:
        """Refuse cells outside 0 to 1, and name the one that is furthest out."""
        if (cells < -OVERSHOOT).any() or (cells > 1 + OVERSHOOT).any():
            furthest = np.nanargmax(abs(cells - 0.5))
            row, column = np.unravel_index(furthest, cells.shape)
            raise InputError(
                f"These parameters give {self.answers[column]} in {self.syllogisms[row]} a "
                f"probability of {cells[row, column]:.3f}. Choose values that keep every answer "
                "between 0 and 1."
            )


def _evaluate(
    cell: Cell,
    parameters: Sequence[str],
    points: np.ndarray,
    syllogisms: Sequence[Syllogism],
    answers: Sequence[str],
) -> np.ndarray:
    """Syllogisms × answers × points: every cell at each of `points` (points × parameters)."""
    # Each parameter is an array, so that one call of `cell` serves all the points.
    p = dict(zip(parameters, points.T))
    values = np.zeros((len(syllogisms), len(answers), len(points)))
    for row, syllogism in enumerate(syllogisms):
        for column, answer in enumerate(answers):
            if answer != NVC:
                values[row, column] = cell(syllogism, answer, p)
    if NVC in answers:
        values[:, answers.index(NVC)] = 1 - values.sum(axis=1)
    return values


def _distinct(limits: Limits) -> Limits:
    """The limits without repeats, and without those that involve no parameter."""
    involves_a_parameter = limits.G.any(axis=1)
    rows = np.column_stack([limits.G, limits.h])[involves_a_parameter]
    rows = np.unique(rows.round(LIMIT_DECIMALS), axis=0)
    return Limits(G=rows[:, :-1], h=rows[:, -1])
