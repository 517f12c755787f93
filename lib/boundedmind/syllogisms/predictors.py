"""Predictors of a person's next answer, which may learn from their earlier ones.

A predictor is fitted to other people's `Sequences` and gives a `Fitted` model. That starts a
`Session` for some new people, which is asked about one syllogism each, and only then is told
their answers. So no predictor can see anything of the present or the future but the task.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd
from scipy.stats.contingency import expected_freq

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms import conjugate, tree
from boundedmind.syllogisms.estimators import maximum_likelihood
from boundedmind.syllogisms.populations import Betas
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import ANSWERS, undirected
from boundedmind.syllogisms.variants import PHM

NOISES = ("uniform", "base_rate", "nvc")


@dataclass(frozen=True, eq=False)
class Sequences:
    """People × steps: the position of each syllogism and answer, and -1 after a person's last."""

    syllogisms: np.ndarray
    answers: np.ndarray
    n_answers: int

    @classmethod
    def of(cls, study: Study, answers: int | None = None) -> "Sequences":
        """A study's trials, on nine answers where it has them."""
        if study.trials is None:
            raise InputError(
                f"{study.name} holds no single trials with ids, and predicting people needs them. "
                "Use a file with one trial or one person a row, or rg16 or retest."
            )
        answers = answers or len(study.table.columns)
        study.proportions(answers)
        given = study.trials.answer
        if answers < len(given.cat.categories):
            given = pd.Series(pd.Categorical(given.map(undirected), ANSWERS[5]))
        person = pd.factorize(study.trials.person)[0]
        step = study.trials.groupby(person).cumcount().to_numpy()
        both = np.full((2, person.max() + 1, step.max() + 1), -1, dtype=np.int8)
        both[:, person, step] = study.trials.syllogism.cat.codes, given.cat.codes
        return cls(both[0], both[1], answers)

    def __len__(self) -> int:
        return len(self.syllogisms)

    def __getitem__(self, people: np.ndarray | slice) -> "Sequences":
        steps = (self.syllogisms[people] >= 0).sum(axis=1).max()
        return Sequences(
            self.syllogisms[people, :steps], self.answers[people, :steps], self.n_answers
        )

    @property
    def given(self) -> np.ndarray:
        """People × steps: whether there is a trial."""
        return self.syllogisms >= 0

    def counts(self) -> np.ndarray:
        """People × 64 × answers."""
        rows = np.arange(len(self))[:, None] * 64 + self.syllogisms
        cells = (rows * self.n_answers + self.answers)[self.given]
        return np.bincount(cells, minlength=len(self) * 64 * self.n_answers).reshape(
            len(self), 64, -1
        )


class Session(Protocol):
    """Several people, each part of the way through their trials."""

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        """People × answers: the probabilities for each one's next syllogism."""

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        """Take note of what each one answered."""


class Fitted(Protocol):
    """A model that has seen other people."""

    def start(self, people: int) -> Session:
        """Meet new people."""


Predictor = Callable[[Sequences, np.random.Generator], Fitted]


def run(fitted: Fitted, people: Sequences) -> np.ndarray:
    """Trials × answers, person by person: the probabilities, made one trial at a time."""
    parts = []
    # In batches, so that a session's memory does not grow with the study.
    for first in range(0, len(people), 256):
        batch = people[first : first + 256]
        session = fitted.start(len(batch))
        chances = np.empty((*batch.answers.shape, batch.n_answers), dtype=np.float32)
        for step, (asked, given) in enumerate(zip(batch.syllogisms.T, batch.answers.T)):
            chances[:, step] = session.predict(asked.clip(0).astype(int))
            session.learn(asked.clip(0).astype(int), given.clip(0).astype(int))
        parts.append(chances[batch.given])
    return np.concatenate(parts)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each person follows one of these tables (64 × answers × kinds); their answers tell which."""

    tables: np.ndarray
    weights: np.ndarray

    @classmethod
    def single(cls, table: np.ndarray) -> "Mixture":
        """One table for everyone, which has nothing to learn."""
        return cls((table / table.sum(axis=1, keepdims=True))[..., None], np.ones(1))

    @classmethod
    def fit(cls, tables: np.ndarray, counts: np.ndarray) -> "Mixture":
        """Weights by expectation–maximisation, with one extra person spread over all kinds.

        After its first two axes, `tables` has one for each setting. These vary independently.
        """
        grid, flat = tables.shape[2:], tables.reshape(*tables.shape[:2], -1)
        logs = counts.reshape(len(counts), -1) @ np.log(flat).reshape(-1, flat.shape[-1])
        likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
        weights = np.ones(flat.shape[-1])
        for _ in range(30):
            people = weights * (likelihood.T @ (1 / (likelihood @ weights))) + 1 / len(weights)
            weights = expected_freq(people.reshape(grid)).ravel()
        return cls(flat, weights / weights.sum())

    def start(self, people: int) -> "Mixture":
        """The same mixture, with a row of weights for each person."""
        return Mixture(self.tables, np.tile(self.weights, (people, 1)))

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        return np.einsum("pak,pk->pa", self.tables[syllogisms], self.weights)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        self.weights[:] *= self.tables[syllogisms, answers]
        self.weights[:] /= self.weights.sum(axis=1, keepdims=True)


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
    kinds = tree.count_kinds(train.counts())
    taken, passed, unsure = tree.tallies(kinds)
    passed = passed + unsure @ np.hstack([np.eye(4), np.ones((4, 2))])
    population = Betas.fit(taken, passed)
    # Half a trial each way keeps a small study from ruling out what it has not seen.
    shapes: dict[str, Any] = dict(zip(tree.BRANCHES, zip(population.a + 0.5, population.b + 0.5)))
    someone = kinds[rng.permutation(len(kinds))[np.arange(size) % len(kinds)]]
    q = conjugate.gibbs(someone, 1, rng, conjugate.Prior(**shapes, max_u=1), 1, warm_up=10)[0, 0]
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
