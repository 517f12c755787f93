"""The people whom a planned study will draw from."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import brentq

from boundedmind.errors import InputError, choose
from boundedmind.inference.scores import even_scores
from boundedmind.syllogisms.theories.model import Model

# Means and standard deviations of parameters are taken over so many evenly spread people.
IMAGINED_PEOPLE = 4096
# No score is shifted further. By then a parameter with two ends has reached one.
LARGEST_SHIFT = 10.0
# Unless it is given, a difference is this share of the standard deviation between people.
USUAL_DIFFERENCE = 0.5
# The standard deviation of people's own changes in score, as a share of that between people.
# `fit retest --method hierarchical --by sitting` gives about this for each of PHM's scores.
CHANGE_SPREAD = 0.4


@dataclass(frozen=True, eq=False)
class Population:
    """People whose scores in a theory are jointly normal.

    location, covariance
        The mean and the covariance of the scores, in one sitting.
    change
        The covariance of people's own changes in score between two sittings, if it is known.
    """

    model: Model
    location: np.ndarray
    covariance: np.ndarray
    change: np.ndarray | None = None

    def scores(self, people: int) -> np.ndarray:
        """People × scores, spread evenly over the population."""
        return evenly_spread(self.location, self.covariance, people)

    def position(self, parameter: str) -> int:
        """Where a parameter stands among the theory's, which is also where its own score does."""
        choose(parameter, self.model.parameters, f"a parameter of {self.model.name}")
        return self.model.parameters.index(parameter)

    def mean(self, parameter: str, shift: float = 0) -> float:
        """A parameter's mean over people, after a `shift` in everyone's score for it."""
        scores = self._everyone + shift * self.direction(parameter)
        return float(self.model.link(scores)[:, self.position(parameter)].mean())

    def deviation(self, parameter: str) -> float:
        """A parameter's standard deviation between people."""
        return float(self.model.link(self._everyone)[:, self.position(parameter)].std())

    def direction(self, parameter: str) -> np.ndarray:
        """A step of 1 in a parameter's own score, and of 0 in the others."""
        return np.eye(len(self.location))[self.position(parameter)]

    def room(self, parameter: str) -> tuple[float, float]:
        """The lowest and the highest change in a parameter's mean that its own score can make."""
        mean = self.mean(parameter)
        lowest = self.mean(parameter, -LARGEST_SHIFT)
        highest = self.mean(parameter, LARGEST_SHIFT)
        return lowest - mean, highest - mean

    def usual_difference(self, parameter: str) -> float:
        """Half a standard deviation between people: a rise, or a fall if there is no room."""
        size = USUAL_DIFFERENCE * self.deviation(parameter)
        _, highest = self.room(parameter)
        return size if size < highest else -size

    def shift_for(self, parameter: str, difference: float) -> np.ndarray:
        """The change in everyone's scores that changes a parameter's mean by `difference`."""
        mean = self.mean(parameter)
        lowest, highest = self.room(parameter)
        if not lowest < difference < highest:
            raise InputError(
                f"{parameter} has a mean of {mean:.3g}, and cannot move by {difference:g}. Give a "
                f"difference between {lowest:.3g} and {highest:.3g}, or plan for other parameters."
            )

        def miss(shift: float) -> float:
            return self.mean(parameter, shift) - mean - difference

        return brentq(miss, -LARGEST_SHIFT, LARGEST_SHIFT) * self.direction(parameter)

    def changing_by(self, share: float) -> "Population":
        """The same people, whose own changes spread this `share` as widely as their scores."""
        return replace(self, change=share**2 * self.covariance)

    @cached_property
    def _everyone(self) -> np.ndarray:
        return self.scores(IMAGINED_PEOPLE)


def evenly_spread(mean: np.ndarray, covariance: np.ndarray, points: int) -> np.ndarray:
    """Points that cover a normal distribution evenly, even one with no width in some direction."""
    variances, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(variances.clip(min=0)) @ axes.T
    return mean + even_scores(points, len(mean)) @ root
