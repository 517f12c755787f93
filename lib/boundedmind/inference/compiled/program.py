"""Arithmetic as a list of steps, which can be run on whole arrays, saved, and differentiated."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, ndtr


class Operation(IntEnum):
    """What a step does. Saved fits hold these names, so none may change."""

    INPUT = 0
    CONSTANT = 1
    ADD = 2
    SUBTRACT = 3
    MULTIPLY = 4
    DIVIDE = 5
    POWER = 6
    MAXIMUM = 7
    GREATER = 8
    EXP = 9
    LOG = 10
    NORMAL = 11
    LOGISTIC = 12


BINARY: dict[Operation, Any] = {
    Operation.ADD: np.add,
    Operation.SUBTRACT: np.subtract,
    Operation.MULTIPLY: np.multiply,
    Operation.DIVIDE: np.divide,
    Operation.POWER: np.power,
    Operation.MAXIMUM: np.maximum,
    Operation.GREATER: lambda left, right: 1.0 * np.greater(left, right),
}
UNARY: dict[Operation, Any] = {
    Operation.EXP: np.exp,
    Operation.LOG: np.log,
    Operation.NORMAL: ndtr,
    Operation.LOGISTIC: expit,
}


class Step(NamedTuple):
    """An operation on the results of the earlier steps `left` and `right`.

    `number` is the value of a constant, or the position of an input.
    """

    operation: Operation
    left: int = 0
    right: int = 0
    number: float = 0.0

    @property
    def operands(self) -> tuple[int, ...]:
        """The earlier steps that this one uses."""
        if self.operation in BINARY:
            return self.left, self.right
        return (self.left,) if self.operation in UNARY else ()


@dataclass(frozen=True, eq=False)
class Program:
    """Steps in order, and `outputs`: an array of any shape that says which step gives each."""

    steps: tuple[Step, ...]
    outputs: np.ndarray

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """The outputs for inputs along the last axis. Any leading axes are kept."""
        distinct, positions = np.unique(self.outputs, return_inverse=True)
        results = self.results(list(np.moveaxis(inputs, -1, 0)))
        values = np.empty((*inputs.shape[:-1], len(distinct)))
        for column, step in enumerate(distinct):
            values[..., column] = results[step]
        return values[..., positions.reshape(self.outputs.shape)]

    def results(self, inputs: Sequence[Any]) -> list[Any]:
        """What every step gives. Inputs are numbers, arrays, or stand-ins that are recorded."""
        results: list[Any] = []
        with np.errstate(all="ignore"):
            for operation, left, right, number in self.steps:
                if operation == Operation.INPUT:
                    results.append(inputs[int(number)])
                elif operation == Operation.CONSTANT:
                    results.append(number)
                elif operation in UNARY:
                    results.append(UNARY[operation](results[left]))
                else:
                    results.append(BINARY[operation](results[left], results[right]))
        return results

    def steps_behind(self, outputs: np.ndarray) -> list[int]:
        """In order, the steps that are needed to compute some others."""
        needed: set[int] = set()
        waiting = np.ravel(outputs).tolist()
        while waiting:
            step = waiting.pop()
            if step not in needed:
                needed.add(step)
                waiting.extend(self.steps[step].operands)
        return sorted(needed)

    def only(self, outputs: np.ndarray) -> "Program":
        """The shortest program that computes these steps."""
        kept = self.steps_behind(outputs)
        places = np.zeros(len(self.steps), int)
        places[kept] = np.arange(len(kept))
        steps = [self.steps[step] for step in kept]
        moved = [
            step._replace(left=int(places[step.left]), right=int(places[step.right]))
            for step in steps
        ]
        return Program(tuple(moved), places[outputs])

    def to_dict(self) -> dict[str, Any]:
        """The program as plain values, ready for JSON."""
        steps = [[operation.name, *rest] for operation, *rest in self.steps]  # type: ignore
        return {"steps": steps, "outputs": self.outputs.tolist()}

    @classmethod
    def from_dict(cls, saved: dict[str, Any]) -> "Program":
        """The program that `to_dict` wrote."""
        steps = [Step(Operation[name], *rest) for name, *rest in saved["steps"]]
        return cls(tuple(steps), np.array(saved["outputs"]))
