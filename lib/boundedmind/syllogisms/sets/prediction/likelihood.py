"""The Newton steps with which `laplace_em` fits Habits to sets.

They are those of single answers, with a set's statistics in place of a 1 for the answer given. The
slope of the log likelihood is the statistics less their mean, and its curvature their covariance.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import block_diag, cho_factor, cho_solve

from boundedmind.syllogisms.prediction import laplace_em
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.sets.prediction.shapes import statistics
from boundedmind.syllogisms.sets.ticks import answers_behind
from boundedmind.syllogisms.task import SYLLOGISMS

# Sets that are this much less likely than the likeliest, in log odds, are no rarer for it. Numbers
# near the least that single precision can hold would make every product slow.
LEAST_LOG_ODDS = -40


class Moments(NamedTuple):
    """The mean and the covariance of the statistics, over the sets that may be ticked."""

    mean: np.ndarray
    covariance: np.ndarray


class _Products(NamedTuple):
    """Sets × statistics, sets × their distinct products, and which product each pair makes."""

    single: np.ndarray
    paired: np.ndarray
    of_pair: np.ndarray


def set_chances(weights: np.ndarray, n_answers: int) -> np.ndarray:
    """The probability of every set, for weights along the last axis."""
    single = _products(n_answers).single
    rows = weights.reshape(-1, weights.shape[-1]).astype(np.float32)
    log_odds = rows @ single.T
    log_odds -= log_odds.max(axis=1, keepdims=True)
    odds = np.exp(log_odds.clip(min=LEAST_LOG_ODDS, out=log_odds), out=log_odds)
    odds /= odds.sum(axis=1, keepdims=True)
    return odds.reshape(*weights.shape[:-1], -1)


def moments(weights: np.ndarray, n_answers: int) -> Moments:
    """What weights along the last axis imply for the statistics."""
    products = _products(n_answers)
    chances = set_chances(weights, n_answers).reshape(-1, len(products.single))
    mean = chances @ products.single
    mean_products = (chances @ products.paired).take(products.of_pair, axis=1)
    covariance = mean_products - mean[:, :, None] * mean[:, None, :]
    return Moments(mean.reshape(weights.shape), covariance.reshape(*weights.shape, -1))


@dataclass(frozen=True, eq=False)
class Sets:
    """People's ticked sets as a `laplace_em.Likelihood`."""

    people: Sequences
    design: np.ndarray

    def __len__(self) -> int:
        return len(self.people)

    def common_step(
        self, common: np.ndarray, strengths: np.ndarray, precision: np.ndarray
    ) -> np.ndarray:
        surprise, information = self._surprise_and_information(common, strengths)
        slope = surprise.sum(axis=0).ravel() - precision @ common.ravel()
        # A set bears only on its own syllogism, so the data add one block for each.
        curvature = precision + block_diag(*information.sum(axis=0))
        # A step need not be exact, since the next one corrects it, so single precision will do.
        factor = cho_factor(curvature.astype(np.float32), overwrite_a=True, check_finite=False)
        step = cho_solve(factor, slope.astype(np.float32), check_finite=False)
        return laplace_em.shortened(step, laplace_em.LONGEST_COMMON_STEP).reshape(common.shape)

    def personal_step(
        self, common: np.ndarray, strengths: np.ndarray, covariance: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        surprise, information = self._surprise_and_information(common, strengths)
        precision = np.linalg.inv(covariance)
        slope = np.tensordot(surprise, self.design) - strengths @ precision

        design = self.design.astype(np.float32)
        all_rows = design.reshape(-1, design.shape[-1])
        curvature = all_rows.T @ (information @ design).reshape(len(self), *all_rows.shape)
        uncertainty = np.linalg.inv(curvature + precision)
        step = (uncertainty @ slope[..., None]).squeeze(axis=-1)
        return laplace_em.shortened(step, laplace_em.LONGEST_PERSONAL_STEP), uncertainty

    def _surprise_and_information(
        self, common: np.ndarray, strengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """For each person and syllogism: the statistics less their mean, and their covariance."""
        asked, observed = self._totals
        weights = common[None]
        # While people are all alike, one of them can stand for the rest.
        if strengths.any():
            weights = common + np.tensordot(strengths, self.design, axes=(-1, -1))
        expected = moments(weights, answers_behind(self.people.n_answers))
        surprise = observed - asked[..., None] * expected.mean
        return surprise, asked[..., None, None] * expected.covariance

    @cached_property
    def _totals(self) -> tuple[np.ndarray, np.ndarray]:
        """For each person and syllogism: how often it was asked, and the sum of the statistics."""
        given = self.people.given
        person, _ = np.nonzero(given)
        cells = (person, self.people.syllogisms[given])
        of_sets = statistics(answers_behind(self.people.n_answers)).to_numpy()

        asked = np.zeros((len(self), len(SYLLOGISMS)), dtype=np.float32)
        observed = np.zeros((*asked.shape, of_sets.shape[1]))
        np.add.at(asked, cells, 1)
        np.add.at(observed, cells, of_sets[self.people.answers[given]])
        return asked, observed


@cache
def _products(n_answers: int) -> _Products:
    """Many pairs of statistics have the same product in every set, and it is computed once."""
    single = statistics(n_answers).to_numpy(np.float32)
    n_sets, n_statistics = single.shape
    every_product = (single[:, :, None] * single[:, None, :]).reshape(n_sets, -1)
    paired, of_pair = np.unique(every_product, axis=1, return_inverse=True)
    return _Products(single, paired, of_pair.reshape(n_statistics, n_statistics))
