"""Stand-ins for numbers, which write down the arithmetic that is done with them."""

import math
import operator
from collections.abc import Callable, Sequence, ValuesView
from functools import partial
from typing import Any, NoReturn

import numpy as np
from scipy import special

from boundedmind.inference.compiled.program import Operation, Program, Step

COMMUTATIVE = (Operation.ADD, Operation.MULTIPLY, Operation.MAXIMUM)
# An operation leaves its left operand as it is when the right one has this value.
NEUTRAL = {
    Operation.ADD: 0,
    Operation.SUBTRACT: 0,
    Operation.MULTIPLY: 1,
    Operation.DIVIDE: 1,
    Operation.POWER: 1,
}


class NotRecordable(TypeError):
    """Something was done with a parameter that no step of a program can do."""


class Decision(NotRecordable):
    """What a theory does next depends on a parameter's value, and a program has only one path."""


class Recorder:
    """A program being written. A step that is already there is used again, not repeated.

    So cells that are computed alike share one step, and answers in them are counted together.
    `obstacle` is the first thing that could not be recorded. It is kept here as well as raised,
    because a theory could catch the error and go another way.
    """

    def __init__(self) -> None:
        self.places: dict[Step, int] = {}
        self.obstacle: NotRecordable | None = None

    def inputs(self, size: int) -> list["Recorded"]:
        """A stand-in for each input. It has no value, so a program holds for all values."""
        return [self._note(Step(Operation.INPUT, number=position)) for position in range(size)]

    def refuse(self, obstacle: NotRecordable) -> NoReturn:
        """Stop at something that no step can do."""
        self.obstacle = self.obstacle or obstacle
        raise obstacle

    def program(self, outputs: Any) -> Program:
        """The program that computes an array of stand-ins and plain numbers."""
        cells = np.asarray(outputs, dtype=object)
        places = [self._operand(cell).place for cell in cells.flat]
        shaped = np.reshape(places, cells.shape)
        return Program(tuple(self.places), shaped).only(shaped)

    def unary(self, operation: Operation, operand: "Recorded") -> "Recorded":
        """Write down a function of one stand-in."""
        return self._note(Step(operation, operand.place))

    def binary(self, operation: Operation, left: Any, right: Any) -> Any:
        """Write down an operation, unless its result is plain, as when 0 is added."""
        if operation in COMMUTATIVE and not isinstance(left, Recorded):
            left, right = right, left
        if not isinstance(right, Recorded):
            if right == NEUTRAL.get(operation):
                return left
            if operation == Operation.MULTIPLY and right == 0:
                return 0.0
        first = self._operand(left)
        second = self._operand(right)
        if operation in COMMUTATIVE and first.place > second.place:
            first, second = second, first
        return self._note(Step(operation, first.place, second.place))

    def _operand(self, value: Any) -> "Recorded":
        if isinstance(value, Recorded):
            return value
        return self._note(Step(Operation.CONSTANT, number=float(value)))

    def _note(self, step: Step) -> "Recorded":
        return Recorded(self, self.places.setdefault(step, len(self.places)))


def _binary(operation: Operation, reflected: bool = False) -> Callable[["Recorded", Any], Any]:
    def method(self: "Recorded", other: Any) -> Any:
        if not isinstance(other, Recorded | int | float | np.number | np.bool_):
            return NotImplemented
        left, right = (other, self) if reflected else (self, other)
        return self.recorder.binary(operation, left, right)

    return method


def _unary(operation: Operation) -> Callable[["Recorded"], "Recorded"]:
    return lambda self: self.recorder.unary(operation, self)


def _refusal(kind: type[NotRecordable]) -> Callable[..., Any]:
    return lambda self, *_: self.recorder.refuse(kind())


class Recorded:
    """The result of one step. It behaves like a number, to Python and to NumPy."""

    def __init__(self, recorder: Recorder, place: int) -> None:
        self.recorder = recorder
        self.place = place

    __add__ = __radd__ = _binary(Operation.ADD)
    __mul__ = __rmul__ = _binary(Operation.MULTIPLY)
    __sub__ = _binary(Operation.SUBTRACT)
    __rsub__ = _binary(Operation.SUBTRACT, reflected=True)
    __truediv__ = _binary(Operation.DIVIDE)
    __rtruediv__ = _binary(Operation.DIVIDE, reflected=True)
    __pow__ = _binary(Operation.POWER)
    __rpow__ = _binary(Operation.POWER, reflected=True)
    __gt__ = _binary(Operation.GREATER)
    __lt__ = _binary(Operation.GREATER, reflected=True)
    maximum = _binary(Operation.MAXIMUM)
    # NumPy calls methods of these names on the cells of an array of objects.
    exp = _unary(Operation.EXP)
    log = _unary(Operation.LOG)
    normal = _unary(Operation.NORMAL)
    logistic = _unary(Operation.LOGISTIC)
    # Each of these would let a theory learn a parameter's value, and choose its path by it.
    __bool__ = __eq__ = __ne__ = __hash__ = _refusal(Decision)
    __int__ = __index__ = __round__ = __trunc__ = __floor__ = __ceil__ = _refusal(Decision)
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refusal(Decision)
    __float__ = __repr__ = __format__ = _refusal(NotRecordable)

    def __ge__(self, other: Any) -> Any:
        return 1 - (self < other)

    def __le__(self, other: Any) -> Any:
        return 1 - (self > other)

    def __neg__(self) -> Any:
        return 0 - self

    def __pos__(self) -> "Recorded":
        return self

    def __abs__(self) -> Any:
        return self.maximum(-self)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _applied(ufunc, method, inputs, options)


