"""People's trials in the order in which they were answered."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, undirected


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
