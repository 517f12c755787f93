"""From a formula such as "arm * trial", or from columns of groups and covariates, to a design."""

import ast
import re
import warnings
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.bayesian.general.design import Design, Term, Variable
from boundedmind.syllogisms.bayesian.people.inputs import numbers_or_labels
from boundedmind.syllogisms.study import Study

# Where a study has no column of such a name, it is the number of each trial in its sitting.
TRIAL_NUMBERS = ("trial", "sequence")
# Beyond these a fit would take hours, and a column of ids or of items is the likely cause.
MAX_COLUMNS = 40
MAX_OWN_COLUMNS = 8
# A number that varies within people is split in two if their means hold this much of its variance.
SHARE_BETWEEN_PEOPLE = 0.05
# A value this many standard deviations from the mean gets a notice.
OUTLYING = 8
IN_BACKTICKS = r"`([^`]*)`"
EXAMPLE = 'Write the columns that may matter, as in "arm * trial" or "`working memory` + log(rt)".'


def design_of(
    study: Study,
    formula: str | None = None,
    by: Sequence[str] = (),
    covariates: Sequence[str] = (),
) -> tuple[Design, list[str]]:
    """The design of a study's trials, and notices on how it was understood.

    The columns of `by` are labels, crossed with each other, and each of the `covariates` is a term
    of its own. Their first level is the first to appear, and a formula's is the first when sorted.
    """
    notices: list[str] = []
    person, people = pd.factorize(study.column("person"))
    variables = {name: _in_order_of_appearance(name, _labels(study, name)) for name in by}
    terms = _with_parts([tuple(variables)])
    for name in covariates:
        variables.setdefault(name, _as_variable(name, _values(study, name, notices), sort=False))
        terms.append((name,))
    if formula is not None:
        terms += _formula_terms(study, formula, variables, notices)

    terms = _with_parts(terms)
    for variable in _means_of_people(list(variables.values()), person, notices):
        variables[variable.name] = variable
        terms.append((variable.name,))
    notices += _on_outliers(list(variables.values()))
    design = Design(pd.Index(people), person, variables, terms)
    _check_size(design)
    _check_rank(design)
    return design, list(dict.fromkeys(notices))


def _formula_terms(
    study: Study, text: str, variables: dict[str, Variable], notices: list[str]
) -> list[Term]:
    """The terms of a formula. The variables that they need are added to `variables`."""
    terms: list[Term] = []
    for term in _parsed(text):
        names = []
        for factor in term.factors:
            if factor.eval_method.value != "literal":
                variable = _evaluated(factor, study, notices)
                variables.setdefault(variable.name, variable)
                names.append(variable.name)
        terms.append(tuple(dict.fromkeys(names)))

    written = [set(term) for term in terms]
    added = [":".join(term) for term in _with_parts(terms) if set(term) not in written]
    if added:
        notices.append(f"An interaction needs its parts, so {listing(added, 'and')} joined it.")
    return terms


def _parsed(text: str) -> Any:
    # Only a formula needs this library, which takes a while to import.
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    if "|" in text:
        raise InputError(
            f'The formula "{text}" needs no part with "|": every person gets a level and slopes '
            f"of their own anyway. {EXAMPLE}"
        )
    left, tilde, right = text.rpartition("~")
    if left.strip():
        raise InputError(
            f'The formula "{text}" needs no left side: its terms move every parameter. Write '
            f'"{right.strip()}".'
        )
    try:
        return Formula(right)
    except (FormulaicError, SyntaxError) as error:
        cause = str(error).splitlines()[0].rstrip(".")
        raise InputError(f'The formula "{text}" cannot be read: {cause}. {EXAMPLE}') from error


def _evaluated(factor: Any, study: Study, notices: list[str]) -> Variable:
    """A formula's factor, which is a column's name or an expression such as log(rt)."""
    from formulaic import SimpleFormula, model_matrix
    from formulaic.parser.types import Term as FormulaTerm

    name = factor.expr
    if factor.eval_method.value == "lookup":
        return _as_variable(name, _values(study, name, notices), sort=True)

    alone = SimpleFormula([FormulaTerm([factor])])
    needed = _columns_in(name)
    table = pd.DataFrame({column: _values(study, column, notices) for column in needed})
    try:
        with warnings.catch_warnings(action="ignore"):
            matrix = model_matrix(alone, table, context={}, na_action="ignore")
    except Exception as error:
        cause = str(error.__cause__ or error).splitlines()[0].rstrip(".")
        raise InputError(f"{name} cannot be computed: {cause}. {EXAMPLE}") from error

    if contrasts := list(matrix.model_spec.factor_contrasts.values()):
        title = needed[0] if len(needed) == 1 and name.startswith(f"C({needed[0]}") else name
        return _from_indicators(title, matrix.to_numpy(float), contrasts[0])
    if matrix.shape[1] != 1:
        raise InputError(f'{name} makes several columns. Write each, as in "trial + I(trial**2)".')
    values = matrix.to_numpy(float).ravel()
    _check_finite(study, name, values)
    return Variable(name, values)


def _columns_in(expression: str) -> list[str]:
    """The names in an expression that are no functions. A name with spaces is `in backticks`.

    formulaic's own list of required variables misses those inside scale(...) and center(...).
    """
    from formulaic.transforms import TRANSFORMS

    quoted = re.findall(IN_BACKTICKS, expression)
    nodes = list(ast.walk(ast.parse(re.sub(IN_BACKTICKS, "(0)", expression))))
    called = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = [node.id for node in nodes if isinstance(node, ast.Name) and node not in called]
    return sorted({*quoted, *(name for name in names if name not in TRANSFORMS)})


