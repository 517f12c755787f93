"""What people judged, trial by trial: as a table for readers, and as arrays for the models."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.provenance import Provenance
from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.questions import Question, read_question
from boundedmind.trials import Trials


@dataclass(frozen=True, eq=False)
class Answers:
    """Trials as arrays, person by person in the order given. People and blocks count from 0.

    `question` is a position in `questions`, which has each meaning once. `estimate` is in points.
    """

    questions: tuple[Question, ...]
    n_people: int
    person: np.ndarray
    block: np.ndarray
    question: np.ndarray
    estimate: np.ndarray

    def __len__(self) -> int:
        return len(self.person)

    def __getitem__(self, chosen: np.ndarray | slice) -> "Answers":
        """Some of the trials. Everyone keeps their number, even if they have no trial left."""
        return replace(
            self,
            person=self.person[chosen],
            block=self.block[chosen],
            question=self.question[chosen],
            estimate=self.estimate[chosen],
        )

    @property
    def whole(self) -> np.ndarray:
        """The estimates as whole points, which is what the likelihoods are about."""
        return self.estimate.round().astype(int)

    @cached_property
    def step(self) -> np.ndarray:
        """Each trial's place among those of its person."""
        return np.arange(len(self)) - self.person.searchsorted(self.person)

    def padded(self, values: np.ndarray) -> np.ndarray:
        """A value for each trial, as people × steps. Zeros follow a person's last trial."""
        n_steps = self.step.max(initial=0) + 1
        table = np.zeros((self.n_people, n_steps, *values.shape[1:]), dtype=values.dtype)
        table[self.person, self.step] = values
        return table

    def by_person(self, values: np.ndarray | float = 1.0) -> np.ndarray:
        """The sum of a value over each person's trials. By default they are counted."""
        weights = np.broadcast_to(values, len(self))
        return np.bincount(self.person, weights, minlength=self.n_people)

    def by_question(self, values: np.ndarray | float = 1.0) -> np.ndarray:
        """People × questions: the same sum, for each question apart."""
        sums = np.zeros((self.n_people, len(self.questions)))
        np.add.at(sums, (self.person, self.question), values)
        return sums

    def histograms(self) -> np.ndarray:
        """People × whole points: how often each was given."""
        counts = np.zeros((self.n_people, len(responses.SCALE)))
        np.add.at(counts, (self.person, self.whole), 1)
        return counts

    def rounding(self) -> np.ndarray:
        """People × grains: how each person rounds."""
        return responses.rounding_shares(self.histograms())

    def batches(self, people_at_once: int) -> Iterator[tuple[slice, "Answers"]]:
        """A few people at a time: who they are, and their trials, in which they count from 0."""
        for first in range(0, self.n_people, people_at_once):
            n_people = min(people_at_once, self.n_people - first)
            start, stop = self.person.searchsorted([first, first + n_people])
            batch = self[start:stop]
            renumbered = replace(batch, n_people=n_people, person=batch.person - first)
            yield slice(first, first + n_people), renumbered


@dataclass(frozen=True, eq=False, repr=False)
class Estimates(Trials):
    """A study of ordinary probability judgments.

    trials
        One row a trial, person by person in the order given: person, block (counted from 1 for
        each person), question, estimate (0 to 100), and any other columns.
    """

    name: str
    trials: pd.DataFrame
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None

    RESPONSES = ("estimate",)

    @classmethod
    def from_trials(cls, name: str, trials: pd.DataFrame) -> "Estimates":
        """A study from clean trials, with the columns person, question and estimate.

        Without a column for the block, a person's second answer to a question is in block 2.
        """
        if not trials.estimate.between(0, responses.TOP).all():
            raise InputError(f"{name} has estimates that are missing or not from 0 to 100.")
        person, _ = pd.factorize(trials.person)
        trials = trials.iloc[np.argsort(person, kind="stable")].reset_index(drop=True)
        trials["person"] = trials.person.astype(str)
        trials["estimate"] = trials.estimate.astype(float)

        questions = {text: read_question(text) for text in trials.question.unique()}
        written = trials.question.astype(object)
        trials["question"] = written.map({text: str(q) for text, q in questions.items()})
        if "block" in trials:
            blocks = trials.groupby("person", sort=False).block
            trials["block"] = blocks.transform(lambda labels: pd.factorize(labels)[0] + 1)
        else:
            meaning = written.map({text: str(q.meaning) for text, q in questions.items()})
            trials["block"] = trials.groupby([trials.person, meaning]).cumcount() + 1
        return cls(name, trials.astype({"block": int}))

    def __repr__(self) -> str:
        return f"<Estimates {self.name}: {self.sizes()}>"

    @cached_property
    def people(self) -> pd.Index:
        """The ids, in the order in which `answers` numbers them."""
        return pd.Index(self.trials.person.unique(), name="person")

    @cached_property
    def wordings(self) -> dict[str, Question]:
        """Each question as it was written, in alphabetical order."""
        return {text: read_question(text) for text in sorted(self.trials.question.unique())}

    @property
    def events(self) -> list[str]:
        """The events that were asked about."""
        return sorted({event for question in self.wordings.values() for event in question.events})

    @cached_property
    def answers(self) -> Answers:
        """The trials as arrays."""
        meanings = sorted({question.meaning for question in self.wordings.values()})
        position = {meaning: number for number, meaning in enumerate(meanings)}
        of_text = {text: position[question.meaning] for text, question in self.wordings.items()}
        return Answers(
            questions=tuple(meanings),
            n_people=len(self.people),
            person=self.people.get_indexer(self.trials.person),
            block=self.trials.block.to_numpy() - 1,
            question=self.trials.question.map(of_text).to_numpy(int),
            estimate=self.trials.estimate.to_numpy(),
        )

    def means(self, values: np.ndarray | None = None) -> pd.DataFrame:
        """People × questions: the mean estimate, or the mean of another value for each trial."""
        answers = self.answers
        sums = answers.by_question(answers.estimate if values is None else values)
        table = pd.DataFrame(sums, self.people, [str(question) for question in answers.questions])
        return table / answers.by_question()

    def with_estimates(self, estimates: np.ndarray) -> "Estimates":
        """A simulated study: the same people and questions, with other answers."""
        return Estimates("simulated", self.trials.assign(estimate=estimates))

    def sizes(self) -> str:
        """The size of the study in words."""
        n_questions = len(self.answers.questions)
        asked = f"{n_questions:,} questions about {len(self.events):,} events"
        return f"{len(self.people):,} people, {len(self.trials):,} answers to {asked}"
