"""Refusing a column that reads like answers and is something else.

An answer key, and the conclusions that a verification task showed, are both written in the codes
of answers. Fitting either would give a confident result about nobody.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import NVC, Syllogism, undirected
from boundedmind.texts import as_numbers
from boundedmind.tools.readers.forms.answers import answer_columns
from boundedmind.tools.readers.forms.sample import Sample, follows_from, repeats
from boundedmind.tools.readers.forms.statements import SELECT_ALL
from boundedmind.tools.readers.headers import key
from boundedmind.tools.readers.sheets import Sheet, first_row, is_missing

# Nobody mistakes real people for a key once this many answers have all repeated earlier ones.
UNANIMOUS_REPEATS = 30

# Of three signs of a verification task, this many are enough.
ENOUGH_SIGNS = 2

# The following are as `key` writes them.
YES_OR_NO = {"yes", "y", "true", "valid", "accept", "accepted", "follows", "ja", "oui", "si"}
YES_OR_NO |= {"no", "n", "false", "invalid", "reject", "rejected", "doesnotfollow", "nein", "non"}
VERDICT_HEADER = re.compile(
    r"(accept|endors|verif|verdict|judg|decision).*|agreed?|response|answer"
)
KEY_HEADERS = ("corr", "expected", "solution", "valid", "truth", "logic", "answerkey", "predict")
SHOWN_HEADER = "conclusion"
RESPONSE_HEADERS = ("response", "encresponse")

VERIFICATION = (
    "That is a verification task, which is not supported: the conclusions that people were shown "
    "are not answers that they gave."
)


class Kinds(NamedTuple):
    """In a column that says what kind of trial a row is: the kind that we read, and the others."""

    supported: str
    others: tuple[str, ...]
    problem: str


# CCOBRA's files have these two columns. A lab's own may use the same headers for other things.
SUPPORTED = {
    "domain": Kinds(
        "syllogistic",
        ("syllogistic", "spatial", "relational", "conditional", "propositional", "modal"),
        'the domain "{}" is not supported.',
    ),
    "responsetype": Kinds(
        "singlechoice",
        ("verif", "multiplechoice", "accept", "value"),
        f'"{{}}" is not single-choice: verification is not supported, and {SELECT_ALL}',
    ),
}


def check_kind_of_task(sheet: Sheet, roles: dict[str, str]) -> None:
    """Refuse trials that are marked as another kind of task, or were answered yes or no."""
    check_marked_kinds(sheet, SUPPORTED)
    column = answer_columns(roles)[0]
    if _is_yes_or_no(sheet.texts(column)):
        raise InputError(
            f'{sheet.name}: the answers under "{column}" are yes or no. {VERIFICATION} If people '
            "gave conclusions, name their column with --column answer=HEADER."
        )


def check_marked_kinds(sheet: Sheet, supported: dict[str, Kinds]) -> None:
    """Refuse trials that one of CCOBRA's columns marks as another kind than a reader takes."""
    for column in sheet.cells:
        if key(column) in supported:
            _check_kinds(sheet, column, supported[key(column)])


def check_answers(
    sheet: Sheet,
    roles: dict[str, str],
    codes: pd.DataFrame,
    named: bool,
    recode: Callable[[str], str] = str,
) -> None:
    """Refuse answers that are in doubt. `named` is whether the user chose their column."""
    sample = Sample(sheet, roles, codes, recode)
    _check_verification(sheet.name, sample, named)
    if not named:
        _check_rivals(sheet.name, sample)
    if _is_unanimous(sample.answers, sample.syllogisms):
        _doubt_unanimous(sheet, sample, named)


def check_tally(sheet: Sheet, roles: dict[str, str], named: bool) -> None:
    """Refuse a column of counts that is in doubt. `named` is whether the user chose it."""
    for column in sheet.cells.columns.drop(roles["answer"]):
        is_verdict = VERDICT_HEADER.fullmatch(key(column)) or key(column) == "yes"
        if is_verdict and key(roles["answer"]) == SHOWN_HEADER:
            raise InputError(
                f'{sheet.name}: "{column}" says how many accepted a conclusion. {VERIFICATION}'
            )

    syllogisms = sheet.cells[roles["syllogism"]].astype(object)
    if named or not follows_from(sheet.cells[roles["count"]], syllogisms):
        return
    for column in sheet.cells.columns.drop(list(roles.values())):
        cells = sheet.cells[column]
        if as_numbers(cells).notna().all() and not follows_from(cells, syllogisms):
            raise InputError(
                f'{sheet.name}: "{roles["count"]}" is the same for every answer to a syllogism, '
                "like the number of people. Name the column that says how often each was given, "
                f"as with --column count={column}."
            )


