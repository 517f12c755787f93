"""Baselines, tables and theories, each made into a predictor."""

from typing import Any

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian import conjugate, counting, priors, tree
from boundedmind.syllogisms.bayesian.people.populations import Betas
from boundedmind.syllogisms.fitting.estimators import maximum_likelihood
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.prediction.mixture import Mixture
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import ANSWERS
from boundedmind.syllogisms.variants import PHM

NOISES = ("uniform", "base_rate", "nvc")


def guessing(train: Sequences, rng: np.random.Generator) -> Mixture:
    """Every answer is as likely as any other."""
    return Mixture.single(np.ones((64, train.n_answers)))


def most_frequent(train: Sequences, rng: np.random.Generator) -> Mixture:
    """Other people's answers to this syllogism, plus half a count for each."""
    return Mixture.single(train.counts().sum(axis=0) + 0.5)


def from_table(table: Table) -> Predictor:
    """Any table as a predictor: its most likely parameters, with a trace of every answer added."""

    def fit(train: Sequences, rng: np.random.Generator) -> Mixture:
        if table.answers != ANSWERS[train.n_answers]:
            raise InputError(
                f"The data have {train.n_answers} answers. Give a table with the same."
            )
        p = maximum_likelihood(table, train.counts().sum(axis=0) + 0.01)
        return Mixture.single((table.offset + table.design @ p).clip(1e-9))

    return fit


def individual_phm(train: Sequences, rng: np.random.Generator, size: int = 1000) -> Mixture:
    """PHM with a new person's parameters like those of someone already seen.

    The tables are posterior draws of the training people, so they keep the correlations.
    """
    kinds = counting.count_kinds(train.counts())
    taken, passed, unsure = counting.branch_counts(kinds)
    passed = passed + unsure @ np.hstack([np.eye(4), np.ones((4, 2))])
    population = Betas.fit(taken, passed)
    # Half a trial each way keeps a small study from ruling out what it has not seen.
    shapes: dict[str, Any] = dict(zip(tree.BRANCHES, zip(population.a + 0.5, population.b + 0.5)))
    someone = kinds[rng.permutation(len(kinds))[np.arange(size) % len(kinds)]]
    q = conjugate.gibbs(someone, 1, rng, priors.Prior(**shapes, max_u=1), 1, warm_up=10)[0, 0]
    table = PHM().table(train.n_answers)
    tables = table.offset[..., None] + table.design @ tree.to_parameters(q, train.n_answers).T
    return Mixture(tables.clip(1e-12), np.full(size, 1 / size))


def noisy(allowed: np.ndarray, noise: str = "uniform") -> Predictor:
    """A theory with lapses, whose rate differs between people.

    A person picks evenly among the allowed answers, or lapses. A lapse is any answer ("uniform"),
    an answer as often as others give it overall ("base_rate"), or NVC half of the time ("nvc").
    """
    choose(noise, NOISES, "a noise model")
    rates, n = np.linspace(0.025, 0.975, 20), allowed.shape[1]

    def fit(train: Sequences, rng: np.random.Generator) -> Mixture:
        counts = train.counts()
        overall = counts.sum(axis=(0, 1)) + 1
        lapses = {"uniform": np.ones(n), "base_rate": overall, "nvc": np.r_[np.ones(n - 1), n - 1]}
        lapse = lapses[noise][:, None] / lapses[noise].sum()
        follow = allowed / allowed.sum(axis=1, keepdims=True)
        return Mixture.fit(follow[..., None] * (1 - rates) + lapse * rates, counts)

    return fit
