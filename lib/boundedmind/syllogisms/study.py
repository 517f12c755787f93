"""What people answered: a pooled table, and single trials or tallies where they are known."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms import phm
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism, undirected

ROW_TREATMENTS = ("as_is", "renormalise", "nvc_remainder")


def mood_and_kind(syllogism: Syllogism, answer: str) -> tuple[str, str]:
    """The mood with its max-quantifier first, and what PHM takes the answer for.

    >>> mood_and_kind(Syllogism("IA2"), "Oca")
    ('AI', 'entailment')
    """
    mood = phm.max_quantifier(syllogism) + phm.min_quantifier(syllogism)
    if answer == NVC:
        return mood, "nvc"
    if phm.is_error(syllogism, answer[0]):
        return mood, "error"
    return mood, "min" if phm.min_heuristic(syllogism, answer[0]) else "entailment"


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """One set of answers.

    table
        The share of each answer (columns) to each syllogism asked (rows), as reported.
    rows
        What to do with rows that do not sum to 1: "as_is", "renormalise" or "nvc_remainder".
    asked
        The number of answers behind each row, if known.
    trials
        One row an answer, in the order given: person, sitting, syllogism, answer, other columns.
    tallies
        Counts by person and sitting (rows) and by `mood_and_kind` (columns), for bundled studies.
    endorsements
        Whether people could accept several conclusions, so that rows are no distributions.
    """

    name: str
    table: pd.DataFrame
    rows: str = "renormalise"
    asked: pd.Series | None = None
    n_participants: int | None = None
    trials: pd.DataFrame | None = None
    tallies: pd.DataFrame | None = None
    endorsements: bool = False
    notices: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        choose(self.rows, ROW_TREATMENTS, "a treatment of rows")

    @classmethod
    def from_counts(cls, name: str, counts: pd.DataFrame) -> "Study":
        """A study from a table of counts. A row with no answers was not asked."""
        counts = counts[counts.sum(axis=1) > 0].rename_axis(index="syllogism", columns="answer")
        asked = counts.sum(axis=1)
        return cls(name, counts.div(asked, axis=0), asked=asked)

    @classmethod
    def from_trials(cls, name: str, trials: pd.DataFrame) -> "Study":
        """A study from clean trials, with the columns person, syllogism and answer."""
        directed = any(len(answer) > 1 and answer != NVC for answer in trials.answer.unique())
        answers = ANSWERS[9 if directed or (trials.answer == NVC).all() else 5]
        trials = trials.reset_index(drop=True).assign(
            syllogism=lambda t: _categories(t.syllogism, SYLLOGISMS, "a syllogism"),
            answer=lambda t: _categories(t.answer, answers, "an answer"),
            sitting=lambda t: t.get("sitting", "1"),
        )
        counts = np.bincount(_cells(trials), minlength=64 * len(answers)).reshape(64, -1)
        pooled = cls.from_counts(name, pd.DataFrame(counts, list(SYLLOGISMS), list(answers)))
        return replace(pooled, trials=trials, n_participants=trials.person.nunique())

    def __repr__(self) -> str:
        people = "" if self.n_participants is None else f"{self.n_participants} people, "
        syllogisms, answers = self.table.shape
        return f"<Study {self.name}: {people}{syllogisms} syllogisms, {answers} answers>"

    @property
    def n_trials(self) -> int | None:
        """The number of answers in all, if known."""
        return None if self.asked is None else round(self.asked.sum())

    @property
    def directed(self) -> bool:
        """Whether the study tells "Some a are c" from "Some c are a"."""
        return len(self.table.columns) == 9

    def proportions(self, answers: int = 5) -> pd.DataFrame:
        """The table on five or nine answers, with its rows treated as `rows` says."""
        choose(answers, (5, 9), "a number of answers")
        if answers == 9 and not self.directed:
            raise InputError(
                f"{self.name} does not record the direction of conclusions. Use five answers."
            )
        table = self.table.copy()
        if answers == 5 and self.directed:
            table = table.T.groupby(undirected).sum().T[list(ANSWERS[5])]
        if self.rows == "nvc_remainder":
            table[NVC] = 1 - table.drop(columns=NVC).sum(axis=1)
        elif self.rows == "renormalise":
            table = table.div(table.sum(axis=1), axis=0)
        return table.rename_axis(index="syllogism", columns="answer")

    def counts(self, answers: int = 5) -> pd.DataFrame:
        """How many gave each answer. Published percentages can make these fractional."""
        if self.endorsements:
            raise InputError(
                f"{self.name} holds endorsement rates, which are not counts and have no "
                "multinomial likelihood. Fit them with the method rmse."
            )
        if self.asked is None:
            raise InputError(
                f"{self.name} holds proportions, and this needs counts. Give the number of "
                "people with --n (in Python, n=)."
            )
        return self.proportions(answers).clip(lower=0).mul(self.asked, axis=0).round(9)

    def person_counts(self, answers: int = 5) -> tuple[pd.Index, np.ndarray]:
        """Everyone's id, and their counts as an array of people × 64 syllogisms × answers.

        A tally is spread evenly over the cells that it covers. That leaves the likelihood as it
        is for any model that tells apart only moods and kinds of answer, as five-answer PHM does.
        """
        self.proportions(answers)
        if self.trials is not None:
            person, people = pd.factorize(self.trials.person)
            size = 64 * len(self.table.columns)
            flat = np.bincount(person * size + _cells(self.trials), minlength=len(people) * size)
            counts = flat.reshape(len(people), 64, -1)
            if counts.shape[-1] > answers:
                counts = np.dstack([counts[..., :4] + counts[..., 4:8], counts[..., 8]])
            return pd.Index(people, name="person"), counts
        if self.tallies is None or answers == 9:
            raise InputError(
                f"{self.name} holds pooled answers, and this needs each person's. Use a file with "
                "one trial a row, or load rg16 or retest with trials=True."
            )
        tallies = self.tallies.groupby("person", sort=False).sum()
        cells = [mood_and_kind(s, answer) for s in SYLLOGISMS for answer in ANSWERS[5]]
        column = tallies.columns.get_indexer(cells)
        spread = tallies.to_numpy()[:, column] / np.bincount(column)[column]
        return tallies.index, spread.reshape(len(tallies), 64, 5)

    def split(self, by: str) -> dict[str, "Study"]:
        """One study for each label in a column of the trials."""
        labels = self.column(by)
        assert self.trials is not None
        return {
            str(label): Study.from_trials(f"{self.name} ({by} = {label})", trials)
            for label, trials in self.trials.groupby(labels, sort=False, dropna=False)
        }

    def column(self, name: str) -> pd.Series:
        """A column of the trials, such as a group label."""
        if self.trials is None:
            raise InputError(f'{self.name} holds pooled answers, so it has no column "{name}".')
        offered = [c for c in self.trials.columns if c not in ("syllogism", "answer")]
        matches = [c for c in offered if c == name] or [
            c for c in offered if c.casefold() == name.strip().casefold()
        ]
        if not matches:
            raise InputError(f'{self.name} has no column "{name}". Use {listing(offered)}.')
        return self.trials[matches[0]]


def _categories(values: pd.Series, options: tuple[str, ...], what: str) -> pd.Categorical:
    for value in values.unique():
        choose(value, options, what)
    names = pd.Index([str(option) for option in options])
    return pd.Categorical.from_codes(names.get_indexer(values), names)


def _cells(trials: pd.DataFrame) -> np.ndarray:
    """Each trial's position in the flattened table."""
    row, column = trials.syllogism.cat, trials.answer.cat
    return row.codes.to_numpy(int) * len(column.categories) + column.codes.to_numpy(int)
