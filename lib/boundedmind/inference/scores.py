"""Exploring a function of scores: evenly spread points, its slopes, and where it is least."""

from collections.abc import Callable

import numpy as np
import scipy  # loads `optimize` on first use
from scipy.special import ndtr, ndtri

# From stacks of scores, along the last axis, to one number for each.
Loss = Callable[[np.ndarray], np.ndarray]

# The step of a central difference, in scores.
SMALL_STEP = 1e-5
# Searches stay within this score, which is a part in a billion from the end of a closed range.
FURTHEST_SCORE = 6.0
# A search starts from the best few of some evenly spread points.
CANDIDATES = 64
STARTS = 4
SEARCH_OPTIONS = {"ftol": 1e-14, "gtol": 1e-9, "maxiter": 500}
# The same for a search without slopes, whose population has so many members for each score.
GLOBAL_CANDIDATES = 2048
MEMBERS = 20
# Losses closer than this are taken as equal.
SAME_LOSS = 1e-7


def even_scores(points: int, size: int) -> np.ndarray:
    """Points × size standard normal scores, spread more evenly than random ones."""
    from scipy.stats import qmc  # slow to load, and PHM's point fits do without it

    return ndtri(qmc.Sobol(size, seed=0).random(points))


def slopes(function: Callable[[np.ndarray], np.ndarray], scores: np.ndarray) -> np.ndarray:
    """The derivative of a function, such as `Model.tables`, by each score along a new last axis."""
    steps = SMALL_STEP * np.eye(scores.shape[-1])
    rise = function(scores[..., None, :] + steps) - function(scores[..., None, :] - steps)
    return np.moveaxis(rise, scores.ndim - 1, -1) / (2 * SMALL_STEP)


def local_minima(loss: Loss, size: int, starts: int = STARTS) -> list[np.ndarray]:
    """The scores at which several searches down the slope end, the best first."""
    ends = [_downhill(loss, start) for start in _best_of(loss, CANDIDATES, size)[:starts]]
    return sorted(ends, key=lambda scores: float(loss(scores)))


def global_minimum(loss: Loss, size: int) -> np.ndarray:
    """The best scores that differential evolution finds. It uses no slopes, so steps do no harm.

    It searches over Φ of the scores, on which a parameter with two ends is evenly spread.
    """
    search = scipy.optimize.differential_evolution(
        lambda shares: loss(ndtri(shares.T)),
        bounds=[(ndtr(-FURTHEST_SCORE), ndtr(FURTHEST_SCORE))] * size,
        init=ndtr(_best_of(loss, GLOBAL_CANDIDATES, size)[: MEMBERS * size]),
        strategy="randtobest1bin",
        tol=0,
        atol=SAME_LOSS,
        seed=0,
        polish=False,
        vectorized=True,
        updating="deferred",
    )
    found = ndtri(search.x)
    return min(found, _downhill(loss, found), key=lambda scores: float(loss(scores)))


def _best_of(loss: Loss, points: int, size: int) -> np.ndarray:
    candidates = even_scores(points, size)
    return candidates[np.argsort(loss(candidates))]


def _downhill(loss: Loss, start: np.ndarray) -> np.ndarray:
    search = scipy.optimize.minimize(
        lambda scores: float(loss(scores)),
        start,
        jac=lambda scores: slopes(loss, scores),
        method="L-BFGS-B",
        bounds=[(-FURTHEST_SCORE, FURTHEST_SCORE)] * len(start),
        options=SEARCH_OPTIONS,
    )
    return search.x
