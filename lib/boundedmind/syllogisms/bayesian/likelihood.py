"""The probability of counts under the tree, and counts simulated from it."""

from typing import Any

import numpy as np
from scipy.special import xlogy

from boundedmind.syllogisms.bayesian.counting import answers_of, within_kinds
from boundedmind.syllogisms.bayesian.tree import kind_probabilities


def log_likelihood(kinds: np.ndarray, q: np.ndarray) -> np.ndarray:
    """The log probability of a sequence of answers. A zero count adds 0, whatever its chance."""
    chances = kind_probabilities(q, answers_of(kinds))
    return xlogy(kinds, chances).sum(axis=(-2, -1)) + within_kinds(kinds)


def simulate_kinds(q: np.ndarray, asked: Any, rng: np.random.Generator) -> np.ndarray:
    """`kinds` drawn from the tree. `asked` is the number of trials in each row."""
    asked = np.rint(asked).astype(int)
    return rng.multinomial(
        asked, kind_probabilities(q, 5 if asked.shape[-1] == 4 else 9).clip(0, 1)
    )
