"""Versions of common functions that can be recorded, such as `math.exp` and `np.zeros`.

The originals insist on plain numbers. While a theory is recorded, the names that its file has for
them point here. On plain numbers each gives what the original does.
"""

import builtins
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce
from types import ModuleType
from typing import Any

import numpy as np
from scipy import special

from boundedmind.syllogisms.theories.recording import Recorded, cell_by_cell, holds_stand_ins
from boundedmind.syllogisms.theories.returns import plain_function

LIBRARIES = ("math", "numpy", "scipy", "scipy.special")
# What a file has without importing it.
BUILT_IN = ("max", "min", "float")


@contextmanager
def in_place_of_originals(function: Callable[..., Any]) -> Iterator[None]:
    """Within the block, the global names of the function's file point to the versions here."""
    names = getattr(plain_function(function), "__globals__", {})
    before = dict(names)
    visible = {name: getattr(builtins, name) for name in BUILT_IN} | before
    changed = {name: _recordable(value) for name, value in visible.items()}
    changed = {name: value for name, value in changed.items() if value is not visible[name]}
    names.update(changed)
    try:
        yield
    finally:
        for name in changed:
            del names[name]
        names.update({name: before[name] for name in changed if name in before})


class _Library:
    """A module whose functions are replaced by those that can be recorded."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _recordable(getattr(self._module, name))


class _Function:
    """A function that gives way to its `replacement` when it is handed stand-ins."""

    def __init__(self, original: Any, replacement: Callable[..., Any]) -> None:
        self._original = original
        self._replacement = replacement
        # NumPy looks here when `float` is given as a dtype.
        self.dtype = np.dtype(float)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        chosen = self._replacement if holds_stand_ins(arguments) else self._original
        return chosen(*arguments, **options)

    def __instancecheck__(self, value: Any) -> bool:
        return isinstance(value, self._original | Recorded)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


def _recordable(value: Any) -> Any:
    """What stands for a value while a theory is recorded. Most values stand for themselves."""
    if isinstance(value, ModuleType) and value.__name__ in LIBRARIES:
        return _Library(value)
    if isinstance(value, np.ufunc) and value.signature is None:
        return _Function(value, partial(cell_by_cell, value))
    if value is math.fsum:
        return sum
    if any(value is maker for maker in ARRAY_MAKERS):
        return partial(_with_room_for_stand_ins, value)
    for original, replacement in REPLACEMENTS.items():
        if value is original:
            return _Function(original, replacement)
    return value


def _with_room_for_stand_ins(maker: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """An array of floats cannot hold a stand-in that is put into it later."""
    array = maker(*arguments, **options)
    return array.astype(object) if array.dtype == float else array


def _array(cells: Any, dtype: Any = None) -> np.ndarray:
    return np.array(cells, dtype=object)


def _extreme(ufunc: np.ufunc, builtin: Callable[..., Any], *values: Any, **options: Any) -> Any:
    """The built-in `max` or `min`, of several values or of one list."""
    if options:
        return builtin(*values, **options)
    return reduce(ufunc, values if len(values) > 1 else values[0])


def _where(condition: Any, if_true: Any, if_false: Any) -> Any:
    def choose(is_true: Any, first: Any, second: Any) -> Any:
        if isinstance(is_true, Recorded):
            return is_true * first + (1 - is_true) * second
        return first if is_true else second

    return np.frompyfunc(choose, 3, 1)(_array(condition), _array(if_true), _array(if_false))


def _clip(values: Any, low: Any, high: Any) -> Any:
    if low is not None:
        values = cell_by_cell(np.maximum, values, low)
    return values if high is None else cell_by_cell(np.minimum, values, high)


def _softmax(scores: Any, axis: int | None = None) -> np.ndarray:
    weights = _array(cell_by_cell(np.exp, _array(scores) - _largest(scores, axis)))
    return weights / weights.sum(axis=axis, keepdims=True)


def _log_sum_exp(scores: Any, axis: int | None = None) -> Any:
    largest = _largest(scores, axis)
    total = cell_by_cell(np.exp, _array(scores) - largest).sum(axis=axis, keepdims=True)
    return (largest + cell_by_cell(np.log, total)).squeeze(axis)[()]


def _largest(scores: Any, axis: int | None) -> np.ndarray:
    """What is subtracted from scores so that their exponentials cannot overflow."""
    cells = _array(scores)
    if axis is None:
        return _array(reduce(np.maximum, cells.flat)).reshape([1] * cells.ndim)
    return np.frompyfunc(np.maximum, 2, 1).reduce(cells, axis=axis, keepdims=True)


def _log(value: Any, base: Any = math.e) -> Any:
    return np.log(value) / np.log(base)


ARRAY_MAKERS = (np.zeros, np.ones, np.empty, np.full, np.zeros_like, np.ones_like, np.full_like)
REPLACEMENTS: dict[Any, Callable[..., Any]] = {
    builtins.float: lambda value: value,
    builtins.max: partial(_extreme, np.maximum, builtins.max),
    builtins.min: partial(_extreme, np.minimum, builtins.min),
    math.exp: np.exp,
    math.expm1: np.expm1,
    math.log: _log,
    math.log1p: np.log1p,
    math.log2: np.log2,
    math.log10: np.log10,
    math.sqrt: np.sqrt,
    math.pow: np.power,
    math.tanh: np.tanh,
    math.fabs: np.fabs,
    math.erf: special.erf,
    np.array: _array,
    np.asarray: _array,
    np.where: _where,
    np.clip: _clip,
    special.softmax: _softmax,
    special.logsumexp: _log_sum_exp,
}
