"""Optimisation within linear limits, which keep every probability of a table between 0 and 1."""

from collections.abc import Callable

import numpy as np
import scipy  # loads `optimize` on first use, which most least-squares fits never reach

from boundedmind.syllogisms.table import Limits

# A function from parameters to a loss and its gradient.
Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]

# A limit that is broken by less than this is broken only by rounding error.
NEGLIGIBLE_BREACH = 1e-12
SLSQP_OPTIONS = {"ftol": 1e-14, "maxiter": 1000}
# Two ways in which SLSQP ends. With so tight an `ftol`, its line search often runs out of digits.
CONVERGED = 0
OUT_OF_DIGITS = 8


def limited_least_squares(
    X: np.ndarray, targets: np.ndarray, ridge: np.ndarray, limits: Limits
) -> np.ndarray:
    """For each row y of `targets`, the p within the limits with the least |X p - y|² + ridge · p².

    X is cells × parameters, `targets` is problems × cells, and the result is problems × parameters.
    All problems are solved at once as if there were no limits. Only the solutions that break a
    limit are then moved, which is why a bootstrap takes little longer than one fit.
    """
    # Moving a solution by `root @ z` adds |z|² to its loss, so the shortest z costs least.
    curvature = X.T @ X + np.diag(ridge)
    root = np.linalg.inv(np.linalg.cholesky(curvature)).T
    solutions = targets @ (X @ root @ root.T)

    slack = limits.slack(solutions)
    breaks_a_limit = (slack < -NEGLIGIBLE_BREACH).any(axis=1)
    for problem in np.flatnonzero(breaks_a_limit):
        limits_on_z = Limits(limits.G @ root, slack[problem])
        solutions[problem] += root @ shortest_vector(limits_on_z)
    return solutions


def shortest_vector(limits: Limits) -> np.ndarray:
    """The shortest z with `G @ z + h >= 0`.

    This is Lawson and Hanson's least distance problem. They find the u >= 0 that brings E u closest
    to f = (0, ..., 0, 1), where E is G's transpose above -h, and read z off the residual r.
    """
    E = np.vstack([limits.G.T, -limits.h])
    # Scaling a limit does not change what it allows, and limits of one size round off less.
    E /= np.linalg.norm(E, axis=0)
    f = _last_unit_vector(len(E))
    u, _ = scipy.optimize.nnls(E, f)
    r = E @ u - f
    return -r[:-1] / r[-1]


def minimise(loss: Loss, limits: Limits) -> np.ndarray:
    """The parameters within the limits at which a convex loss is least."""
    result = scipy.optimize.minimize(
        loss,
        innermost_point(limits),
        jac=True,
        method="SLSQP",
        constraints={"type": "ineq", "fun": limits.slack, "jac": lambda p: limits.G},
        options=SLSQP_OPTIONS,
    )
    if result.status not in (CONVERGED, OUT_OF_DIGITS):
        raise RuntimeError(f"The optimiser stopped early: {result.message}.")
    return result.x


def innermost_point(limits: Limits) -> np.ndarray:
    """The parameters, each from -1 to 1, at which the smallest slack is largest."""
    # A linear programme in the parameters and one more variable, the margin m:
    # maximise m, subject to m - G @ p <= h.
    constraints = np.column_stack([-limits.G, np.ones(len(limits.G))])
    margin = _last_unit_vector(constraints.shape[1])
    solution = scipy.optimize.linprog(-margin, A_ub=constraints, b_ub=limits.h, bounds=(-1, 1))
    return solution.x[:-1]


def _last_unit_vector(size: int) -> np.ndarray:
    """The vector (0, ..., 0, 1)."""
    return np.eye(size)[-1]
