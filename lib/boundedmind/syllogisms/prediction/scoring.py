"""Holding people out, and scoring the predictions of their answers."""

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from boundedmind.syllogisms.prediction import interface
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.prediction.sequences import Sequences


def cross_validate(
    predictor: Predictor, people: Sequences, fold: np.ndarray, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Held-out probabilities: trials × answers when adapting, and folds × 64 × answers when not.

    Trials run person by person. People in fold -1 are only trained on, and are left out.
    """

    def held_out(k: int) -> tuple[np.ndarray, np.ndarray]:
        fitted = predictor(people[fold != k], np.random.default_rng([seed, k]))
        return interface.run(fitted, people[fold == k]), fitted.start(64).predict(np.arange(64))

    # The matrices are small, so a core for each fold does more than all cores for each product.
    with threadpool_limits(1):
        jobs = (delayed(held_out)(k) for k in range(fold.max() + 1))
        adapting, fixed = zip(*Parallel(-1, backend="threading")(jobs))
    of_trial = np.repeat(fold, people.given.sum(axis=1))
    chances = np.empty(((of_trial >= 0).sum(), people.n_answers), dtype=np.float32)
    for k, part in enumerate(adapting):
        chances[of_trial[of_trial >= 0] == k] = part
    return chances, np.array(fixed, dtype=np.float32)


def accuracy(chances: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each trial, 1 if the likeliest answer was given; a tie among k answers earns 1/k."""
    top = chances >= chances.max(axis=1, keepdims=True) * (1 - 1e-6)
    return top[np.arange(len(answers)), answers] / top.sum(axis=1)


def log_loss(chances: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each trial, minus the log probability of the answer given, in nats."""
    given = chances[np.arange(len(answers)), answers].astype(float)
    return -np.log(given.clip(np.finfo(np.float32).tiny))


def agreement(counts: np.ndarray) -> float:
    """How often two answers of one person to one syllogism are the same.

    For people who do not change, the best possible accuracy lies between this and its root.
    """
    asked = counts.sum(axis=-1)
    return float((counts * (counts - 1)).sum() / (asked * (asked - 1)).sum())
