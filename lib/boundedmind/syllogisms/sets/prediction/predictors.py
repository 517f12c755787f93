"""The predictors of sets by name: Habits, PHM, theories that list answers, and baselines."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian.people.populations import Betas
from boundedmind.syllogisms.prediction import entrants, rivals
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.prediction.predictors import HALF_COUNT
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.sets import phm
from boundedmind.syllogisms.sets.prediction.habits import habits
from boundedmind.syllogisms.sets.ticks import answers_behind, tick_table
from boundedmind.syllogisms.task import SYLLOGISMS


@dataclass(frozen=True, eq=False)
class SameForAll:
    """A table of 64 × sets, which has nothing to learn about a person."""

    table: np.ndarray

    def start(self, people: int) -> "SameForAll":
        return self

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        rows = self.table[syllogisms]
        return rows / rows.sum(axis=1, keepdims=True)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        """Nothing is learned."""

    def joined(self, other: "SameForAll") -> "SameForAll":
        return self

    def __deepcopy__(self, memo: dict[int, object]) -> "SameForAll":
        """The table never changes, so copies can share it."""
        return self


@dataclass(eq=False)
class PersonalPHM:
    """PHM for sets, with a beta belief about each of a person's parameters.

    `yes` and `no` are people × parameters, and count the person's own decisions. The population
    adds `imagined_yes` and `imagined_no` to them.
    """

    n_answers: int
    imagined_yes: np.ndarray
    imagined_no: np.ndarray
    yes: np.ndarray
    no: np.ndarray

    def start(self, people: int) -> "PersonalPHM":
        nothing = np.zeros((people, len(self.imagined_yes)))
        return replace(self, yes=nothing, no=nothing)

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        yes = self.yes + self.imagined_yes
        no = self.no + self.imagined_no
        return phm.set_probabilities(syllogisms, yes / (yes + no), self.n_answers)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        tallies = phm.tallies(self.n_answers)
        self.yes = self.yes + tallies.yes[syllogisms, answers]
        self.no = self.no + tallies.no[syllogisms, answers]

    def joined(self, other: "PersonalPHM") -> "PersonalPHM":
        return replace(self, yes=self.yes + other.yes, no=self.no + other.no)


def personal_phm(train: Sequences, rng: np.random.Generator) -> PersonalPHM:
    """PHM with parameters that vary over people as they did in training."""
    yes, no = _decisions_of_each(train)
    population = Betas.fit(yes, no)
    # Half a decision each way keeps a small study from ruling out what it has not seen.
    imagined_yes = population.a + HALF_COUNT
    imagined_no = population.b + HALF_COUNT
    nobody = yes[:0]
    return PersonalPHM(answers_behind(train.n_answers), imagined_yes, imagined_no, nobody, nobody)


def pooled_phm(train: Sequences, rng: np.random.Generator) -> SameForAll:
    """PHM with the same parameters for everyone."""
    yes, no = (counts.sum(axis=0) + HALF_COUNT for counts in _decisions_of_each(train))
    every = np.arange(len(SYLLOGISMS))
    n_answers = answers_behind(train.n_answers)
    return SameForAll(phm.set_probabilities(every, yes / (yes + no), n_answers))


def most_frequent(train: Sequences, rng: np.random.Generator) -> SameForAll:
    """Other people's sets for this syllogism.

    One more person ticks sets as often as they occur overall, or nearly any set.
    """
    counts = _pooled_counts(train)
    overall = counts.sum(axis=0) + 1 / train.n_answers
    return SameForAll(counts + overall / overall.sum())


def guessing(train: Sequences, rng: np.random.Generator) -> SameForAll:
    """Every set is as likely as any other."""
    return SameForAll(np.ones((len(SYLLOGISMS), train.n_answers)))


def listing(theory: rivals.Theory) -> Predictor:
    """A theory that lists answers: each listed one is ticked at one rate, each other at another."""

    def fit(train: Sequences, rng: np.random.Generator) -> SameForAll:
        n_answers = answers_behind(train.n_answers)
        listed = rivals.allowed(theory, n_answers)
        counts = _pooled_counts(train)
        ticked = counts @ tick_table(n_answers)
        asked = np.broadcast_to(counts.sum(axis=1, keepdims=True), ticked.shape)
        rates = np.empty(ticked.shape)
        for cells in (listed, ~listed):
            rates[cells] = (ticked[cells].sum() + HALF_COUNT) / (asked[cells].sum() + 1)
        of_answers = np.where(tick_table(n_answers), rates[:, None], 1 - rates[:, None])
        return SameForAll(of_answers.prod(axis=-1))

    return fit


BASELINE = entrants.BASELINE
ENTRANTS: dict[str, Predictor] = {
    "habits": habits,
    "phm": personal_phm,
    "phm_pooled": pooled_phm,
    **{name: listing(theory) for name, theory in rivals.THEORIES.items()},
    BASELINE: most_frequent,
    "guessing": guessing,
}


def as_predictor(name: str, model: Any) -> Predictor:
    """A name of `ENTRANTS`, a function that lists answers, or an `AsPredictor` of sets."""
    if isinstance(model, str):
        choose(model, ENTRANTS, "a model of select-all answers")
        return ENTRANTS[model]
    if isinstance(model, entrants.AsPredictor):
        return model
    if callable(model) and entrants.lists_answers(model):
        return listing(model)
    raise InputError(
        f"{name} predicts single answers, and these are sets. Give a function that lists the "
        "answers to a syllogism, or the name of a built-in model such as phm."
    )


def _pooled_counts(people: Sequences) -> np.ndarray:
    """64 × sets: how often each was ticked."""
    counts = np.zeros((len(SYLLOGISMS), people.n_answers))
    np.add.at(counts, (people.syllogisms[people.given], people.answers[people.given]), 1)
    return counts


def _decisions_of_each(people: Sequences) -> tuple[np.ndarray, np.ndarray]:
    """People × parameters: how often each of PHM's decisions was yes, and how often no."""
    tallies = phm.tallies(answers_behind(people.n_answers))
    cells = (people.syllogisms, people.answers)
    is_a_trial = people.given[..., None]
    yes = tallies.yes[cells].sum(axis=1, where=is_a_trial)
    no = tallies.no[cells].sum(axis=1, where=is_a_trial)
    return yes, no
