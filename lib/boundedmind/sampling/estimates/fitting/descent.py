"""The Levenberg–Marquardt method for many people at once.

SciPy's optimisers take one problem at a time, and a comparison has thousands of small ones. Each
trial depends on only a few of its person's parameters, which keeps the slopes cheap.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

import numpy as np

NUDGE = 1e-5
# Every parameter is a log or a log odds, so no wider range is of use.
LIMIT = 9.0
LONGEST_STEP = 1.5
FIRST_DAMPING = 0.03
# A step that helps divides a person's damping by this, and one that fails multiplies by its square.
DAMPING_FACTOR = 3.0
PEOPLE_AT_ONCE = 100
# People × steps × parameters are kept below this many numbers, by taking fewer people at once.
MOST_NUMBERS = 5_000_000


class Loss(Protocol):
    """What is minimised. `values` are people × steps × the parameters that each trial uses."""

    def of(self, values: np.ndarray) -> np.ndarray:
        """People × steps: the loss of each trial, and 0 where there is none."""

    def slopes(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Rows whose outer products sum to the curvature, and their weights in the gradient."""


class Prior(NamedTuple):
    """Independent normal distributions, one for each parameter."""

    mean: np.ndarray
    spread: np.ndarray

    def penalty(self, parameters: np.ndarray) -> np.ndarray:
        """Minus the log density of each person's parameters, but for a constant."""
        return (((parameters - self.mean) / self.spread) ** 2).sum(axis=1) / 2


class Best(NamedTuple):
    """People × parameters, and each person's loss there, with the prior's penalty."""

    parameters: np.ndarray
    loss: np.ndarray


def people_at_once(n_steps: int, n_parameters: int) -> int:
    """How many people of a study to fit together."""
    return int(np.clip(MOST_NUMBERS // (n_steps * n_parameters), 1, PEOPLE_AT_ONCE))


def with_shared(beliefs: np.ndarray, shared: Iterable[int]) -> np.ndarray:
    """The positions of each trial's parameters: its beliefs, then those that all trials use."""
    positions = list(shared)
    every_trial = np.broadcast_to(positions, (*beliefs.shape[:-1], len(positions)))
    return np.concatenate([beliefs, every_trial.astype(int)], axis=-1)


def values_of(parameters: np.ndarray, used: np.ndarray) -> np.ndarray:
    """The parameters that each trial uses, given their positions."""
    return parameters[np.arange(len(parameters))[:, None, None], used]


def differences(
    function: Callable[[np.ndarray], np.ndarray],
    values: np.ndarray,
    at_values: np.ndarray,
    positions: Iterable[int],
) -> np.ndarray:
    """The slopes of each trial's function in its values; 0 but at the given positions."""
    slopes = np.zeros_like(values)
    for position in positions:
        nudged = values.copy()
        nudged[..., position] += NUDGE
        slopes[..., position] = (function(nudged) - at_values) / NUDGE
    return slopes


def descend(loss: Loss, used: np.ndarray, start: np.ndarray, prior: Prior, steps: int) -> Best:
    """Take so many steps for each person, keeping only those that lower the person's loss."""

    def total(parameters: np.ndarray) -> np.ndarray:
        return loss.of(values_of(parameters, used)).sum(axis=1) + prior.penalty(parameters)

    best = Best(start, total(start))
    damping = np.full(len(start), FIRST_DAMPING)
    for _ in range(steps):
        step = _step(loss, used, best.parameters, prior, damping)
        tried = (best.parameters + step).clip(-LIMIT, LIMIT)
        tried_loss = total(tried)
        helps = tried_loss < best.loss
        best = Best(
            np.where(helps[:, None], tried, best.parameters), np.where(helps, tried_loss, best.loss)
        )
        damping = np.where(helps, damping / DAMPING_FACTOR, damping * DAMPING_FACTOR**2)
    return best


def _step(
    loss: Loss, used: np.ndarray, parameters: np.ndarray, prior: Prior, damping: np.ndarray
) -> np.ndarray:
    """People × parameters: a damped Newton step."""
    slopes, weights = loss.slopes(values_of(parameters, used))
    n_parameters = parameters.shape[1]
    trial = np.arange(weights.size).reshape(*weights.shape, 1)
    cells = (trial * n_parameters + used).ravel()
    rows = np.bincount(cells, slopes.ravel(), minlength=weights.size * n_parameters)
    rows = rows.reshape(*weights.shape, n_parameters)

    precision = prior.spread**-2
    gradient = rows.mT @ weights[..., None] + ((parameters - prior.mean) * precision)[..., None]
    curvature = rows.mT @ rows + np.diag(precision)
    typical = np.trace(curvature, axis1=1, axis2=2) / n_parameters
    curvature += (damping * typical)[:, None, None] * np.eye(n_parameters)
    step = -np.linalg.solve(curvature, gradient).squeeze(axis=-1)
    return step / (abs(step).max(axis=1, keepdims=True) / LONGEST_STEP).clip(min=1)
