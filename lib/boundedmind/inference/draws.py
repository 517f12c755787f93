"""Draws of the model on the scale of scores, and the prior that they come from."""

from typing import NamedTuple, Protocol

import numpy as np

from boundedmind.inference.design import Design

# The prior of a spread between people is a Gamma of this shape, whose density is 0 at 0.
SPREAD_SHAPE = 2


class PopulationPrior(Protocol):
    """The mean of each spread, the standard deviation of each effect, and the LKJ shape."""

    @property
    def spread(self) -> float: ...

    @property
    def effect(self) -> float: ...

    @property
    def lkj(self) -> float: ...


class Draws(NamedTuple):
    """Every array has one leading axis of draws, with the chains joined.

    A person's coefficients are flattened, own columns × parameters, to one axis of length `size`.

    fixed
        Columns × parameters: the centre, and then the effects.
    root
        Size × size: the Cholesky factor of the covariance between people. It has one block for
        each own column, so a person's slopes are independent of each other and of their level.
    own
        People × size: the coefficients of the people in the study.
    """

    fixed: np.ndarray
    root: np.ndarray
    own: np.ndarray

    def thinned(self, most: int) -> "Draws":
        """At most so many draws, evenly spaced."""
        kept = np.linspace(0, len(self.fixed) - 1, min(most, len(self.fixed))).astype(int)
        return Draws(*(values[kept] for values in self))

    def in_chunks(self, most: int) -> list["Draws"]:
        """All draws, so many at a time."""
        firsts = range(0, len(self.fixed), most)
        return [Draws(*(values[first : first + most] for values in self)) for first in firsts]

    @property
    def covariances(self) -> np.ndarray:
        """Draws × own columns × parameters × parameters."""
        parameters = self.fixed.shape[-1]
        blocks = self.root.shape[-1] // parameters
        whole = (self.root @ self.root.mT).reshape(-1, blocks, parameters, blocks, parameters)
        return np.einsum("dbkbj->dbkj", whole)


def expected_coefficients(fixed: np.ndarray, design: Design) -> np.ndarray:
    """Draws × people × size: what the columns that vary between people predict for each."""
    in_slot = design.slots == np.arange(len(design.own_columns))[:, None]
    loadings = design.between[:, None, :] * in_slot
    expected = loadings.reshape(-1, len(design.columns)) @ fixed
    return expected.reshape(len(fixed), len(design.people), -1)


def scores_of(within: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """Draws × rows × parameters, from rows × own columns and from draws × rows × size."""
    by_column = coefficients.reshape(*coefficients.shape[:-1], within.shape[-1], -1)
    return np.einsum("rc,drck->drk", within, by_column)