def _from_indicators(name: str, indicators: np.ndarray, state: Any) -> Variable:
    """What C(...) made of a column: one indicator for each level, of which one may be the base."""
    levels = [f"{level:g}" if isinstance(level, float) else str(level) for level in state.levels]
    if not indicators.any(axis=1).all() or not indicators.any(axis=0).all():
        raise InputError(
            f'The levels of "{name}" must be just those in the data, and not '
            f"{listing(levels, 'and')}."
        )
    labels = pd.Series(np.array(levels, dtype=object)[indicators.argmax(axis=1)])
    base = getattr(state.contrasts, "base", None)
    if base in state.levels:
        levels.insert(0, levels.pop(list(state.levels).index(base)))
    return Variable(name, pd.Index(levels).get_indexer(labels), tuple(levels))


def _check_finite(study: Study, name: str, values: np.ndarray) -> None:
    is_bad = ~np.isfinite(values)
    if is_bad.any():
        person = study.column("person").iloc[is_bad.argmax()]
        raise InputError(
            f"{name} is no number in {is_bad.sum():,} trials, the first of them by person "
            f"{person}. Leave them out with --where, or change the formula."
        )


def _labels(study: Study, name: str) -> pd.Series:
    """A column as text, with an empty text where it has no value."""
    return study.column(name).astype(object).fillna("").astype(str)


def _values(study: Study, name: str, notices: list[str]) -> pd.Series:
    """A column as numbers or as labels. Every trial needs a value."""
    people = study.column("person")
    try:
        texts = _labels(study, name)
    except InputError:
        if name not in TRIAL_NUMBERS:
            raise
        notices.append(f'"{name}" numbers the answers of each sitting, in the order as read.')
        return people.groupby([people, study.column("sitting")]).cumcount() + 1.0
    is_empty = texts == ""
    if is_empty.any():
        raise InputError(
            f'Person {people[is_empty.idxmax()]} has no value of "{name}" ({is_empty.sum():,} '
            f'trials have none). Fill them in, or leave them out with --where "{name}!=".'
        )
    return numbers_or_labels(texts, name, people)


def _as_variable(name: str, values: pd.Series, sort: bool) -> Variable:
    if pd.api.types.is_numeric_dtype(values):
        return Variable(name, values.to_numpy(float))
    positions, levels = pd.factorize(values, sort=sort)
    return Variable(name, positions, tuple(levels))


def _in_order_of_appearance(name: str, labels: pd.Series) -> Variable:
    return _as_variable(name, labels, sort=False)


def _with_parts(terms: Sequence[Term]) -> list[Term]:
    """Each term once, with all its parts, the shortest first."""
    distinct: dict[frozenset[str], Term] = {}
    for term in terms:
        for size in range(1, len(term) + 1):
            for part in combinations(term, size):
                distinct.setdefault(frozenset(part), part)
    return sorted(distinct.values(), key=len)


def _means_of_people(
    variables: list[Variable], person: np.ndarray, notices: list[str]
) -> list[Variable]:
    """Each person's mean of a number that varies both within people and between them.

    Slow people may differ from quick ones otherwise than a slow answer differs from a quick one.
    With the mean beside it, the number's own effect is the one within people (Mundlak, 1978).
    """
    means = []
    for variable in variables:
        if variable.levels or len(np.unique(variable.values)) <= 2:
            continue
        own_mean = pd.Series(variable.values).groupby(person).transform("mean").to_numpy()
        share = own_mean.var() / variable.values.var()
        if share > SHARE_BETWEEN_PEOPLE and not np.isclose(share, 1):
            means.append(Variable(f"mean {variable.name}", own_mean))
            notices.append(
                f'People differ in their mean {variable.name}, so "{variable.name}" is the effect '
                f'within a person, and "mean {variable.name}" is what their mean adds to it.'
            )
    return means


def _on_outliers(variables: list[Variable]) -> list[str]:
    """A few values far from the rest decide a slope, and slow the sampler down."""
    notices = []
    for variable in variables:
        values = variable.values
        if variable.levels or len(np.unique(values)) <= 2:
            continue
        furthest = values[abs(values - values.mean()).argmax()]
        distance = abs(furthest - values.mean()) / values.std()
        if distance > OUTLYING:
            notices.append(
                f'"{variable.name}" reaches {furthest:g}, which is {distance:.0f} standard '
                "deviations from its mean, so a few trials may decide its effect. For response "
                "times, log(...) suits better and is quicker to fit."
            )
    return notices


def _check_size(design: Design) -> None:
    for columns, most, what in [
        (design.columns, MAX_COLUMNS, "effects"),
        (design.own_columns, MAX_OWN_COLUMNS, "effects that vary within people"),
    ]:
        if len(columns) - 1 > most:
            largest = max(design.variables.values(), key=lambda variable: len(variable.levels))
            raise InputError(
                f"The design has {len(columns) - 1} {what}, and at most {most} can be fitted. "
                f'Use fewer terms, or fewer labels in "{largest.name}".'
            )


def _check_rank(design: Design) -> None:
    """Refuse the first column that the earlier ones determine."""
    with np.errstate(invalid="ignore", divide="ignore"):
        matrix = np.nan_to_num(design.matrix(design.units, design.columns))
    for position, column in enumerate(design.columns):
        if np.linalg.matrix_rank(matrix[:, : position + 1]) <= position:
            raise InputError(
                f'The data cannot tell "{":".join(code.variable for code in column)}" from the '
                "terms before it: it repeats them, or some combination of labels has no trials. "
                'Leave a column out, or fit columns without crossing them, as --formula "a + b".'
            )
