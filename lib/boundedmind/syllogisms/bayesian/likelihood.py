"""The probability of counts under the tree, and counts simulated from it."""

from typing import Any

import numpy as np
from scipy.special import xlogy

from boundedmind.syllogisms.bayesian.counting import answers_of, within_kinds
from boundedmind.syllogisms.bayesian.tree import kind_probabilities
from boundedmind.syllogisms.task import QUANTIFIERS


def log_likelihood(kinds: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The log probability of a sequence of answers. A zero count adds 0, whatever its chance.

    The leading axes of `kinds` and `q` broadcast, and give the shape of the result.
    """
    chances = kind_probabilities(q, answers_of(kinds))
    of_the_leaves = xlogy(kinds, chances).sum(axis=(-2, -1))
    return of_the_leaves + within_kinds(kinds)


def simulate_kinds(q: np.ndarray, asked: Any, rng: np.random.Generator) -> np.ndarray:
    """`kinds` drawn from the tree. `asked` is the number of trials in each row, (..., rows)."""
    trials = np.rint(asked).astype(int)
    answers = 5 if trials.shape[-1] == len(QUANTIFIERS) else 9
    # Rounding error can leave a probability just outside the range that NumPy accepts.
    chances = kind_probabilities(q, answers).clip(0, 1)
    return rng.multinomial(trials, chances)