class Cells(np.ndarray):
    """An array that may hold stand-ins. A plain one would find its `max` by deciding."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return _applied(ufunc, method, inputs, options)


def as_cells(value: Any) -> Any:
    """An array of objects as `Cells`, and anything else as it is."""
    is_of_objects = isinstance(value, np.ndarray) and value.dtype == object
    return value.view(Cells) if is_of_objects else value


def _applied(ufunc: np.ufunc, method: str, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    """Any use of one of NumPy's functions, such as a call, a reduction, or a change in place."""
    (target,) = options.pop("out", [None])
    if method == "__call__" and ufunc.signature is None and not options:
        result = cell_by_cell(ufunc, *inputs)
    else:
        if ufunc in (np.maximum, np.minimum):
            ufunc = np.frompyfunc(partial(cell_by_cell, ufunc), 2, 1, identity=None)
        result = as_cells(getattr(ufunc, method)(*map(_as_objects, inputs), **options))
    if target is None:
        return result
    target[...] = result
    return target


def _as_objects(value: Any) -> np.ndarray:
    """An array that holds stand-ins as they are, and does not call their `__array_ufunc__`."""
    return np.asarray(value, dtype=object)


def holds_stand_ins(value: Any) -> bool:
    """Whether this is a stand-in, or a list or an array that may hold some."""
    if isinstance(value, list | tuple | ValuesView):
        return any(map(holds_stand_ins, value))
    return isinstance(value, Recorded) or getattr(value, "dtype", None) == np.dtype(object)


def cell_by_cell(ufunc: np.ufunc, *inputs: Any) -> Any:
    """One of NumPy's or SciPy's functions, on any mixture of stand-ins and numbers."""

    def on_one_cell(*cells: Any) -> Any:
        stand_ins = [cell for cell in cells if isinstance(cell, Recorded)]
        if not stand_ins:
            return ufunc(*cells)
        if ufunc not in EQUIVALENTS:
            stand_ins[0].recorder.refuse(Decision() if ufunc in STEPS else NotRecordable())
        # NumPy's own numbers would hand the operation straight back to NumPy.
        return EQUIVALENTS[ufunc](*(c if isinstance(c, Recorded) else float(c) for c in cells))

    result = np.frompyfunc(on_one_cell, len(inputs), 1)(*map(_as_objects, inputs))
    if isinstance(result, np.ndarray) and all(isinstance(cell, np.bool_) for cell in result.flat):
        result = result.astype(bool)  # so that it can index an array
    labelled = [value for value in inputs if hasattr(value, "index") and hasattr(value, "dtype")]
    return type(labelled[0])(result, labelled[0].index) if labelled else as_cells(result)


def _maximum(left: Any, right: Any) -> Any:
    return left.maximum(right) if isinstance(left, Recorded) else right.maximum(left)


def _log_add_exp(left: Any, right: Any) -> Any:
    return _maximum(left, right) + np.log(1 + np.exp(-abs(left - right)))


# These functions jump from one value to another.
STEPS = (np.equal, np.not_equal, np.floor, np.ceil, np.rint, np.trunc, np.sign, np.heaviside)
# Each function that can be recorded, in terms of a program's operations.
EQUIVALENTS: dict[np.ufunc, Callable[..., Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.divide: operator.truediv,
    np.power: operator.pow,
    np.float_power: operator.pow,
    np.negative: operator.neg,
    np.absolute: operator.abs,
    np.fabs: operator.abs,
    np.greater: operator.gt,
    np.greater_equal: operator.ge,
    np.less: operator.lt,
    np.less_equal: operator.le,
    np.maximum: _maximum,
    np.minimum: lambda left, right: -_maximum(-left, -right),
    np.square: lambda x: x * x,
    np.sqrt: lambda x: x**0.5,
    np.reciprocal: lambda x: 1 / x,
    np.exp: Recorded.exp,
    np.expm1: lambda x: x.exp() - 1,
    np.exp2: lambda x: 2**x,
    np.log: Recorded.log,
    np.log1p: lambda x: (1 + x).log(),
    np.log2: lambda x: x.log() / math.log(2),
    np.log10: lambda x: x.log() / math.log(10),
    np.logaddexp: _log_add_exp,
    np.tanh: lambda x: 2 * (2 * x).logistic() - 1,
    special.expit: Recorded.logistic,
    special.logit: lambda x: (x / (1 - x)).log(),
    special.ndtr: Recorded.normal,
    special.erf: lambda x: 2 * (math.sqrt(2) * x).normal() - 1,
}
