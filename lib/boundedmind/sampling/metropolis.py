"""Metropolis–Hastings as the book teaches it, and its exact behaviour on a small space."""

from collections.abc import Callable
from itertools import product

import numpy as np

from boundedmind.sampling.scenes import SceneModel

Probability = Callable[[np.ndarray], float]


def hypothesis_probability(model: SceneModel, cue: str) -> Probability:
    """P(h | d) for a hypothesis h, the positions of k objects that share one topic."""
    weights = model.topics_given(cue)
    return lambda h: weights @ model.topics[:, h].prod(axis=1)


def metropolis(
    probability: Probability, h: np.ndarray, objects: int, steps: int, rng: np.random.Generator
) -> np.ndarray:
    """One chain: swap one object for any other, and keep the change as eq. 4 says."""
    chain, current = [], probability(h)
    for _ in range(steps):
        proposal = h.copy()
        proposal[rng.integers(len(h))] = rng.integers(objects)
        proposed = probability(proposal)
        if rng.random() < proposed / current:
            h, current = proposal, proposed
        chain.append(h)
    return np.array(chain)


def judgment(chain: np.ndarray, members: np.ndarray) -> float:
    """The share of samples in which some object is one of those asked about (eq. 3)."""
    return float(members[chain].any(axis=1).mean())


def all_hypotheses(objects: int, k: int) -> np.ndarray:
    """Every hypothesis, one a row."""
    return np.array(list(product(range(objects), repeat=k)))


def transition_matrix(
    probability: Probability, objects: int, k: int, proposal: str = "one"
) -> np.ndarray:
    """The chance of a step from each hypothesis to each other, changing "one" object or "all"."""
    space = all_hypotheses(objects, k)
    p = np.array([probability(h) for h in space])
    changes = (space[:, None] != space).sum(axis=-1)
    proposed = (changes == 1) / (k * objects) if proposal == "one" else (changes > 0) / len(space)
    moves = proposed * np.minimum(1, p / p[:, None])
    return moves + np.diag(1 - moves.sum(axis=1))


def expected_judgments(matrix: np.ndarray, hit: np.ndarray, steps: int) -> np.ndarray:
    """Steps × starts: the mean judgment after 1, 2, … samples, with no simulation."""
    chances = [matrix @ hit]
    while len(chances) < steps:
        chances.append(matrix @ chances[-1])
    return np.cumsum(chances, axis=0) / np.arange(1, steps + 1)[:, None]
