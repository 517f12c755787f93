"""What a formula may contain, and what each of its factors is worth in every trial.

formulaic parses a formula, but would run any Python in it. So the factors are computed here, from
the few things that are listed below, and anything else is refused by name.
"""

import ast
import operator
import re
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple, NoReturn

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing

# From a column's name to its numbers or its labels.
Columns = Callable[[str], pd.Series]

TRANSFORMS: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "center": lambda values: values - np.mean(values),
    "scale": lambda values: (values - np.mean(values)) / np.std(values, ddof=1),
}
# What may stand inside a transform, or inside I(...). The first two can compare labels as well.
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.BitAnd: np.logical_and,
    ast.BitOr: np.logical_or,
}
JOINERS = ("+", "*", ":", "(", ")")
EXAMPLE = 'Write the columns that may matter, as in "arm * trial" or "`working memory` + log(rt)".'
ADVICE = {
    "|": "Every person gets a level and slopes of their own anyway, so leave that part out.",
    "-": "The intercept always stays, so there is no - 1 and no 0. Write only the terms you want.",
    "**": "For a power, write I(trial**2). For interactions, write a * b.",
    "^": "For a power, write I(trial**2). For interactions, write a * b.",
    "/": "For a ratio, write I(a / b). For an interaction, write a * b.",
}


class Factor(NamedTuple):
    """A column's name, or an expression such as log(rt)."""

    text: str
    is_column: bool

    def computed(self, columns: Columns) -> pd.Series:
        """Numbers, text, or categories if C(...) gives labels an order. It has the term's name."""
        if self.is_column:
            return columns(self.text).rename(self.text)
        quoted = re.sub(r"`([^`]*)`", lambda name: f"Q({name[1]!r})", self.text)
        try:
            node = ast.parse(quoted, mode="eval").body
        except SyntaxError as error:
            raise InputError(f"{self.text} cannot be read: {error.msg}. {EXAMPLE}") from error
        if isinstance(node, ast.Call) and _dotted(node.func) == "C":
            return _categories(node, columns)
        with np.errstate(all="ignore"):
            return _column_of(node, columns).rename(self.text)


def parse(text: str) -> list[list[Factor]]:
    """The factors of each term. The intercept is no term."""
    # Only a formula needs this library, which takes a while to import.
    from formulaic import Formula
    from formulaic.errors import FormulaicError
    from formulaic.parser import DefaultFormulaParser

    try:
        _check_tokens(text, list(DefaultFormulaParser(include_intercept=False).get_tokens(text)))
        terms: Any = Formula(text)
    except (FormulaicError, SyntaxError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f'The formula "{text}" cannot be read: {cause}. {EXAMPLE}') from error
    return [
        [Factor(factor.expr, factor.eval_method.value == "lookup") for factor in factors]
        for term in terms
        if (factors := [part for part in term.factors if part.eval_method.value != "literal"])
    ]


def _check_tokens(text: str, tokens: list[Any]) -> None:
    for position, token in enumerate(tokens):
        if token.kind.value in ("name", "python") or token.token in (*JOINERS, "1"):
            continue
        if token.token != "~":
            advice = ADVICE.get(token.token.lstrip("+"), f"Join terms with +, * or :. {EXAMPLE}")
            raise InputError(f'The formula "{text}" cannot have "{token.token}". {advice}')
        if position > 0:
            raise InputError(
                f'The formula "{text}" needs no left side: its terms move every parameter. Write '
                f'"{text[token.source_end + 1 :].strip()}".'
            )


def _column_of(node: ast.expr, columns: Columns) -> pd.Series:
    values = _value(node, columns)
    if not isinstance(values, pd.Series):
        raise InputError(f"{ast.unparse(node)} names no column. {EXAMPLE}")
    return values


