"""Syllogisms by a few samples: imagine some individuals, and say the most that survives.

Everything is exact. Only the kinds of individual in a situation matter, so there are 128 kinds
of situation, and 256 sets of conclusions that can survive.
"""

from functools import cache
from itertools import product
from typing import Any

import numpy as np

from boundedmind.errors import InputError
from boundedmind.syllogisms import logic, phm
from boundedmind.syllogisms.prediction.mixture import Mixture
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.task import CONCLUSIONS, SYLLOGISMS

# The values that each setting may take in a person.
GRID: dict[str, tuple[Any, ...]] = {
    "individuals": (2, 3, 4, 6),
    "rate": (0.2, 0.35, 0.5, 0.65, 0.8),
    "situations": (1, 2, 3, 5, 10),
    "figure": (0.5, 0.7, 0.9),
    "lapse": (0.05, 0.15, 0.3, 0.5, 0.8),
}


def situation_probabilities(individuals: int, rate: float) -> np.ndarray:
    """For each of `logic.worlds(False)`, the chance that a sample has just its kinds.

    Each individual falls under each term with probability `rate`.
    """
    kinds = np.array([rate ** len(k) * (1 - rate) ** (3 - len(k)) for k in logic.INDIVIDUALS])
    present, within = _subsets(len(kinds))
    at_most = ((1 - rate) ** 3 + present @ kinds) ** individuals
    return np.linalg.solve(within.T, at_most).round(14)


@cache
def survivors(individuals: int, rate: float, situations: int) -> np.ndarray:
    """64 × 256: the chance that just this set of conclusions is true of every situation."""
    if individuals < 2 or situations < 1 or not 0 < rate < 1:
        raise InputError("Imagine two individuals or more, at least once, with a rate in (0, 1).")
    fits, true = _truths()
    chances = fits * situation_probabilities(individuals, rate)
    at_least = (chances @ true / chances.sum(axis=1, keepdims=True)) ** situations
    return at_least @ _differences()


@cache
def choices(figure: float) -> np.ndarray:
    """64 × 256 × 9: the most informative survivor, or NVC if there is none.

    Between two directions, the one that the figure suggests has the probability `figure`.
    """
    present = _subsets(8)[0]
    ranks = present * [1 + phm.informativeness(c[0]) for c in CONCLUSIONS]
    best = (ranks == ranks.max(axis=1, keepdims=True)) * present
    attached = [
        [phm.attachment_heuristic(s, phm.direction(c)) for c in CONCLUSIONS] for s in SYLLOGISMS
    ]
    weights = best * (0.5 + (2 * figure - 1) * (np.array(attached)[:, None] - 0.5)).clip(1e-9)
    weights = np.dstack([weights, np.broadcast_to(~present.any(axis=1), (64, 256))])
    return weights / weights.sum(axis=-1, keepdims=True)


def answer_table(
    individuals: int, rate: float, situations: int, figure: float = 0.5, lapse: float = 0.0
) -> np.ndarray:
    """64 × 9: the probability of each answer. A lapse is any of the nine.

    >>> float(answer_table(3, 0.5, 1)[0, [0, 4]].sum().round(9))  # AA1 always gets an A
    1.0
    """
    reasoned = (survivors(individuals, rate, situations)[:, None] @ choices(figure))[:, 0]
    return (1 - lapse) * reasoned.clip(0) + lapse / 9


@cache
def all_tables(answers: int = 9) -> np.ndarray:
    """64 × answers, then one axis for each setting of `GRID`."""
    nine = np.stack([answer_table(*values) for values in product(*GRID.values())], axis=-1)
    tables = nine if answers == 9 else np.hstack([nine[:, :4] + nine[:, 4:8], nine[:, 8:]])
    return tables.reshape(64, answers, *map(len, GRID.values()))


def few_samples(train: Sequences, rng: np.random.Generator) -> Mixture:
    """The model as a predictor, in which each person has their own settings."""
    return Mixture.fit(all_tables(train.n_answers), train.counts())


@cache
def _subsets(n: int) -> tuple[np.ndarray, np.ndarray]:
    """Every subset of n things as a row of flags, and whether each lies within each other."""
    present = np.array(list(product((False, True), repeat=n)))
    return present, (present[:, None] <= present).all(axis=-1).astype(float)


@cache
def _differences() -> np.ndarray:
    """Inclusion and exclusion: from the chances of "at least this set" to "just this set"."""
    return np.linalg.inv(_subsets(8)[1].T)


@cache
def _truths() -> tuple[np.ndarray, np.ndarray]:
    """Syllogisms × worlds: do the premises hold? Worlds × sets: do all its conclusions?"""
    worlds, whole = logic.worlds(False), set(logic.worlds())
    fits = [
        [w in whole and all(logic.holds(p, w) for p in s.premises) for w in worlds]
        for s in SYLLOGISMS
    ]
    true = np.array([[logic.holds(c, w) for c in CONCLUSIONS] for w in worlds])
    return np.array(fits), (_subsets(8)[0] <= true[:, None]).all(axis=-1).astype(float)
