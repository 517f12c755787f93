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
from boundedmind.syllogisms.task import (
    ANSWERS,
    CONCLUSIONS,
    SYLLOGISMS,
    Syllogism,
    fold_directions,
)

# The values that each setting may take in a person.
GRID: dict[str, tuple[Any, ...]] = {
    "individuals": (2, 3, 4, 6),
    "rate": (0.2, 0.35, 0.5, 0.65, 0.8),
    "situations": (1, 2, 3, 5, 10),
    "figure": (0.5, 0.7, 0.9),
    "lapse": (0.05, 0.15, 0.3, 0.5, 0.8),
}
TERMS = "abc"
# Inclusion and exclusion leaves rounding errors beyond this decimal, where it should leave 0.
EXACT_DECIMALS = 14
# A direction that the figure rules out is still chosen when it alone survives.
LEAST_PREFERENCE = 1e-9


def situation_probabilities(individuals: int, rate: float) -> np.ndarray:
    """For each of `logic.worlds(False)`, the chance that a sample has just its kinds.

    Each individual falls under each term with probability `rate`.
    """
    of_each_kind = np.array([_kind_probability(kind, rate) for kind in logic.INDIVIDUALS])
    under_no_term = _kind_probability("", rate)
    n_kinds = len(logic.INDIVIDUALS)
    # The chance of having no kinds but a world's is the sum over the worlds that lie within it.
    no_other_kinds = (under_no_term + _subsets(n_kinds) @ of_each_kind) ** individuals
    just_these_kinds = np.linalg.solve(_lies_within(n_kinds).T, no_other_kinds)
    return just_these_kinds.round(EXACT_DECIMALS)


@cache
def survivors(individuals: int, rate: float, situations: int) -> np.ndarray:
    """64 × 256: the chance that just this set of conclusions is true of every situation."""
    if individuals < 2 or situations < 1 or not 0 < rate < 1:
        raise InputError("Imagine two individuals or more, at least once, with a rate in (0, 1).")
    kept = np.where(_premises_hold(), situation_probabilities(individuals, rate), 0)
    holds_once = kept @ _conclusions_hold() / kept.sum(axis=1, keepdims=True)
    survives = holds_once**situations
    return survives @ _inclusion_exclusion()


@cache
def choices(figure: float) -> np.ndarray:
    """64 × 256 × 9: the most informative survivor, or NVC if there is none.

    Between two directions, the one that the figure suggests has the probability `figure`.
    """
    survived = _subsets(len(CONCLUSIONS))
    ranks = [phm.informativeness(conclusion[0]) for conclusion in CONCLUSIONS]
    best_rank = np.where(survived, ranks, -np.inf).max(axis=1, keepdims=True)
    most_informative = survived & (ranks == best_rank)
    nvc = ~survived.any(axis=1)

    tables = []
    for syllogism in SYLLOGISMS:
        conclusions = np.where(most_informative, _direction_preferences(syllogism, figure), 0)
        weights = np.column_stack([conclusions, nvc])
        tables.append(weights / weights.sum(axis=1, keepdims=True))
    return np.stack(tables)


def answer_table(
    individuals: int, rate: float, situations: int, figure: float = 0.5, lapse: float = 0.0
) -> np.ndarray:
    """64 × 9: the probability of each answer. A lapse is any of the nine.

    >>> float(answer_table(3, 0.5, 1)[0, [0, 4]].sum().round(9))  # AA1 always gets an A
    1.0
    """
    surviving = survivors(individuals, rate, situations)
    # For each syllogism, average the choice over the sets of conclusions that may survive.
    reasoned = (surviving[:, None, :] @ choices(figure)).squeeze(axis=1)
    guessed = 1 / len(ANSWERS[9])
    return (1 - lapse) * reasoned.clip(min=0) + lapse * guessed


@cache
def all_tables(answers: int = 9) -> np.ndarray:
    """64 × answers, then one axis for each setting of `GRID`."""
    every_setting = product(*GRID.values())
    tables = np.stack([answer_table(*setting) for setting in every_setting], axis=-1)
    if answers != 9:
        tables = fold_directions(tables, axis=1)
    grid_shape = [len(values) for values in GRID.values()]
    return tables.reshape(len(SYLLOGISMS), answers, *grid_shape)


def few_samples(train: Sequences, rng: np.random.Generator) -> Mixture:
    """The model as a predictor, in which each person has their own settings."""
    return Mixture.fit(all_tables(train.n_answers), train.counts())


def _kind_probability(kind: str, rate: float) -> float:
    """The chance that an individual falls under these terms and no others."""
    return rate ** len(kind) * (1 - rate) ** (len(TERMS) - len(kind))


def _direction_preferences(syllogism: Syllogism, figure: float) -> np.ndarray:
    """For each conclusion, the chance of choosing it over its converse."""
    directions = [phm.direction(conclusion) for conclusion in CONCLUSIONS]
    attached = np.array([phm.attachment_heuristic(syllogism, way) for way in directions])
    preferences = attached * figure + (1 - attached) * (1 - figure)
    return preferences.clip(min=LEAST_PREFERENCE)


@cache
def _premises_hold() -> np.ndarray:
    """64 × 128 worlds: whether both premises are true and no term is empty."""
    no_term_empty = set(logic.worlds(existential_import=True))

    def fits(syllogism: Syllogism, world: logic.World) -> bool:
        premises_true = all(logic.holds(premise, world) for premise in syllogism.premises)
        return premises_true and world in no_term_empty

    worlds = logic.worlds(existential_import=False)
    return np.array([[fits(syllogism, world) for world in worlds] for syllogism in SYLLOGISMS])


@cache
def _conclusions_hold() -> np.ndarray:
    """128 worlds × 256 sets of conclusions: 1 where every conclusion of the set is true."""
    worlds = logic.worlds(existential_import=False)
    true = [[logic.holds(conclusion, world) for conclusion in CONCLUSIONS] for world in worlds]
    return _inclusions(_subsets(len(CONCLUSIONS)), np.array(true)).T


@cache
def _inclusion_exclusion() -> np.ndarray:
    """256 × 256: turns the chances of "at least this set" into those of "just this set"."""
    return np.linalg.inv(_lies_within(len(CONCLUSIONS)).T)


@cache
def _subsets(size: int) -> np.ndarray:
    """Every subset of this many things as a row of flags, in the order of `logic.worlds`."""
    return np.array(list(product((False, True), repeat=size)))


@cache
def _lies_within(size: int) -> np.ndarray:
    """Subsets × subsets of this many things: 1 where the row lies within the column."""
    return _inclusions(_subsets(size), _subsets(size))


def _inclusions(inner: np.ndarray, outer: np.ndarray) -> np.ndarray:
    """Inner sets × outer sets, both given as rows of flags: 1 where the inner lies within."""
    sticks_out = inner[:, None, :] & ~outer[None, :, :]
    return np.where(sticks_out.any(axis=-1), 0.0, 1.0)
