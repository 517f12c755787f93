"""Scoring a table on people whom it was not fitted to."""

import numpy as np
from scipy import stats
from scipy.special import xlogy

from boundedmind.errors import InputError
from boundedmind.syllogisms.fitting.estimators import maximum_likelihood
from boundedmind.syllogisms.table import Table

# A 95% interval leaves 2.5% in each tail.
UPPER_QUANTILE = 0.975


def folds(n_people: int, rng: np.random.Generator, k: int = 10) -> np.ndarray:
    """Each person's fold. With fewer than k people, each is a fold."""
    if n_people < 2:
        raise InputError("Holding people out needs at least two of them.")
    return rng.permutation(n_people) % k


def held_out_log_loss(table: Table, counts: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each person's log loss per trial, under the most likely parameters of the other folds.

    `counts` is people × syllogisms × answers, and `fold` has one label for each person.
    """
    loss = np.empty(len(counts))
    for label in np.unique(fold):
        held_out = fold == label
        training_counts = counts[~held_out].sum(axis=0)
        parameters = maximum_likelihood(table, training_counts)
        # A fit on a bound can leave a probability a rounding error below 0.
        chances = table.probabilities(parameters).clip(0, 1)
        loss[held_out] = _log_loss(counts[held_out], chances)
    return loss


def mean_interval(values: np.ndarray) -> dict[str, float]:
    """The mean over people with its 95% t interval."""
    # `stats.t.interval` is NaN when all values are equal, where this interval has width 0.
    mean = np.mean(values)
    critical_t = stats.t.ppf(UPPER_QUANTILE, df=len(values) - 1)
    margin = critical_t * stats.sem(values)
    return {"mean": float(mean), "low": float(mean - margin), "high": float(mean + margin)}


def _log_loss(counts: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Each person's mean of -log(chance) over their trials, in nats."""
    log_likelihood = xlogy(counts, chances).sum(axis=(1, 2))
    n_trials = counts.sum(axis=(1, 2))
    return -log_likelihood / n_trials
