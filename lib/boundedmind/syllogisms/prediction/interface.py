"""Predictors of a person's next answer, which may learn from their earlier ones.

A predictor is fitted to other people's `Sequences` and gives a `Fitted` model. That starts a
`Session` for some new people, which is asked about one syllogism each, and only then is told
their answers. So no predictor can see anything of the present or the future but the task.
"""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from boundedmind.syllogisms.prediction.sequences import Sequences

# The most people in one session, so that its memory does not grow with the study.
PEOPLE_AT_ONCE = 256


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
    firsts = range(0, len(people), PEOPLE_AT_ONCE)
    batches = (people[first : first + PEOPLE_AT_ONCE] for first in firsts)
    return np.concatenate([_run_session(fitted, batch) for batch in batches])


def _run_session(fitted: Fitted, people: Sequences) -> np.ndarray:
    """Trials × answers, for people who go through their trials side by side."""
    # Someone who has finished gets dummy trials, whose predictions are dropped at the end.
    syllogisms = np.where(people.given, people.syllogisms, 0).astype(int)
    answers = np.where(people.given, people.answers, 0).astype(int)
    n_people, n_steps = syllogisms.shape

    session = fitted.start(n_people)
    chances = np.empty((n_people, n_steps, people.n_answers), dtype=np.float32)
    for step in range(n_steps):
        chances[:, step] = session.predict(syllogisms[:, step])
        session.learn(syllogisms[:, step], answers[:, step])
    return chances[people.given]
