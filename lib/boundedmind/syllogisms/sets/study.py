"""What people ticked, trial by trial."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, choose
from boundedmind.provenance import Provenance
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.sets import ticks
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS, QUANTIFIERS, SYLLOGISMS, undirected
from boundedmind.trials import Trials


@dataclass(frozen=True, eq=False, repr=False)
class SelectAll(Trials):
    """A study in which people could tick several answers.

    trials
        One row a trial, person by person in the order given: person, syllogism, ticked (a label
        such as "Iac Ica"), and any other columns.
    """

    name: str
    trials: pd.DataFrame
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None

    RESPONSES = ("ticked",)

    @classmethod
    def from_trials(cls, name: str, trials: pd.DataFrame) -> "SelectAll":
        """A study from clean trials, with the columns person, syllogism and ticked."""
        labels = {text: ticks.label(text.split()) for text in trials.ticked.unique()}
        answers = {answer for text in labels for answer in text.split()}
        n_answers = 5 if answers.intersection(QUANTIFIERS) else 9
        for answer in answers:
            choose(answer, ANSWERS[n_answers], "an answer")
        for syllogism in trials.syllogism.unique():
            choose(syllogism, SYLLOGISMS, "a syllogism")

        person, _ = pd.factorize(trials.person)
        trials = trials.iloc[np.argsort(person, kind="stable")].reset_index(drop=True)
        trials["syllogism"] = pd.Categorical(trials.syllogism, [str(s) for s in SYLLOGISMS])
        written = trials.ticked.astype(object).map(labels)
        trials["ticked"] = pd.Categorical(written, ticks.all_sets(n_answers))
        return cls(name, trials)

    def __repr__(self) -> str:
        return f"<SelectAll {self.name}: {self.sizes()}>"

    @property
    def n_participants(self) -> int:
        """The number of people."""
        return int(self.trials.person.nunique())

    @property
    def n_answers(self) -> int:
        """Nine if conclusions have a direction, and otherwise five."""
        return ticks.answers_behind(len(self.trials.ticked.cat.categories))

    def sizes(self) -> str:
        """The size of the study in words."""
        people = f"{self.n_participants:,} people"
        return f"{people}, {len(self.trials):,} trials, sets of {self.n_answers} answers"

    def with_answers(self, answers: int | None) -> "SelectAll":
        """The study on five answers or on nine. By default it stays as it is."""
        if answers in (None, self.n_answers):
            return self
        choose(answers, ANSWER_COUNTS, "a number of answers")
        if answers == 9:
            raise InputError(
                f"{self.name} does not record the direction of conclusions. Use five answers."
            )
        labels = {
            text: ticks.label([undirected(answer) for answer in text.split()])
            for text in ticks.all_sets(9)
        }
        folded = pd.Categorical(self.trials.ticked.astype(object).map(labels), ticks.all_sets(5))
        return replace(self, trials=self.trials.assign(ticked=folded))

    def ticks(self) -> pd.DataFrame:
        """Trials × answers: 1 where an answer was ticked."""
        rows = ticks.tick_table(self.n_answers)[self.trials.ticked.cat.codes]
        return pd.DataFrame(rows, self.trials.index, list(ANSWERS[self.n_answers]))

    def endorsements(self) -> Study:
        """The share of trials in which each answer was ticked, as a published table has it."""
        by_syllogism = self.ticks().groupby(self.trials.syllogism, observed=True)
        rates = by_syllogism.mean().rename_axis(columns="answer")
        rates.index = rates.index.astype(object)
        return Study(
            self.name,
            rates,
            rows="as_is",
            asked=pd.Series(by_syllogism.size().to_numpy(), rates.index),
            n_participants=self.n_participants,
            endorsements=True,
            notices=self.notices,
            provenance=self.provenance,
        )

    def common_sets(self) -> pd.DataFrame:
        """Each set that was ticked and its share of the trials, the commonest first."""
        shares = self.trials.ticked.value_counts(normalize=True)
        shares.index = shares.index.astype(object)
        return shares[shares > 0].to_frame("share")

    def sequences(self) -> Sequences:
        """The trials as predictors see them, in which each set is one answer."""
        trials = self.trials
        return Sequences.from_columns(trials.person, trials.syllogism, trials.ticked)
