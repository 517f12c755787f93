"""Predictors of a person's next answer, which may learn from their earlier ones.

A predictor is fitted to other people's `Sequences` and gives a `Fitted` model. That starts a
`Session` for some new people, which is asked about one syllogism each, and only then is told
their answers. So no predictor can see anything of the present or the future but the task.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from boundedmind.syllogisms.prediction.sequences import Sequences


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
