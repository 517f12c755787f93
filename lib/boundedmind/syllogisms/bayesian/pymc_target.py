"""A log density with its own gradient as a PyMC model, for machines that have no nutpie."""

from typing import Any

import numpy as np

from boundedmind.syllogisms.bayesian.mcmc import quietly_import
from boundedmind.syllogisms.bayesian.nuts import Target

pm = quietly_import("pymc")
pt = quietly_import("pytensor.tensor")
graph = quietly_import("pytensor.graph")


class _LogDensity(graph.Op):  # type: ignore[name-defined]
    """One call gives the log density and its gradient, as two outputs."""

    def __init__(self, target: Target) -> None:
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


def model_of(target: Target) -> Any:
    """A model with one variable, "position"."""
    with pm.Model() as model:
        position = pm.Flat("position", shape=target.size)
        log_density, _ = _LogDensity(target)(position)
        pm.Potential("log_density", log_density)
    return model
