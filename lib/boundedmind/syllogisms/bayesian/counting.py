"""From answers to the counts that the tree needs."""

from functools import cache

import numpy as np

from boundedmind.syllogisms import phm
from boundedmind.syllogisms.bayesian.tree import ERROR_CELLS, KINDS
from boundedmind.syllogisms.study import mood_and_kind
from boundedmind.syllogisms.task import ANSWERS, NVC, QUANTIFIERS, SYLLOGISMS


def count_kinds(counts: np.ndarray) -> np.ndarray:
    """`kinds` from counts of shape (..., 64, answers)."""
    sorter = _sorter(counts.shape[-1])
    flat = counts.reshape(*counts.shape[:-2], -1) @ sorter
    return flat.reshape(*counts.shape[:-2], -1, 4).round(9)


def answers_of(kinds: np.ndarray) -> int:
    """Whether these are the kinds of five answers or of nine."""
    return 5 if kinds.shape[-2] == 4 else 9


def by_quantifier(kinds: np.ndarray) -> np.ndarray:
    """`kinds` with all figures together: 4 × 4."""
    return kinds.reshape(*kinds.shape[:-2], -1, 4, 4).sum(axis=-3)


def branch_counts(kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How often each branch was taken and passed by, and the NVCs whose path is unsure.

    With nine answers, an NVC in figure 3 or 4 may be the spare share of u.
    """
    unsure = kinds[..., 4:, 3] if answers_of(kinds) == 9 else np.zeros(kinds.shape[:-1])
    m, e, r, n = np.moveaxis(by_quantifier(kinds), -1, 0)
    n = n - unsure
    e, r, rest = (x.sum(axis=-1, keepdims=True) for x in (e, r, m + n))
    return np.concatenate([m, e, r], axis=-1), np.concatenate([n, rest, e + rest], axis=-1), unsure


def within_kinds(kinds: np.ndarray) -> np.ndarray:
    """The log probability of the very answers given their kinds. No parameter affects it."""
    cells = (
        [[1, 1, 2, 1]] * 4 if answers_of(kinds) == 5 else [[1, 1, 6, 1]] * 4 + [[2, 2, 4, 1]] * 4
    )
    return -(kinds * np.log(cells)).sum(axis=(-2, -1))


def rates(kinds: np.ndarray) -> np.ndarray:
    """Each parameter as the raw share of the trials that bear on it; NaN if there are none."""
    four = by_quantifier(kinds)
    cells = np.repeat([ERROR_CELLS[answers_of(kinds)], 4], 4)[: kinds.shape[-2]]
    with np.errstate(invalid="ignore"):
        entailed = four[..., 1].sum(axis=-1) / four.sum(axis=(-2, -1))
        erred = kinds[..., 2].sum(axis=-1) / (kinds.sum(axis=-1) @ cells)
        accepted = four[..., 0] / four.sum(axis=-1)
    return np.concatenate([accepted, entailed[..., None], erred[..., None]], axis=-1)


def full_design(answers: int = 5) -> np.ndarray:
    """The trials in each row of `kinds` when each syllogism is asked once."""
    return count_kinds(np.full((64, answers), 1 / answers)).sum(axis=-1).round()


@cache
def _sorter(answers: int) -> np.ndarray:
    """A matrix that sends each cell of the table to its cell of `kinds`."""
    cells = []
    for syllogism in SYLLOGISMS:
        row = QUANTIFIERS.index(phm.max_quantifier(syllogism))
        row += 4 * (answers == 9 and syllogism.figure > 2)
        for answer in ANSWERS[answers]:
            kind = mood_and_kind(syllogism, answer)[1]
            if answers == 9 and answer != NVC:
                attached = phm.attachment_heuristic(syllogism, phm.direction(answer))
                kind = kind if attached else "error"
            cells.append(4 * row + KINDS.index(kind))
    return np.eye(16 if answers == 5 else 32)[cells]
