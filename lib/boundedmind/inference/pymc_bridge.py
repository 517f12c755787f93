"""Between our targets and PyMC's models, in both directions."""

import warnings
from collections.abc import Callable
from threading import Lock
from typing import Any

import numpy as np

from boundedmind.inference.posteriors import quietly_import
from boundedmind.interrupts import never_swallowed

pm = quietly_import("pymc")
pt = quietly_import("pytensor.tensor")
graph = quietly_import("pytensor.graph")


# From a position to the log density there, and its gradient.
LogDensity = Callable[[np.ndarray], tuple[float, np.ndarray]]


class ModelTarget:
    """A PyMC model as a target for `nuts`, and the `values` of one of its variables."""

    def __init__(self, model: Any, variable: str) -> None:
        outputs = [model.logp(), *model.replace_rvs_by_values([model[variable]])]
        with never_swallowed(), warnings.catch_warnings():
            # PyTensor from pip has no BLAS, which models this small do not miss.
            warnings.filterwarnings("ignore", "PyTensor could not link to a BLAS")
            point = model.initial_point()
            joined = pm.pytensorf.join_nonshared_inputs(point, outputs, model.value_vars)
            (log_density, value), position = joined
            gradient = pt.grad(log_density, position)
            self._compiled = pm.compile([position], [log_density, gradient, value])
        self.size = sum(np.size(values) for values in point.values())
        # A compiled function has one set of buffers for all chains.
        self._lock = Lock()

    def __call__(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        with self._lock:
            log_density, gradient, _ = self._compiled(position)
        return float(log_density), gradient

    def start(self, rng: np.random.Generator) -> np.ndarray:
        """A position for a chain to start from."""
        return rng.uniform(-1, 1, self.size)

    def values(self, positions: np.ndarray) -> np.ndarray:
        """The variable at each position along the last axis."""
        with self._lock:
            return np.apply_along_axis(lambda position: self._compiled(position)[2], -1, positions)


class _LogDensity(graph.Op):  # type: ignore[name-defined]
    """One call gives the log density and its gradient, as two outputs."""

    def __init__(self, target: LogDensity) -> None:
        self.target = target

    def make_node(self, position: Any) -> Any:
        return graph.Apply(self, [position], [pt.dscalar(), position.type()])

    def perform(self, node: Any, inputs: list[np.ndarray], outputs: list[list[Any]]) -> None:
        log_density, gradient = self.target(np.array(inputs[0]))
        outputs[0][0] = np.asarray(log_density)
        outputs[1][0] = gradient

    def pullback(self, inputs: list[Any], outputs: list[Any], by_outputs: list[Any]) -> list[Any]:
        return [by_outputs[0] * outputs[1]]

    # This is its name before PyTensor 3.
    L_op = pullback


def model_of(target: LogDensity, size: int) -> Any:
    """A target as a model with one variable, "position", for machines that have no nutpie."""
    with pm.Model() as model:
        position = pm.Flat("position", shape=size)
        log_density, _ = _LogDensity(target)(position)
        pm.Potential("log_density", log_density)
    return model
