"""Each person's likelihood with their own coefficients integrated out, for ArviZ's `loo`.

So a person is scored as if they were new. The integral has no closed form. But where a person's
draws lie, their log likelihood is close to a quadratic, whose integral over a normal population is
known. What the quadratic misses is measured once for each person, by importance sampling.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import logsumexp

from boundedmind.inference.density import Density
from boundedmind.inference.draws import Draws, expected_coefficients

DRAWS_FOR_THE_QUADRATIC = 400
DRAWS_FOR_THE_REMAINDER = 400
# About this many numbers are held at once.
CELLS_AT_ONCE = 500_000


class Quadratics(NamedTuple):
    """Each person's log likelihood as `slope @ c - c @ curvature @ c / 2`, up to a constant."""

    slope: np.ndarray
    curvature: np.ndarray

    @classmethod
    def through(cls, own: np.ndarray, gradients: np.ndarray) -> "Quadratics":
        """From draws × people × size coefficients, by regressing the gradients there on them."""
        mean = own.mean(axis=0)
        gaps = (own - mean).swapaxes(0, 1)
        fall = -np.linalg.pinv(gaps.mT @ gaps) @ gaps.mT @ gradients.swapaxes(0, 1)
        # A direction in which the likelihood bends upwards is taken as flat.
        heights, axes = np.linalg.eigh((fall + fall.mT) / 2)
        curvature = (axes * heights.clip(min=0)[:, None, :]) @ axes.mT
        return cls(gradients.mean(axis=0) + _times(curvature, mean), curvature)

    def __call__(self, own: np.ndarray) -> np.ndarray:
        return (own * (self.slope - _times(self.curvature, own) / 2)).sum(axis=-1)

    def given(self, expected: np.ndarray, root: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each person's standard deviations from each draw's population, as a normal.

        Its precision is L L' and its mean is the inverse of L' times y. The result is (L, y).
        """
        root = root[:, None]
        factor = np.linalg.cholesky(np.eye(root.shape[-1]) + root.mT @ self.curvature @ root)
        pull = (self.slope - _times(self.curvature, expected)) @ root[:, 0]
        return factor, _solve_lower(factor, pull)


def person_log_likelihood(density: Density, draws: Draws, rng: np.random.Generator) -> np.ndarray:
    """Draws × people: the log probability of each one's answers in each draw's population."""
    own = draws.thinned(DRAWS_FOR_THE_QUADRATIC).own
    _, gradients = density.log_likelihood(own)
    quadratics = Quadratics.through(own, gradients)
    at_once = max(1, CELLS_AT_ONCE // quadratics.curvature.size)

    integrals = [_log_integral(quadratics, density, part) for part in draws.in_chunks(at_once)]
    few = draws.thinned(DRAWS_FOR_THE_REMAINDER)
    missed = [_missed(quadratics, density, part, rng) for part in few.in_chunks(at_once)]
    log_mean_missed = logsumexp(np.concatenate(missed), axis=0) - np.log(len(few.own))
    return np.concatenate(integrals) + log_mean_missed


def _log_integral(quadratics: Quadratics, density: Density, draws: Draws) -> np.ndarray:
    expected = expected_coefficients(draws.fixed, density.design)
    factor, y = quadratics.given(expected, draws.root)
    log_determinant = np.log(np.diagonal(factor, axis1=-2, axis2=-1)).sum(axis=-1)
    return quadratics(expected) + (y**2).sum(axis=-1) / 2 - log_determinant


def _missed(
    quadratics: Quadratics, density: Density, draws: Draws, rng: np.random.Generator
) -> np.ndarray:
    """The log likelihood minus the quadratic, at points drawn as if the quadratic were exact."""
    expected = expected_coefficients(draws.fixed, density.design)
    factor, y = quadratics.given(expected, draws.root)
    noisy = y + rng.standard_normal(y.shape)
    standard = np.linalg.solve(factor.mT, noisy[..., None]).squeeze(-1)
    own = expected + standard @ draws.root.mT
    logs, _ = density.log_likelihood(own)
    # Far out, rounding error can make a probability negative, and its log NaN.
    return np.nan_to_num(logs, nan=-np.inf) - quadratics(own)


def _times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Each person's matrix times their vector. The vectors may have a leading axis of draws."""
    stacked = vectors.reshape(-1, *vectors.shape[-2:]).swapaxes(0, 1)
    return (stacked @ matrices.mT).swapaxes(0, 1).reshape(vectors.shape)


def _solve_lower(triangles: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """Forward substitution for a whole stack at once, which NumPy and SciPy do one by one."""
    solved = np.zeros(vectors.shape)
    for row in range(vectors.shape[-1]):
        known = np.einsum("...j,...j->...", triangles[..., row, :row], solved[..., :row])
        solved[..., row] = (vectors[..., row] - known) / triangles[..., row, row]
    return solved
