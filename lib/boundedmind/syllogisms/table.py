"""A table: a model that maps parameters to the probability of each answer to each syllogism."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.task import NVC, SYLLOGISMS, Syllogism

Cell = Callable[[Syllogism, str, Mapping[str, Any]], Any]


@dataclass(frozen=True, eq=False)
class Table:
    """An affine model, `offset + design @ p`, with one row a syllogism and one column an answer."""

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
        # The origin and the unit vectors determine an affine function; one more point checks it.
        n = len(parameters)
        probe = 1 / np.arange(3, n + 3)
        points = np.vstack([np.zeros(n), np.eye(n), probe])
        p = dict(zip(parameters, points.T))
        values = np.zeros((len(syllogisms), len(answers), n + 2))
        for i, j in np.ndindex(values.shape[:2]):
            values[i, j] = 0 if answers[j] == NVC else cell(syllogisms[i], answers[j], p)
        if NVC in answers:
            values[:, answers.index(NVC)] = 1 - values.sum(axis=1)
        offset, design = values[..., 0], values[..., 1:-1] - values[..., :1]
        if not np.allclose(offset + design @ probe, values[..., -1]):
            raise InputError("The function is not affine: it may add parameters but not multiply.")
        for shared in (offset, design):
            shared.flags.writeable = False
        return cls(tuple(syllogisms), tuple(answers), tuple(parameters), offset, design)

    def probabilities(self, values: np.ndarray) -> np.ndarray:
        """Syllogisms × answers, for parameters in the order of `parameters`. Nothing is checked.

        `values` may be a stack of parameter sets, whose leading axes the result keeps.
        """
        return self.offset + np.inner(values, self.design)

    def __call__(self, p: Mapping[str, float] | pd.Series) -> pd.DataFrame:
        """The predicted table. A cell that needs a parameter given as NaN is NaN."""
        if missing := [name for name in self.parameters if name not in p]:
            raise InputError(f"No value was given for {listing(missing, 'and')}.")
        values = np.array([p[name] for name in self.parameters], dtype=float)
        cells = self.probabilities(np.nan_to_num(values))
        cells[self.design[..., np.isnan(values)].any(axis=-1)] = np.nan
        if (cells < -1e-6).any() or (cells > 1 + 1e-6).any():
            i, j = np.unravel_index(np.nanargmax(abs(cells - 0.5)), cells.shape)
            raise InputError(
                f"These parameters give {self.answers[j]} in {self.syllogisms[i]} a probability "
                f"of {cells[i, j]:.3f}. Choose values that keep every answer between 0 and 1."
            )
        rows = pd.Index(self.syllogisms, name="syllogism")
        return pd.DataFrame(cells.clip(0, 1), rows, pd.Index(self.answers, name="answer"))

    def limits(self) -> tuple[np.ndarray, np.ndarray]:
        """`(G, h)` such that all probabilities are valid just when `G @ p + h >= 0`."""
        cells = np.column_stack([self.design.reshape(self.offset.size, -1), self.offset.ravel()])
        if NVC not in self.answers:  # no row sum holds a cell below 1
            cells = np.vstack([cells, np.eye(cells.shape[1])[-1] - cells])
        distinct = np.unique(cells[cells[:, :-1].any(axis=1)].round(12), axis=0)
        return distinct[:, :-1], distinct[:, -1]