def _check_kinds(sheet: Sheet, column: str, kinds: Kinds) -> None:
    """A column is CCOBRA's if it holds the kind that we read, or only kinds that CCOBRA has."""
    values = [text for text in sheet.texts(column) if not is_missing(text)]
    supported = [text for text in values if key(text) == kinds.supported]
    others = [text for text in values if key(text) != kinds.supported]
    if others and (supported or all(key(text).startswith(kinds.others) for text in others)):
        fix = f" Keep the others with --where {column}={supported[0]}." if supported else ""
        row = first_row(sheet.cells[column] == others[0])
        sheet.refuse(row, kinds.problem.format(others[0]) + fix)


def _check_verification(name: str, sample: Sample, named: bool) -> None:
    """A task that offers one conclusion to judge has a column of verdicts, and seldom shows NVC."""
    never_nvc = NVC not in set(sample.answers)
    is_called_shown = key(sample.column) == SHOWN_HEADER
    for column in sample.others:
        if not (VERDICT_HEADER.fullmatch(key(column)) and _is_binary(sample.cells[column])):
            continue
        # Verdicts that do not vary may be those that --where has kept, or a record of consent.
        signs = [never_nvc, is_called_shown, not sample.is_about_the_person(column)]
        if sum(signs) >= ENOUGH_SIGNS:
            raise InputError(
                f'{name}: "{sample.column}" holds conclusions that were shown, and "{column}" '
                f"whether people said yes or no. {VERIFICATION} If people did give those "
                f'conclusions, rename "{column}".'
            )

    if named or key(sample.column) in RESPONSE_HEADERS:
        return
    for column in sample.free_columns():
        is_binary = _is_binary(sample.cells[column]) and not key(column).startswith(KEY_HEADERS)
        if sum([never_nvc, is_called_shown, is_binary]) >= ENOUGH_SIGNS:
            raise InputError(
                f'{name}: "{sample.column}" may hold conclusions that were shown, and "{column}" '
                f"what people said of them. {VERIFICATION} If people did give those conclusions, "
                f"say so with {sample.naming_it}."
            )


def _check_rivals(name: str, sample: Sample) -> None:
    """Refuse if another column holds different answers, unless it is plainly a key."""
    for column in sample.others:
        rival = sample.as_answers(column)
        if rival is None or sample.is_about_the_person(column):
            continue
        if _say_the_same(rival, sample.answers[rival.index]):
            continue
        if not _is_key(column, rival, sample.syllogisms[rival.index]):
            raise InputError(
                f'{name} has answers under both "{sample.column}" and "{column}", and they differ. '
                f"Name the one that holds people's own: --column answer={column} or "
                f"{sample.naming_it}."
            )


def _doubt_unanimous(sheet: Sheet, sample: Sample, named: bool) -> None:
    """Answers that a rule has simulated are unanimous too, and their column is called response."""
    problem = f'"{sample.column}" is the same for everyone on each syllogism, like an answer key.'
    choices = sample.choices()
    if named or (key(sample.column) in RESPONSE_HEADERS and not choices):
        sheet.notices.append(problem)
        return
    candidates = listing(f'"{column}"' for column in choices)
    hint = f" (perhaps {candidates})" if choices else ""
    raise InputError(
        f"{sheet.name}: {problem} Name the column of people's answers with --column answer=HEADER"
        f"{hint}, even if it is this one."
    )


def _is_key(header: str, answers: pd.Series, syllogisms: pd.Series) -> bool:
    """Whether a column says something of the syllogism, such as its solution or a premise."""
    is_fixed = follows_from(answers, syllogisms)
    is_valid = all(map(_is_valid, syllogisms, answers))
    if key(header).startswith(KEY_HEADERS):
        return is_fixed or is_valid
    if repeats(syllogisms) >= UNANIMOUS_REPEATS:
        return is_fixed
    is_a_premise = answers.eq(syllogisms.str[0]).all() or answers.eq(syllogisms.str[1]).all()
    return bool(is_a_premise) or (is_valid and len(answers) >= UNANIMOUS_REPEATS)


def _is_valid(syllogism: str, answer: str) -> bool:
    valid = valid_answers(Syllogism(syllogism))
    return answer in valid or answer in map(undirected, valid)


def _is_unanimous(answers: pd.Series, syllogisms: pd.Series) -> bool:
    if repeats(syllogisms) < UNANIMOUS_REPEATS or answers.nunique() < 2:
        return False
    return follows_from(answers, syllogisms)


def _say_the_same(first: pd.Series, second: pd.Series) -> bool:
    """Whether two columns of answers agree, one of them perhaps without directions."""
    agree = first.eq(second) | first.eq(second.map(undirected)) | second.eq(first.map(undirected))
    return bool(agree.all())


def _is_binary(cells: pd.Series) -> bool:
    """Whether a column holds yes or no, in words or as 1 and 0."""
    values = {key(text) for text in cells.unique() if not is_missing(text)}
    return bool(values) and (values <= YES_OR_NO or values <= {"0", "1"})


def _is_yes_or_no(texts: list[str]) -> bool:
    """Whether answers are all verdicts. "No" and "N" alone may be a quantifier and NVC."""
    values = {key(text) for text in texts if not is_missing(text)}
    return values <= YES_OR_NO and not values <= {"no", "n"}