def _value(node: ast.expr, columns: Columns) -> Any:
    """A column, a number or a label."""
    if name := _column_named(node):
        return columns(name)
    match node:
        case ast.Constant(value=str(label)):
            return label
        case ast.Constant(value=int(number) | float(number)):
            return np.float64(number)
        case ast.UnaryOp(op=sign, operand=operand):
            return _operation(node, sign, [operand], columns)
        case ast.BinOp(left=left, op=sign, right=right):
            return _operation(node, sign, [left, right], columns)
        case ast.Compare(left=left, ops=signs, comparators=rights):
            sides = zip(signs, [left, *rights], rights)
            truths = [_operation(node, sign, pair, columns) for sign, *pair in sides]
            return reduce(operator.mul, truths)
        case ast.Call(func=function, args=[argument], keywords=[]):
            called = _dotted(function).removeprefix("np.")
            if called == "I":
                return _value(argument, columns)
            if called in TRANSFORMS:
                return TRANSFORMS[called](_numbers(node, _value(argument, columns)))
    _refuse(node)


def _operation(node: ast.expr, sign: ast.AST, operands: list[Any], columns: Columns) -> Any:
    if type(sign) not in OPERATORS:
        _refuse(node)
    values = [_value(operand, columns) for operand in operands]
    compares_labels = isinstance(sign, ast.Eq | ast.NotEq) and not any(map(_is_numeric, values))
    if not compares_labels:
        values = [_numbers(node, value) for value in values]
    return 1.0 * OPERATORS[type(sign)](*values)


def _is_numeric(value: Any) -> bool:
    return not isinstance(value, str) and pd.api.types.is_numeric_dtype(value)


def _numbers(node: ast.expr, value: Any) -> Any:
    if not _is_numeric(value):
        raise InputError(f"{ast.unparse(node)} cannot be computed: it takes labels for numbers.")
    return value


def _categories(call: ast.Call, columns: Columns) -> pd.Series:
    """C(column), whose first level may be set by levels=[...] or by contr.treatment(...)."""
    if not call.args:
        _refuse(call)
    argument, *options = call.args
    name = _column_named(argument) or ast.unparse(call)
    values = _column_of(argument, columns)
    levels = found = [_label(value) for value in sorted(values.unique())]
    firsts = []
    for option in [*options, *call.keywords]:
        match option:
            case ast.keyword(arg="levels", value=ast.List(elts=given) | ast.Tuple(elts=given)):
                levels = [_label(_value(level, columns)) for level in given]
            case ast.keyword(arg="contrasts", value=coding) | (ast.expr() as coding):
                firsts = [_label(_value(base, columns)) for base in _treatment_base(coding)]
            case _:
                _refuse(option)
    levels = list(dict.fromkeys([*firsts, *levels]))
    if set(levels) != set(found):
        raise InputError(
            f'The levels of "{name}" must be just those in the data, and not '
            f"{listing(levels, 'and')}."
        )
    return values.map(_label).astype(pd.CategoricalDtype(levels)).rename(name)


def _treatment_base(coding: ast.expr) -> list[ast.expr]:
    """The level that contr.treatment(...) names, if it names one."""
    call = coding if isinstance(coding, ast.Call) else ast.Call(coding, [], [])
    if _dotted(call.func) not in ("contr.treatment", "Treatment"):
        raise InputError(
            f"A formula cannot have {ast.unparse(coding)}: every label is set against its first "
            "level, and effects are averaged over the other columns. To choose that level, write "
            "C(arm, levels=['control', 'treated'])."
        )
    return [*call.args, *(keyword.value for keyword in call.keywords)][:1]


def _label(value: Any) -> str:
    return f"{value:.12g}" if isinstance(value, int | float | np.number) else str(value)


def _column_named(node: ast.expr) -> str:
    """The column that a node names, as rt, key.rt or Q("reaction time"), or else nothing."""
    match node:
        case ast.Call(func=ast.Name(id="Q"), args=[ast.Constant(value=str(name))], keywords=[]):
            return name
    return _dotted(node)


def _dotted(node: ast.expr) -> str:
    """A name, which may have dots in it, or nothing if the node is anything else."""
    if isinstance(node, ast.Attribute) and (start := _dotted(node.value)):
        return f"{start}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _refuse(node: ast.AST) -> NoReturn:
    allowed = [f"{name}(x)" for name in (*TRANSFORMS, "C")]
    raise InputError(
        f"A formula cannot have {ast.unparse(node)}. It takes columns, "
        f'{listing(allowed, "and", most=len(allowed))}, and arithmetic, as in "I(trial**2)".'
    )
