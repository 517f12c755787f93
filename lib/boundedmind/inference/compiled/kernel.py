"""The log likelihood of any theory's program and its gradient, compiled once for all theories.

The program is run forwards for up to `LANES` units side by side. It is then run backwards, and
each step passes the derivative of the log likelihood on to its operands by the chain rule.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from boundedmind.inference.compiled.compiler import compiler
from boundedmind.inference.compiled.program import Operation

LANES = 64
ROOT_OF_TWO = math.sqrt(2)
ROOT_OF_TWO_PI = math.sqrt(2 * math.pi)
# Φ would take most of a fit's time. Looked up near these knots, it is right to nine digits.
LAST_KNOT = 8
KNOTS_PER_UNIT = 128
KNOTS = np.linspace(-LAST_KNOT, LAST_KNOT, 2 * LAST_KNOT * KNOTS_PER_UNIT + 1)
CDF_AT_KNOTS = ndtr(KNOTS)
DENSITY_AT_KNOTS = np.exp(-(KNOTS**2) / 2) / ROOT_OF_TWO_PI

# Releasing the GIL lets chains run side by side. Dividing by 0 gives infinity, as in NumPy.
compiled = compiler(nogil=True, error_model="numpy", fastmath={"arcp", "contract"})


class Work(NamedTuple):
    """A program's steps, field by field, and the batches in which it is run.

    Batch b runs `steps[step_starts[b]:step_starts[b + 1]]`, and has its units and its terms in the
    same way. A term is `term_times` the log of what a step gives in one lane.
    """

    operation: np.ndarray
    left: np.ndarray
    right: np.ndarray
    number: np.ndarray
    steps: np.ndarray
    step_starts: np.ndarray
    units: np.ndarray
    unit_starts: np.ndarray
    term_step: np.ndarray
    term_lane: np.ndarray
    term_times: np.ndarray
    term_starts: np.ndarray


@compiled
def normal_cdf(x: float) -> float:
    """Φ(x), by Taylor's series from the nearest knot."""
    if not abs(x) < LAST_KNOT:
        return math.erfc(-x / ROOT_OF_TWO) / 2
    knot = int((x + LAST_KNOT) * KNOTS_PER_UNIT + 0.5)
    z = KNOTS[knot]
    d = x - z
    series = 1 - d * (z / 2 - d * ((z * z - 1) / 6 - d * z * (z * z - 3) / 24))
    return CDF_AT_KNOTS[knot] + DENSITY_AT_KNOTS[knot] * d * series


@compiled
def normal_density(x: float) -> float:
    """The derivative of `normal_cdf`."""
    if not abs(x) < LAST_KNOT:
        return math.exp(-x * x / 2) / ROOT_OF_TWO_PI
    knot = int((x + LAST_KNOT) * KNOTS_PER_UNIT + 0.5)
    z = KNOTS[knot]
    d = x - z
    return DENSITY_AT_KNOTS[knot] * (1 - d * (z - d * (z * z - 1 - d * z * (z * z - 3) / 3) / 2))


