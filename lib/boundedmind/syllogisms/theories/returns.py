"""Calling a theory's function, and saying what was expected when it gives something else."""

import traceback
from collections.abc import Callable, Mapping
from functools import partial
from inspect import unwrap
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS, CONCLUSIONS, SYLLOGISMS, Syllogism

Function = Callable[[Syllogism, Mapping[str, Any]], Any]

# Probabilities may miss 0, or a sum of 1, by this much.
TOLERANCE = 1e-6
EXPECTED = (
    "Return each answer's probability: as a dict with keys among A, I, E, O and NVC, or among Aac, "
    "Iac, Eac, Oac, Aca, Ica, Eca, Oca and NVC, or as a list of 5 or 9 numbers in that order."
)


def answers_of(function: Function, name: str, p: Mapping[str, float]) -> tuple[str, ...]:
    """The nine answers if the function ever gives a conclusion a direction, otherwise the five."""
    for syllogism in SYLLOGISMS:
        given = _by_answer(_called(function, name, syllogism, p), name, syllogism)
        if any(answer in CONCLUSIONS for answer in given):
            return ANSWERS[9]
    return ANSWERS[5]


def row(returned: Any, name: str, syllogism: Syllogism, answers: tuple[str, ...]) -> list[Any]:
    """What a function returned, as one value for each answer in order."""
    given = _by_answer(returned, name, syllogism)
    unknown = [f'"{answer}"' for answer in given if answer not in answers]
    if unknown:
        raise InputError(
            f"For {syllogism}, {name} returns {listing(unknown, 'and')}, where its answers are "
            f"{listing(answers, 'and')}. {EXPECTED}"
        )
    values = [given.get(answer, 0.0) for answer in answers]
    return [value[()] if isinstance(value, np.ndarray) else value for value in values]


def checked_table(
    function: Function, name: str, answers: tuple[str, ...], p: Mapping[str, float]
) -> np.ndarray:
    """Syllogisms × answers: the function's probabilities, once they are seen to be such."""
    table = np.empty((len(SYLLOGISMS), len(answers)))
    for position, syllogism in enumerate(SYLLOGISMS):
        values = row(_called(function, name, syllogism, p), name, syllogism, answers)
        for answer, value in zip(answers, values):
            if not isinstance(value, int | float | np.integer | np.floating | np.bool_):
                raise InputError(
                    f"For {syllogism}, {name} gives {answer} {_described(value)}, not a number. "
                    + EXPECTED
                )
        table[position] = values
    _check_probabilities(table, name, answers, p)
    return table.clip(0, 1)


def plain_function(function: Any) -> Any:
    """The function behind a partial, a decorator, or an object that can be called."""
    while isinstance(function, partial):
        function = function.func
    function = unwrap(function)
    return function if hasattr(function, "__code__") else function.__call__


def place_of(frames: traceback.StackSummary, function: Function) -> str:
    """The last of some calls that lies in the function's own file, as "mine.py, line 12"."""
    file = getattr(getattr(plain_function(function), "__code__", None), "co_filename", None)
    own = [frame for frame in frames if frame.filename == file]
    if not own:
        return ""
    return f" ({Path(own[-1].filename).name}, line {own[-1].lineno})"


def _called(function: Function, name: str, syllogism: Syllogism, p: Mapping[str, float]) -> Any:
    try:
        with np.errstate(all="ignore"):
            return function(syllogism, dict(p))
    except Exception as error:
        place = place_of(traceback.extract_tb(error.__traceback__), function)
        raise InputError(
            f"{name} fails on {syllogism}{place} with {type(error).__name__}: {error}. It is "
            f"called as {name}(syllogism, p), where p is a dict with {listing(p, 'and')}."
        ) from error


def _by_answer(returned: Any, name: str, syllogism: Syllogism) -> Mapping[Any, Any]:
    if isinstance(returned, Mapping):
        return returned
    if isinstance(returned, pd.Series) and not isinstance(returned.index, pd.RangeIndex):
        return dict(returned.items())
    is_row = isinstance(returned, list | tuple | pd.Series) or getattr(returned, "ndim", 0) == 1
    if is_row and len(returned) in ANSWER_COUNTS:
        return dict(zip(ANSWERS[len(returned)], returned))
    raise InputError(f"For {syllogism}, {name} returns {_described(returned)}. {EXPECTED}")


def _described(value: Any) -> str:
    if value is None:
        return "nothing"
    if np.ndim(getattr(value, "shape", 0)) and value.shape:
        return f"an array of shape {value.shape}"
    if isinstance(value, list | tuple | set):
        return f"a {type(value).__name__} of length {len(value)}"
    return f"the value {value!s:.40}"


def _check_probabilities(
    table: np.ndarray, name: str, answers: tuple[str, ...], p: Mapping[str, float]
) -> None:
    values = ", ".join(f"{parameter} = {value:.3g}" for parameter, value in p.items())
    # The test is negated so that a NaN fails it too.
    is_wrong = ~(table >= -TOLERANCE) | np.isinf(table)
    if is_wrong.any():
        syllogism, answer = np.argwhere(is_wrong)[0]
        raise InputError(
            f"With {values}, {name} gives {answers[answer]} in {SYLLOGISMS[syllogism]} a "
            f"probability of {table[syllogism, answer]:.3g}. It must give probabilities from 0 to "
            "1 for all values within the ranges. Narrow a range, or let each parameter take a "
            "share of what the others leave."
        )
    totals = table.sum(axis=1)
    worst = abs(totals - 1).argmax()
    if abs(totals[worst] - 1) > TOLERANCE:
        raise InputError(
            f"With {values}, the probabilities that {name} gives for {SYLLOGISMS[worst]} sum to "
            f"{totals[worst]:.7g}. They must sum to 1: divide each by their sum, or give NVC the "
            "rest."
        )
