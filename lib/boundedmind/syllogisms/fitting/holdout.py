"""Scoring a table on people whom it was not fitted to."""

import numpy as np
from scipy import stats
from scipy.special import xlogy

from boundedmind.errors import InputError
from boundedmind.syllogisms.fitting.estimators import maximum_likelihood
from boundedmind.syllogisms.table import Table


def folds(n_people: int, rng: np.random.Generator, k: int = 10) -> np.ndarray:
    """Each person's fold. With fewer than k people, each is a fold."""
    if n_people < 2:
        raise InputError("Holding people out needs at least two of them.")
    return rng.permutation(n_people) % k


def held_out_log_loss(table: Table, counts: np.ndarray, fold: np.ndarray) -> np.ndarray:
    """Each person's log loss per trial, under the most likely parameters of the other folds."""
    loss = np.empty(len(counts))
    for k in np.unique(fold):
        p = maximum_likelihood(table, counts[fold != k].sum(axis=0))
        chances = (table.offset + table.design @ p).clip(0, 1)
        loss[fold == k] = -xlogy(counts[fold == k], chances).sum(axis=(1, 2))
    return loss / counts.sum(axis=(1, 2))


def mean_interval(values: np.ndarray) -> dict[str, float]:
    """The mean over people with its 95% t interval."""
    mean, half = np.mean(values), stats.sem(values) * stats.t.ppf(0.975, len(values) - 1)
    return {"mean": float(mean), "low": float(mean - half), "high": float(mean + half)}
