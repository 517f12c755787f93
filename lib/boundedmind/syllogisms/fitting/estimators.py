"""Measures of fit, and the parameters that are best by each, on plain arrays.

`observed` has the shape of a table, with NaN in the cells that are not to count.
"""

from collections.abc import Callable

import numpy as np
import scipy  # loads `optimize` on first use, which most least-squares fits never reach
from numpy.typing import ArrayLike

from boundedmind.syllogisms.table import Table

TINY = 1e-12


def rmse(predicted: ArrayLike, observed: ArrayLike) -> float:
    """The root of the mean squared error over all cells (eq. 15)."""
    return float(np.sqrt(np.nanmean((np.asarray(predicted) - np.asarray(observed)) ** 2)))


def hattori_rmse(predicted: ArrayLike, observed: ArrayLike) -> float:
    """The mean over syllogisms of each one's RMSE (eq. 16)."""
    squares = (np.asarray(predicted) - np.asarray(observed)) ** 2
    return float(np.nanmean(np.sqrt(squares.mean(axis=1))))


def identified(table: Table, observed: np.ndarray) -> np.ndarray:
    """For each parameter, whether the observed cells pin it down."""
    X = table.design[~np.isnan(observed)]
    return np.isclose(np.diag(np.linalg.pinv(X) @ X), 1)


def least_squares(table: Table, observed: np.ndarray) -> np.ndarray:
    """The valid parameters with the least RMSE, for one observed table or a stack of them."""
    stack = observed.reshape(-1, *table.offset.shape)
    seen = ~np.isnan(stack[0])
    X, (G, h) = table.design[seen], table.limits()
    # The faint ridge sends a parameter that the data leave free to zero, and moves no other.
    ridge = 1e-10 * np.diag(~identified(table, stack[0]))
    root = np.linalg.inv(np.linalg.cholesky(X.T @ X + ridge)).T
    best = (stack[:, seen] - table.offset[seen]) @ (X @ root @ root.T)
    slack = best @ G.T + h
    for i in np.flatnonzero((slack < -TINY).any(axis=1)):
        best[i] += root @ _shortest_step(G @ root, slack[i])
    return best.reshape(*observed.shape[:-2], -1)


def _shortest_step(G: np.ndarray, slack: np.ndarray) -> np.ndarray:
    """The shortest z with `G @ z + slack >= 0` (Lawson & Hanson's least distance problem)."""
    system = np.vstack([G.T, -slack])
    system /= np.linalg.norm(system, axis=0)
    target = np.eye(len(system))[-1]
    residual = system @ scipy.optimize.nnls(system, target)[0] - target
    return -residual[:-1] / residual[-1]


def least_hattori(table: Table, observed: np.ndarray) -> np.ndarray:
    """The valid parameters with the least value of eq. 16."""
    rows = ~np.isnan(observed).any(axis=1)
    X, target = table.design[rows], (observed - table.offset)[rows]

    def loss(p: np.ndarray) -> tuple[float, np.ndarray]:
        residual = X @ p - target
        length = np.sqrt((residual**2).sum(axis=1, keepdims=True) + TINY)
        return length.mean(), np.tensordot(residual / length, X) / len(X)

    return _minimise(table, loss)


def maximum_likelihood(table: Table, counts: np.ndarray) -> np.ndarray:
    """The valid parameters under which the counts are most probable."""
    given = counts > 0
    X, offset, share = table.design[given], table.offset[given], counts[given] / counts[given].sum()

    def loss(p: np.ndarray) -> tuple[float, np.ndarray]:
        # The line search may step on a bound. A tangent below the floor keeps the loss finite.
        cells = offset + X @ p
        floored = np.maximum(cells, share / 100)
        return -share @ (np.log(floored) + cells / floored - 1), -(share / floored) @ X

    return _minimise(table, loss)


def cell_means(table: Table, observed: np.ndarray) -> np.ndarray:
    """Chater & Oaksford's estimate: the mean of the conclusions that each parameter governs."""
    seen = ~np.isnan(observed)
    X = table.design[seen]
    return (observed - table.offset)[seen] @ (X > 0) / np.maximum(X.sum(axis=0), TINY)


def _minimise(table: Table, loss: Callable[[np.ndarray], tuple[float, np.ndarray]]) -> np.ndarray:
    G, h = table.limits()
    # Start where the smallest probability is largest, far from every bound.
    margin = np.column_stack([-G, np.ones(len(G))])
    start = scipy.optimize.linprog(-np.eye(margin.shape[1])[-1], margin, h, bounds=(-1, 1)).x[:-1]
    valid = {"type": "ineq", "fun": lambda p: G @ p + h, "jac": lambda p: G}
    options = {"ftol": 1e-14, "maxiter": 1000}
    result = scipy.optimize.minimize(
        loss, start, jac=True, method="SLSQP", constraints=valid, options=options
    )
    # Status 8 is a line search that has run out of digits, which is how a tight `ftol` ends.
    if result.status not in (0, 8):
        raise RuntimeError(f"The optimiser stopped early: {result.message}.")
    return result.x
