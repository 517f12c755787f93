"""Fitting a mixture of multinomials by expectation–maximisation.

`present` is a sparse matrix of scenes × objects, with a 1 where a scene has an object.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.special import logsumexp

# Added to the count of every object in every topic, so that no topic rules an object out.
PSEUDO_COUNT = 0.01
RESTARTS = 3
MAX_ROUNDS = 500
# The topics of a random start are nearly alike, and part so slowly that a run may seem finished.
MIN_ROUNDS = 20
# A run ends when a round adds less than this to the mean log probability of a scene.
TOLERANCE = 1e-4


class Topics(NamedTuple):
    """P(topic), P(object | topic), and the mean log probability that they give a scene."""

    weights: np.ndarray
    objects: np.ndarray
    score: float


def fit_mixture(present: Any, topics: int, rng: np.random.Generator) -> Topics:
    """The best of a few runs, each from a random start."""
    runs = [_one_run(present, topics, rng) for _ in range(RESTARTS)]
    return max(runs, key=lambda run: run.score)


def _one_run(present: Any, topics: int, rng: np.random.Generator) -> Topics:
    membership = rng.dirichlet(np.ones(topics), size=present.shape[0])  # scenes × topics
    score = -np.inf
    for round_number in range(1, MAX_ROUNDS + 1):
        # Count the objects of each topic, with each scene weighted by its membership.
        counts = (present.T @ membership).T + PSEUDO_COUNT
        objects = counts / counts.sum(axis=1, keepdims=True)
        sizes = membership.sum(axis=0) + PSEUDO_COUNT
        weights = sizes / sizes.sum()

        # By Bayes' rule, how probable each topic then is for each scene.
        log_joint = np.log(weights) + present @ np.log(objects).T
        log_scenes = logsumexp(log_joint, axis=1, keepdims=True)
        membership = np.exp(log_joint - log_scenes)

        improvement = log_scenes.mean() - score
        score = log_scenes.mean()
        if round_number >= MIN_ROUNDS and improvement < TOLERANCE:
            break
    return Topics(weights, objects, float(score))
