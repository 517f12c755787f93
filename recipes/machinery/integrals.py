"""A person's likelihood with their latent traits integrated out.

The integral has no closed form, so it is found by importance sampling. Each person gets a normal
proposal around the peaks that their posterior has in a few draws of the population. Its points
then serve every draw. The factor (2π)^-3 is left out of both the proposal's density and the
population's, since it cancels.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import log_ndtr, logsumexp
from scipy.stats import norm

from boundedmind.inference.scores import even_scores
from boundedmind.syllogisms.bayesian import counting, tree

POINTS = 4096
DRAWS_FOR_THE_PROPOSAL = 64
NEWTON_STEPS = 20
# Importance sampling fails if the proposal is narrower than its target, so it is made wider.
WIDENING = 1.3


class _Sample(NamedTuple):
    """Traits, people × points × 6, and their log weights, people × points.

    A weight is the likelihood at a point, over the proposal's density and the number of points.
    """

    points: np.ndarray
    log_weights: np.ndarray


def probit_log_likelihood(kinds: np.ndarray, probits: np.ndarray) -> np.ndarray:
    """People × points: `likelihood.log_likelihood` at the probits of people × points × branches.

    It works in logs throughout, so that it stays finite far out in the tails.
    """
    counts = counting.branch_counts(kinds)
    log_taking = log_ndtr(probits)
    log_passing = log_ndtr(-probits)
    sure = counts.taken[:, None] * log_taking + counts.passed[:, None] * log_passing

    # An NVC in figure 3 or 4 either passed every branch or was a spare error.
    passes = tree.Branches.of(log_passing)
    log_rejection = passes.theta + passes.v + passes.u
    log_spare_error = tree.Branches.of(log_taking).u + np.log(tree.SPARE)
    unsure = counts.unsure[:, None] * np.logaddexp(log_rejection, log_spare_error)

    # An error in those figures has only what is left of u.
    late_errors = tree.Leaves.of(kinds).error[:, tree.LATE_FIGURES].sum(axis=-1)
    constant = counting.within_kinds(kinds) + late_errors * np.log(1 - tree.SPARE)
    return sure.sum(axis=-1) + unsure.sum(axis=-1) + constant[:, None]


def trait_log_likelihood(kinds: np.ndarray, location: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Draws × people: the log probability of each person's answers under each draw of `Traits`.

    `location` is draws × people × 6, and `cov` is draws × 6 × 6.
    """
    precision = np.linalg.inv(cov)
    few = np.linspace(0, len(cov) - 1, DRAWS_FOR_THE_PROPOSAL).astype(int)
    peaks, around_peaks = _peaks(kinds, location[few], precision[few])
    gaps = (peaks - peaks.mean(axis=0)).swapaxes(0, 1)
    covariance = around_peaks.mean(axis=0) + gaps.mT @ gaps / len(few)
    sample = _propose(kinds, even_scores(POINTS, tree.N_BRANCHES), peaks.mean(axis=0), covariance)

    logs = np.empty(location.shape[:2])
    for person in range(len(kinds)):
        exponents = _normal_exponents(sample.points[person], location[:, person], precision)
        logs[:, person] = logsumexp(sample.log_weights[person] + exponents, axis=1)
    _, log_determinant = np.linalg.slogdet(cov)
    return logs - log_determinant[:, None] / 2


def _peaks(
    kinds: np.ndarray, location: np.ndarray, precision: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Draws × people: their most probable traits, by Newton's method, and the covariance there.

    The answers whose path through the tree is unsure are counted as passing every branch.
    """
    taken, passed, unsure = counting.branch_counts(kinds)
    of_all = unsure.sum(axis=-1, keepdims=True)
    passed = passed + tree.Branches(unsure, of_all, of_all).joined()
    traits = location
    for _ in range(NEWTON_STEPS):
        up = np.exp(norm.logpdf(traits) - log_ndtr(traits))
        down = np.exp(norm.logpdf(traits) - log_ndtr(-traits))
        slope = taken * up - passed * down - (traits - location) @ precision
        bend = taken * up * (up + traits) + passed * down * (down - traits)
        covariance = np.linalg.inv(precision[:, None] + bend[..., None] * np.eye(tree.N_BRANCHES))
        traits = traits + (covariance @ slope[..., None]).squeeze(-1)
    return traits, covariance


def _propose(
    kinds: np.ndarray, normals: np.ndarray, mean: np.ndarray, covariance: np.ndarray
) -> _Sample:
    """Standard normal points moved to each person's mean and widened covariance, and weighed."""
    root = WIDENING * np.linalg.cholesky(covariance)
    points = mean[:, None] + normals @ root.swapaxes(1, 2)
    _, log_determinant = np.linalg.slogdet(root)
    log_proposal = -(normals**2).sum(axis=1) / 2 - log_determinant[:, None]
    log_weights = probit_log_likelihood(kinds, points) - log_proposal - np.log(len(normals))
    return _Sample(points, log_weights)


def _normal_exponents(points: np.ndarray, mean: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """Draws × points: -(x - m)ᵀ P (x - m) / 2 at each point x, for each draw's m and P.

    Multiplied out as mᵀPx - xᵀPx / 2 - mᵀPm / 2, it takes two matrix products for all draws.
    """
    weighted_mean = np.einsum("dij,dj->di", precision, mean)
    outer_products = points[:, :, None] * points[:, None, :]
    cross_term = weighted_mean @ points.T
    point_term = np.tensordot(precision, outer_products, axes=([1, 2], [1, 2]))
    mean_term = (weighted_mean * mean).sum(axis=1, keepdims=True)
    return cross_term - (point_term + mean_term) / 2
