"""Simulating people, redrawing them (the bootstrap), and holding them out."""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import xlogy

from boundedmind.errors import InputError
from boundedmind.syllogisms.estimators import least_squares, maximum_likelihood
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import ABLATIONS


def simulate(table: Table, people: pd.DataFrame, rng: np.random.Generator) -> Study:
    """A study in which each row of parameters answers every syllogism once, in random order."""
    chances = np.stack([table(p).to_numpy() for p in people.to_dict("records")])
    order = rng.permuted(np.tile(np.arange(64), (len(people), 1)), axis=1)
    answers = rng.multinomial(1, chances / chances.sum(axis=-1, keepdims=True)).argmax(axis=-1)
    trials = {
        "person": np.repeat(people.index.astype(str), 64),
        "syllogism": np.array(SYLLOGISMS)[order].ravel(),
        "answer": np.array(table.answers)[np.take_along_axis(answers, order, axis=1)].ravel(),
    }
    return Study.from_trials("simulated", pd.DataFrame(trials))


def bootstrap(counts: np.ndarray, replicates: int, rng: np.random.Generator) -> np.ndarray:
    """Pooled proportions of studies drawn from these people, with replacement."""
    n = len(counts)
    drawn = rng.multinomial(n, np.full(n, 1 / n), replicates)
    pooled = np.tensordot(drawn.astype(float), counts, axes=1)
    with np.errstate(invalid="ignore"):
        return pooled / pooled.sum(axis=-1, keepdims=True)


def ablation(proportions: np.ndarray) -> pd.DataFrame:
    """The RMSE of each refitted ablation, and of guessing, on a stack of 64 × 9 tables."""
    stack = proportions.reshape(-1, 64, 9)
    predicted = {}
    for name, model in ABLATIONS.items():
        table = model.table(9)
        predicted[name] = table.offset + np.inner(least_squares(table, stack), table.design)
    predicted["guessing"] = np.array(1 / 9)
    squares = {name: np.nanmean((p - stack) ** 2, axis=(1, 2)) for name, p in predicted.items()}
    return np.sqrt(pd.DataFrame(squares))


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
