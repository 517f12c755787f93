"""Habits for sets: the personal predictor of `syllogisms.prediction.habits`, with shapes added.

A person has the same strengths as there, and one more for each feature of a set's shape. The priors
of single answers and the rate of drift are those of that model, which were fixed on other studies.
The common weights and how strengths vary are learned from the training people.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from boundedmind.syllogisms.prediction import habits as single
from boundedmind.syllogisms.prediction import interface, laplace_em, scoring
from boundedmind.syllogisms.prediction.features import family
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.sets.prediction import likelihood, shapes
from boundedmind.syllogisms.sets.ticks import answers_behind
from boundedmind.syllogisms.task import SYLLOGISMS

# The common weight of a shape has three parts, with these prior variances: one for all syllogisms,
# one for those with the same two quantifiers, and one of the syllogism's own.
OVERALL = 4.0
MOOD = 0.3
SYLLOGISM = 0.05

# Given several rates of drift, training takes the one that best predicts this many of its people.
PEOPLE_FOR_DRIFT = 12
# Training takes a random sample of a larger study, which keeps its time and memory bounded.
MAX_PEOPLE = 300
# The Newton steps that find the mode of a belief after one trial.
LEARNING_STEPS = 4


@dataclass(frozen=True, eq=False)
class SetHabits(single.Habits):
    """The fitted model. Its `common` and `design` have a set's statistics in place of answers."""

    n_answers: int

    def start(self, people: int) -> "SetBeliefs":
        """Meet new people, of whom only the population is known."""
        strangers = super().start(people)
        return SetBeliefs(self, strangers.mean, strangers.cov)

    def __deepcopy__(self, memo: dict[int, object]) -> "SetHabits":
        """The model never changes, so the copies of a session can share it."""
        return self


@dataclass(eq=False)
class SetBeliefs(single.Beliefs):
    """A normal belief about each person's strengths, given the sets that they have ticked."""

    model: SetHabits

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        """People × sets: the probabilities, averaged over what each person's strengths may be."""
        centre, covariance, _ = self._weights(syllogisms)
        n_weights = centre.shape[1]
        root = np.linalg.cholesky(covariance + single.JITTER * np.eye(n_weights))
        weights = centre[:, None] + single.standard_points(n_weights) @ root.mT
        return likelihood.set_chances(weights, self.model.n_answers).mean(axis=1)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        """Bayes' rule, then the normal around the posterior's mode, then drift."""
        centre, covariance, with_strengths = self._weights(syllogisms)
        observed = shapes.statistics(self.model.n_answers).to_numpy()[answers]
        identity = np.eye(centre.shape[1])

        # At the mode, the weights have moved by their covariance times the surprise that is left.
        surprise = np.zeros_like(centre)
        for _ in range(LEARNING_STEPS):
            weights = centre + _times(covariance, surprise)
            expected = likelihood.moments(weights, self.model.n_answers)
            damping = np.linalg.inv(identity + expected.covariance @ covariance)
            step = _times(damping, observed - expected.mean - surprise)
            reach = abs(_times(covariance, step)).max(axis=1, keepdims=True)
            surprise += step / (reach / laplace_em.LONGEST_PERSONAL_STEP).clip(min=1)

        self.mean = self.mean + _times(with_strengths.mT, surprise)
        self.cov = self.cov - with_strengths.mT @ (damping @ expected.covariance @ with_strengths)
        self._drift()

    def joined(self, other: "SetBeliefs") -> "SetBeliefs":
        """The product of two beliefs. Both started from the population, which must count once."""
        own_precision = np.linalg.inv(self.cov)
        other_precision = np.linalg.inv(other.cov)
        cov = np.linalg.inv(own_precision + other_precision - np.linalg.inv(self.model.covariance))
        pull = _times(own_precision, self.mean) + _times(other_precision, other.mean)
        return SetBeliefs(self.model, _times(cov, pull), cov)

    def _weights(self, syllogisms: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean of one trial's weights, their covariance, and that with the strengths."""
        design = self.model.design[syllogisms]
        centre = self.model.common[syllogisms] + _times(design, self.mean)
        with_strengths = design @ self.cov
        return centre, with_strengths @ design.mT, with_strengths


def habits(
    train: Sequences,
    rng: np.random.Generator,
    personal: Collection[str] | None = None,
    drifts: Collection[float] = (single.DRIFT,),
) -> SetHabits:
    """Fit the population, and choose the one of `drifts` that best predicts some of its people.

    `personal` names the families of features that differ between people; by default all do.
    """
    train = train[rng.permutation(len(train))[:MAX_PEOPLE]]
    n_answers = answers_behind(train.n_answers)
    names, design = shapes.design(n_answers)
    is_personal = [personal is None or family(name) in personal for name in names]
    names = tuple(name for name, kept in zip(names, is_personal) if kept)
    design = design[..., is_personal]

    shrinkage = laplace_em.Shrinkage(
        common_precision=_common_precision(n_answers),
        variance=single.STRENGTH,
        people_for_variances=single.IMAGINED_FOR_VARIANCE,
        people_for_correlations=single.IMAGINED,
    )
    data = likelihood.Sets(train, design)
    common, covariance = laplace_em.expectation_maximisation(data, shrinkage, single.ROUNDS)
    steady = SetHabits(names, common, design, covariance, drift=0.0, n_answers=n_answers)
    candidates = [replace(steady, drift=drift) for drift in drifts]
    if len(candidates) == 1:
        return candidates[0]
    return min(candidates, key=lambda model: _log_loss(model, train[:PEOPLE_FOR_DRIFT]))


def _log_loss(model: SetHabits, people: Sequences) -> float:
    """How well a model predicts each trial from the person's earlier ones."""
    chances = interface.run(model, people)
    return float(scoring.log_loss(chances, people.answers[people.given]).mean())


def _times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each person's matrix times that person's vector."""
    return (matrices @ vectors[..., None]).squeeze(axis=-1)


@cache
def _common_precision(n_answers: int) -> np.ndarray:
    """The inverse of the prior covariance of the common weights, syllogism by syllogism."""
    n_syllogisms = len(SYLLOGISMS)
    n_weights = len(shapes.statistics(n_answers).columns)
    covariance = np.zeros((n_syllogisms, n_weights, n_syllogisms, n_weights))
    of_answers = single.common_covariance(n_answers)
    covariance[:, :n_answers, :, :n_answers] = of_answers.reshape((n_syllogisms, n_answers) * 2)

    moods = np.array(["".join(sorted(syllogism.quantifiers)) for syllogism in SYLLOGISMS])
    same_mood = moods[:, None] == moods
    for shape in range(n_answers, n_weights):
        covariance[:, shape, :, shape] = OVERALL + MOOD * same_mood
        covariance[:, shape, :, shape] += SYLLOGISM * np.eye(n_syllogisms)
    return np.linalg.inv(covariance.reshape(n_syllogisms * n_weights, -1))
