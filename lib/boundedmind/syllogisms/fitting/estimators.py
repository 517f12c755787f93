"""Measures of fit, and the parameters that are best by each, on plain arrays.

`observed` has the shape of a table, syllogisms × answers, with NaN in the cells that are not to
count. Parameters are in the order of `table.parameters`. They are valid if they keep every
probability between 0 and 1.
"""

import numpy as np
from numpy.typing import ArrayLike

from boundedmind.syllogisms.fitting import solvers
from boundedmind.syllogisms.table import Table

# Keeps a divisor away from zero.
TINY = 1e-12
# A penalty on its square that sends a parameter which the data leave free to zero.
FAINT_RIDGE = 1e-10
# A cell's floor is its share of all answers divided by this, far below its best probability.
FLOOR_DIVISOR = 100


def rmse(predicted: ArrayLike, observed: ArrayLike) -> float:
    """The root of the mean squared error over all cells (eq. 15)."""
    errors = np.asarray(predicted) - np.asarray(observed)
    return float(np.sqrt(np.nanmean(errors**2)))


def hattori_rmse(predicted: ArrayLike, observed: ArrayLike) -> float:
    """The mean over syllogisms of each one's RMSE (eq. 16)."""
    errors = np.asarray(predicted) - np.asarray(observed)
    rmse_of_each = np.sqrt(np.mean(errors**2, axis=1))
    return float(np.nanmean(rmse_of_each))


def identified(table: Table, observed: np.ndarray) -> np.ndarray:
    """For each parameter, whether the observed cells pin it down."""
    design = table.design[~np.isnan(observed)]
    # This keeps the part of a change in parameters that shows in the cells. A parameter is
    # identified if a change in it alone is kept whole.
    projection = np.linalg.pinv(design) @ design
    return np.isclose(np.diag(projection), 1)


def least_squares(table: Table, observed: np.ndarray) -> np.ndarray:
    """The valid parameters with the least RMSE, for one observed table or a stack of them.

    The result keeps the leading axes of a stack, whose tables must all lack the same cells.
    """
    stack = observed.reshape(-1, *table.offset.shape)
    first_table = stack[0]
    seen = ~np.isnan(first_table)
    targets = stack[:, seen] - table.offset[seen]
    ridge = np.where(identified(table, first_table), 0, FAINT_RIDGE)
    best = solvers.limited_least_squares(table.design[seen], targets, ridge, table.limits())
    leading_axes = observed.shape[: -table.offset.ndim]
    return best.reshape(*leading_axes, len(table.parameters))


def least_hattori(table: Table, observed: np.ndarray) -> np.ndarray:
    """The valid parameters with the least value of eq. 16."""
    complete_rows = ~np.isnan(observed).any(axis=1)
    design = table.design[complete_rows]
    targets = (observed - table.offset)[complete_rows]

    def loss(p: np.ndarray) -> tuple[float, np.ndarray]:
        # The length of a row's errors is its RMSE times a constant, so both are least together.
        errors = design @ p - targets
        lengths = np.sqrt((errors**2).sum(axis=1, keepdims=True) + TINY)
        gradient = np.tensordot(errors / lengths, design) / len(design)
        return lengths.mean(), gradient

    return solvers.minimise(loss, table.limits())


def maximum_likelihood(table: Table, counts: np.ndarray) -> np.ndarray:
    """The valid parameters under which the counts (syllogisms × answers) are most probable."""
    given = counts > 0
    design = table.design[given]
    offset = table.offset[given]
    shares = counts[given] / counts[given].sum()
    floor = shares / FLOOR_DIVISOR

    def loss(p: np.ndarray) -> tuple[float, np.ndarray]:
        # Only the answers given enter the likelihood, so the whole table is not computed.
        chances = offset + design @ p
        # The line search may step on a bound, where the logarithm is infinite. So below the floor
        # we follow its tangent, whose slope is 1 / floor. Above the floor this is log(chances).
        floored = np.maximum(chances, floor)
        logs = np.log(floored) + chances / floored - 1
        gradient = -(shares / floored) @ design
        return -shares @ logs, gradient

    return solvers.minimise(loss, table.limits())


def cell_means(table: Table, observed: np.ndarray) -> np.ndarray:
    """Chater & Oaksford's estimate: the mean of the conclusions that each parameter governs."""
    seen = ~np.isnan(observed)
    design = table.design[seen]
    governs = design > 0
    totals = (observed - table.offset)[seen] @ governs
    # A cell that gets half of a parameter, as in figures 3 and 4, counts as half a cell.
    n_cells = design.sum(axis=0)
    return totals / np.maximum(n_cells, TINY)
