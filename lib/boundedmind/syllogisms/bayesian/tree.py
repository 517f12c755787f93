"""PHM as a processing tree: err, else entail, else accept the min-answer, else say NVC.

The six branch probabilities `q` are free in (0, 1), and the data enter only through `kinds`:
counts of min-answers, entailments, errors and NVC for each max-quantifier. For five answers that
is a 4 × 4 array. For nine it is 8 × 4, the last four rows being figures 3 and 4.
"""

from typing import Any

import numpy as np

BRANCHES = ("theta_A", "theta_I", "theta_E", "theta_O", "v", "u")
KINDS = ("min", "entailment", "error", "nvc")
# The most errors that a row has. u is their total probability.
ERROR_CELLS = {5: 2, 9: 6}
# Figures 3 and 4 have only four errors of the six, so this share of u goes to NVC.
SPARE = 1 / 3


def to_parameters(q: Any, answers: int = 5, xp: Any = np) -> Any:
    """The paper's six parameters from the six branches, along the last axis."""
    theta, v, u = q[..., :4], q[..., 4:5], q[..., 5:]
    parts = [(1 - u) * (1 - v) * theta, (1 - u) * v, u / ERROR_CELLS[answers]]
    return xp.concatenate(parts, axis=-1)


def kind_probabilities(q: np.ndarray, answers: int = 5) -> np.ndarray:
    """The probability of each cell of `kinds`, given its row."""
    theta, v, u = q[..., :4], q[..., 4:5], q[..., 5:]
    reached = (1 - u) * (1 - v)
    leaves = np.broadcast_arrays(reached * theta, (1 - u) * v, u, reached * (1 - theta))
    rows = np.stack(leaves, axis=-1)
    if answers == 5:
        return rows
    return np.concatenate([rows, rows + SPARE * u[..., None] * [0, 0, -1, 1]], axis=-2)
