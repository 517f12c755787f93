"""Sets of ticked answers, and the Jaccard overlap between two of them.

Nine answers make 511 sets that are not empty, and five make 31. A set's label is its answers in
their usual order, such as "Iac Ica". The probabilities of all sets lie along an array's last axis.
"""

from collections.abc import Collection
from functools import cache

import numpy as np

from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS


def jaccard(first: Collection[str], second: Collection[str]) -> float:
    """The answers that two sets share, as a fraction of those that either has.

    >>> jaccard({"Iac", "Ica"}, {"Iac", "Ica", "Oac", "Oca"})
    0.5
    """
    shared = set(first) & set(second)
    either = set(first) | set(second)
    return len(shared) / len(either)


def label(ticked: Collection[str]) -> str:
    """A set as text, whatever the order of its answers.

    >>> label({"Oac", "Iac"})
    'Iac Oac'
    """
    usual_order = (*ANSWERS[4], *ANSWERS[9])
    return " ".join(sorted(set(ticked), key=usual_order.index))


@cache
def tick_table(n_answers: int = 9) -> np.ndarray:
    """Sets × answers: 1 where a set has an answer. Its rows count upwards in binary."""
    numbers = np.arange(1, 2**n_answers)
    return ((numbers[:, None] >> np.arange(n_answers)) & 1).astype(float)


@cache
def all_sets(n_answers: int = 9) -> tuple[str, ...]:
    """The label of every set, in the order of `tick_table`."""
    answers = np.array(ANSWERS[n_answers])
    return tuple(label(answers[row == 1].tolist()) for row in tick_table(n_answers))


def answers_behind(n_sets: int) -> int:
    """The number of answers that make so many sets."""
    return {len(all_sets(n_answers)): n_answers for n_answers in ANSWER_COUNTS}[n_sets]


@cache
def overlaps(n_answers: int = 9) -> np.ndarray:
    """Sets × sets: the Jaccard overlap of every two."""
    ticks = tick_table(n_answers)
    sizes = ticks.sum(axis=1)
    shared = ticks @ ticks.T
    return shared / (sizes[:, None] + sizes - shared)


def best_guess(chances: np.ndarray) -> np.ndarray:
    """The position of the set with the highest expected overlap, which may not be the likeliest."""
    expected_overlap = chances @ overlaps(answers_behind(chances.shape[-1]))
    return expected_overlap.argmax(axis=-1)


def endorsement_rates(chances: np.ndarray) -> np.ndarray:
    """The chance that each answer is ticked, from the chances of all sets."""
    return chances @ tick_table(answers_behind(chances.shape[-1]))
