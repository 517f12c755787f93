"""People's trials in the order in which they were answered."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS, undirected

# What fills a person's row after their last trial.
NO_TRIAL = -1


@dataclass(frozen=True, eq=False)
class Sequences:
    """Two arrays of people × steps, which say what each person was asked and what they answered.

    `syllogisms` holds positions in `SYLLOGISMS`, and `answers` positions in `ANSWERS[n_answers]`.
    Both hold `NO_TRIAL` after a person's last trial.
    """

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
        recorded = len(study.table.columns)
        n_answers = answers or recorded
        # This refuses a number of answers that the study cannot supply.
        study.proportions(n_answers)

        given = study.trials.answer
        if n_answers < recorded:
            given = pd.Series(pd.Categorical(given.map(undirected), ANSWERS[n_answers]))
        return cls.from_columns(study.trials.person, study.trials.syllogism, given)

    @classmethod
    def from_columns(cls, ids: pd.Series, syllogisms: pd.Series, given: pd.Series) -> "Sequences":
        """Trials in their order. The last two columns hold categories, all that could occur."""
        person, _ = pd.factorize(ids)
        step = ids.groupby(person).cumcount().to_numpy()
        return cls(
            syllogisms=_one_row_each(syllogisms, person, step),
            answers=_one_row_each(given, person, step),
            n_answers=len(given.cat.categories),
        )

    def __len__(self) -> int:
        """The number of people."""
        return len(self.syllogisms)

    def __getitem__(self, people: np.ndarray | slice) -> "Sequences":
        """Some of the people, without the steps that none of them reached."""
        syllogisms = self.syllogisms[people]
        answers = self.answers[people]
        longest = (syllogisms != NO_TRIAL).sum(axis=1).max()
        return Sequences(syllogisms[:, :longest], answers[:, :longest], self.n_answers)

    @property
    def given(self) -> np.ndarray:
        """People × steps: whether there is a trial."""
        return self.syllogisms != NO_TRIAL

    def counts(self) -> np.ndarray:
        """People × 64 × answers: how often each person gave each answer to each syllogism."""
        shape = (len(self), len(SYLLOGISMS), self.n_answers)
        given = self.given
        person, _ = np.nonzero(given)
        cells = np.ravel_multi_index((person, self.syllogisms[given], self.answers[given]), shape)
        return np.bincount(cells, minlength=math.prod(shape)).reshape(shape)


def _one_row_each(column: pd.Series, person: np.ndarray, step: np.ndarray) -> np.ndarray:
    """The codes of a categorical column of trials, laid out as people × steps."""
    shape = (person.max() + 1, step.max() + 1)
    codes = np.full(shape, NO_TRIAL, dtype=column.cat.codes.dtype)
    codes[person, step] = column.cat.codes
    return codes