@compiled
def add_log_likelihood(
    work: Work,
    within: np.ndarray,
    owner: np.ndarray,
    own: np.ndarray,
    logs: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Add each person's log likelihood to `logs`, and its derivatives by `own` to `gradient`.

    `own` holds each person's coefficients, own columns × parameters, in one row. `within` is units
    × own columns, and `owner` has each unit's person.
    """
    values = np.empty((len(work.operation), LANES))
    slopes = np.empty((len(work.operation), LANES))
    for batch in range(len(work.step_starts) - 1):
        steps = work.steps[work.step_starts[batch] : work.step_starts[batch + 1]]
        units = work.units[work.unit_starts[batch] : work.unit_starts[batch + 1]]
        _forwards(work, steps, units, within, owner, own, values, slopes)
        for term in range(work.term_starts[batch], work.term_starts[batch + 1]):
            step = work.term_step[term]
            lane = work.term_lane[term]
            times = work.term_times[term]
            logs[owner[units[lane]]] += times * math.log(values[step, lane])
            slopes[step, lane] += times / values[step, lane]
        _backwards(work, steps, units, within, owner, gradient, values, slopes)


@compiled
def _forwards(
    work: Work,
    steps: np.ndarray,
    units: np.ndarray,
    within: np.ndarray,
    owner: np.ndarray,
    own: np.ndarray,
    values: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Fill in what each step gives, and clear its slope."""
    lanes = len(units)
    size = own.shape[1] // within.shape[1]
    for step in steps:
        operation = work.operation[step]
        result = values[step]
        left = values[work.left[step]]
        right = values[work.right[step]]
        for i in range(lanes):
            slopes[step, i] = 0

        if operation == Operation.INPUT:
            parameter = int(work.number[step])
            for i in range(lanes):
                person = owner[units[i]]
                score = 0.0
                for column in range(within.shape[1]):
                    score += within[units[i], column] * own[person, column * size + parameter]
                result[i] = score
        elif operation == Operation.CONSTANT:
            for i in range(lanes):
                result[i] = work.number[step]
        elif operation == Operation.ADD:
            for i in range(lanes):
                result[i] = left[i] + right[i]
        elif operation == Operation.SUBTRACT:
            for i in range(lanes):
                result[i] = left[i] - right[i]
        elif operation == Operation.MULTIPLY:
            for i in range(lanes):
                result[i] = left[i] * right[i]
        elif operation == Operation.DIVIDE:
            for i in range(lanes):
                result[i] = left[i] / right[i]
        elif operation == Operation.POWER:
            for i in range(lanes):
                result[i] = left[i] ** right[i]
        elif operation == Operation.MAXIMUM:
            for i in range(lanes):
                result[i] = left[i] if left[i] > right[i] else right[i]
        elif operation == Operation.GREATER:
            for i in range(lanes):
                result[i] = 1.0 if left[i] > right[i] else 0.0
        elif operation == Operation.EXP:
            for i in range(lanes):
                result[i] = math.exp(left[i])
        elif operation == Operation.LOG:
            for i in range(lanes):
                result[i] = math.log(left[i])
        elif operation == Operation.NORMAL:
            for i in range(lanes):
                result[i] = normal_cdf(left[i])
        elif operation == Operation.LOGISTIC:
            for i in range(lanes):
                result[i] = 1 / (1 + math.exp(-left[i]))


@compiled
def _backwards(
    work: Work,
    steps: np.ndarray,
    units: np.ndarray,
    within: np.ndarray,
    owner: np.ndarray,
    gradient: np.ndarray,
    values: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Pass each step's slope on to its operands, and an input's to the person's coefficients."""
    lanes = len(units)
    size = gradient.shape[1] // within.shape[1]
    for position in range(len(steps) - 1, -1, -1):
        step = steps[position]
        operation = work.operation[step]
        result = values[step]
        left = values[work.left[step]]
        right = values[work.right[step]]
        slope = slopes[step]
        by_left = slopes[work.left[step]]
        by_right = slopes[work.right[step]]

        if operation == Operation.INPUT:
            parameter = int(work.number[step])
            for i in range(lanes):
                person = owner[units[i]]
                for column in range(within.shape[1]):
                    by_coefficient = slope[i] * within[units[i], column]
                    gradient[person, column * size + parameter] += by_coefficient
        elif operation == Operation.ADD:
            for i in range(lanes):
                by_left[i] += slope[i]
                by_right[i] += slope[i]
        elif operation == Operation.SUBTRACT:
            for i in range(lanes):
                by_left[i] += slope[i]
                by_right[i] -= slope[i]
        elif operation == Operation.MULTIPLY:
            for i in range(lanes):
                by_left[i] += slope[i] * right[i]
                by_right[i] += slope[i] * left[i]
        elif operation == Operation.DIVIDE:
            for i in range(lanes):
                by_left[i] += slope[i] / right[i]
                by_right[i] -= slope[i] * result[i] / right[i]
        elif operation == Operation.POWER:
            for i in range(lanes):
                if left[i] != 0:
                    by_left[i] += slope[i] * right[i] * result[i] / left[i]
                    by_right[i] += slope[i] * result[i] * math.log(abs(left[i]))
        elif operation == Operation.MAXIMUM:
            for i in range(lanes):
                if left[i] > right[i]:
                    by_left[i] += slope[i]
                else:
                    by_right[i] += slope[i]
        elif operation == Operation.EXP:
            for i in range(lanes):
                by_left[i] += slope[i] * result[i]
        elif operation == Operation.LOG:
            for i in range(lanes):
                by_left[i] += slope[i] / left[i]
        elif operation == Operation.NORMAL:
            for i in range(lanes):
                by_left[i] += slope[i] * normal_density(left[i])
        elif operation == Operation.LOGISTIC:
            for i in range(lanes):
                by_left[i] += slope[i] * result[i] * (1 - result[i])
