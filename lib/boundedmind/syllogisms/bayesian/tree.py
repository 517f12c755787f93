"""PHM as a processing tree: a person errs, or else entails, or else accepts, or else says NVC.

    start ─┬─ u ───────────────────────────────────── an error
           └─ 1 - u ─┬─ v ─────────────────────────── the entailment
                     └─ 1 - v ─┬─ theta_Q ─────────── the min-answer
                               └─ 1 - theta_Q ─────── no valid conclusion (NVC)

There is one theta for each max-quantifier Q, which makes six branches. Unlike the paper's
parameters, each branch is free to lie anywhere between 0 and 1. Two arrays pass through this
folder, and both may have leading axes, such as one for draws or for people:

`q`
    The six branch probabilities along the last axis, in the order of `BRANCHES`.
`kinds`
    Rows × leaves: how many answers ended at each leaf, in the order of `KINDS`. With five answers
    there is a row for each max-quantifier. With nine there are eight rows: four for figures 1
    and 2, then four for figures 3 and 4, where either direction of a conclusion is allowed.
"""

from typing import Any, NamedTuple

import numpy as np

BRANCHES = ("theta_A", "theta_I", "theta_E", "theta_O", "v", "u")
KINDS = ("min", "entailment", "error", "nvc")

N_BRANCHES = len(BRANCHES)
V = BRANCHES.index("v")
U = BRANCHES.index("u")

# The rows of `kinds` for figures 3 and 4. With five answers this selects nothing.
LATE_FIGURES = slice(4, None)
# The most errors that a row has, for five answers and for nine. u is their total probability.
ERROR_CELLS = {5: 2, 9: 6}
# Of nine answers, figures 3 and 4 have only four errors of the six, so this share of u goes to NVC.
SPARE = 1 / 3


class Branches(NamedTuple):
    """A value for each branch, such as its probability or how often it was taken.

    The last axis has length four for `theta` and one for `v` and `u`, so that they broadcast.
    """

    theta: Any
    v: Any
    u: Any

    @classmethod
    def of(cls, q: Any) -> "Branches":
        """Name the parts of an array, or of a PyTensor variable, of shape (..., 6)."""
        return cls(theta=q[..., :V], v=q[..., V:U], u=q[..., U:])

    def joined(self) -> np.ndarray:
        """One array of shape (..., 6) again."""
        return np.concatenate(self, axis=-1)


class Leaves(NamedTuple):
    """A value for each leaf, such as its probability or its count, of shape (..., rows)."""

    min_answer: Any
    entailment: Any
    error: Any
    nvc: Any

    @classmethod
    def of(cls, kinds: np.ndarray) -> "Leaves":
        """Name the columns of an array of shape (..., rows, 4)."""
        return cls(*np.moveaxis(kinds, -1, 0))

    def joined(self) -> np.ndarray:
        """One array of shape (..., rows, 4) again."""
        return np.stack(np.broadcast_arrays(*self), axis=-1)


def to_parameters(q: Any, answers: int = 5, xp: Any = np) -> Any:
    """The paper's six parameters from the six branches, along the last axis.

    `xp` is the array library: NumPy, or PyTensor inside a PyMC model.
    """
    theta, v, u = Branches.of(q)
    p_quantifiers = (1 - u) * (1 - v) * theta
    p_ent = (1 - u) * v
    p_err = u / ERROR_CELLS[answers]
    return xp.concatenate([p_quantifiers, p_ent, p_err], axis=-1)


def leaf_probabilities(q: np.ndarray) -> Leaves:
    """The probability of each leaf: the product of the branches on the way to it."""
    theta, v, u = Branches.of(q)
    return Leaves(
        min_answer=(1 - u) * (1 - v) * theta,
        entailment=(1 - u) * v,
        error=u,
        nvc=(1 - u) * (1 - v) * (1 - theta),
    )


def kind_probabilities(q: np.ndarray, answers: int = 5) -> np.ndarray:
    """The probability of each cell of `kinds` given its row, of shape (..., rows, 4)."""
    leaves = leaf_probabilities(q)
    if answers == 5:
        return leaves.joined()
    spare = SPARE * leaves.error
    late_figures = leaves._replace(error=leaves.error - spare, nvc=leaves.nvc + spare)
    return np.concatenate([leaves.joined(), late_figures.joined()], axis=-2)
