"""Which of a person's own answers a predictor may see: the earlier ones, or all the others."""

from copy import deepcopy
from typing import Protocol, Self

import numpy as np

from boundedmind.syllogisms.prediction import interface
from boundedmind.syllogisms.prediction.sequences import Sequences

# Coverage keeps a session for every step, so it takes fewer people at once than `interface.run`.
PEOPLE_AT_ONCE = 16


class Session(interface.Session, Protocol):
    """A session that can be joined with one that has come from the other end of the study."""

    def joined(self, other: Self) -> Self:
        """What is known of the same people from the trials that either session has seen."""


class Fitted(Protocol):
    """A model that has seen other people."""

    def start(self, people: int) -> Session:
        """Meet new people."""


def coverage(fitted: Fitted, people: Sequences) -> np.ndarray:
    """Trials × sets, person by person: each trial predicted from all of the person's others.

    One session learns the trials before it, and another those after it, from the last backwards.
    Neither has seen the trial itself.
    """
    lengths = people.given.sum(axis=1)
    first_trials = lengths.cumsum() - lengths
    chances = np.empty((lengths.sum(), people.n_answers), dtype=np.float32)
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for batch in np.split(alike, range(PEOPLE_AT_ONCE, len(alike), PEOPLE_AT_ONCE)):
            trials = first_trials[batch, None] + np.arange(length)
            chances[trials] = _from_both_ends(fitted, people[batch])
    return chances


def _from_both_ends(fitted: Fitted, people: Sequences) -> np.ndarray:
    """People × steps × sets, for people who have equally many trials."""
    steps = list(zip(people.syllogisms.T.astype(int), people.answers.T.astype(int)))
    backward = fitted.start(len(people))
    knowing_later_trials = []
    for syllogisms, answers in reversed(steps):
        knowing_later_trials.append(deepcopy(backward))
        backward.learn(syllogisms, answers)

    forward = fitted.start(len(people))
    chances = []
    for syllogisms, answers in steps:
        chances.append(forward.joined(knowing_later_trials.pop()).predict(syllogisms))
        forward.learn(syllogisms, answers)
    return np.stack(chances, axis=1)


# The names are CCOBRA's, which calls the second one "loo-coverage".
PROTOCOLS = {"adaption": interface.run, "coverage": coverage}
IN_WORDS = {"adaption": "earlier answers", "coverage": "other answers"}
