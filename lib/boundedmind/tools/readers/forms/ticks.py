"""What was ticked in a trial: listed in one cell, or marked in a column for each answer."""

import ast
import re
from collections.abc import Callable, Mapping
from contextlib import suppress

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.statements import Task
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, NVC
from boundedmind.tools.readers.forms.pooled import answer_in
from boundedmind.tools.readers.forms.statements import is_quantifier, read_answer, read_quantifier
from boundedmind.tools.readers.headers import key
from boundedmind.tools.readers.selection import comparable
from boundedmind.tools.readers.sheets import Sheet, first_row, is_missing

# A list as R, Python or JSON writes it.
BRACKETS = re.compile(r"c?[\[({](.*)[\])}]")
# What may part two answers. Semicolons and spaces also occur within one, so they are tried last.
SEPARATORS = (r"\|", r"[|,]|\. ", r"[|,;/+&]|\. | and ", r"[|,;/+&\s]")
TICKED = {
    "x",
    "true",
    "t",
    "yes",
    "y",
    "on",
    "checked",
    "ticked",
    "selected",
    "✓",
    "✔",
    "wahr",
}
NOT_TICKED = {"false", "f", "no", "n", "off", "unchecked", "falsch"}
# A sheet with this many columns that are named for answers has a column for each.
FEWEST_COLUMNS = 4
# Among ticks, a few cells may be slips. Counts of several sittings have more that are not 0 or 1.
NEARLY_ALL = 0.99

Recoder = Callable[[str], str]


def listed(text: str, task: Task, recode: Recoder) -> list[str]:
    """The answers in a cell.

    >>> task = Task("AI1", "a", "c")
    >>> listed("['iac', 'nvc']", task, str), listed("Some;a;c|Some not;c;a", task, str)
    (['Iac', 'NVC'], ['Iac', 'Oca'])
    """
    attempts = []
    for parts in ways_to_split(text):
        answers, errors = [], []
        for part in filter(None, map(recode, parts)):
            try:
                answers.append(_answer(part, task))
            except InputError as error:
                errors.append(error)
        if not errors:
            return answers
        attempts.append((len(answers) - len(errors), errors[0]))
    # The way of splitting that came nearest to working points at the part that is wrong.
    raise max(attempts, key=lambda attempt: attempt[0])[1]


def ways_to_split(text: str) -> list[list[str]]:
    """The parts that a cell may consist of, from the fewest to the most."""
    inside = BRACKETS.fullmatch(text)
    if inside:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return [[_joined(part) for part in ast.literal_eval(f"[{inside[1]}]")]]
        text = inside[1]
    ways = [[part.strip(" '\"") for part in re.split(marks, text)] for marks in SEPARATORS]
    return [[part for part in parts if part] for parts in ways]


def answer_columns(sheet: Sheet, recode: Recoder) -> dict[str, str]:
    """The column of each answer, headed "Iac" or "tick_Iac"; none if the sheet has too few."""
    named = {header: _answer_named(recode(header)) for header in sheet.cells}
    is_directed = any(answer in CONCLUSIONS for answer in named.values())
    offered = ANSWERS[9 if is_directed else 5]
    # Beside a column NVC, one that is called N or n means something else.
    has_nvc = any(key(header).endswith("nvc") for header in named)
    columns: dict[str, str] = {}
    for header, answer in named.items():
        if answer not in offered or (has_nvc and key(header) == "n"):
            continue
        if columns.setdefault(str(answer), header) != header:
            raise InputError(
                f'{sheet.name} has two columns for {answer}, "{columns[str(answer)]}" and '
                f'"{header}". Rename one.'
            )
    return columns if len(columns) >= FEWEST_COLUMNS else {}


def marked(sheet: Sheet, columns: dict[str, str]) -> pd.Series:
    """Each row's ticked answers, with spaces between them."""
    is_directed = any(answer in CONCLUSIONS for answer in columns)
    lacking = [
        answer for answer in ANSWERS[9 if is_directed else 5] if answer not in (*columns, NVC)
    ]
    if lacking:
        sheet.notices.append(f"No column was found for {listing(lacking)}, which nobody ticks.")

    labels = pd.Series("", sheet.cells.index, dtype=object)
    for answer, column in columns.items():
        marks = {text: mark_in(text, column) for text in sheet.texts(column)}
        unclear = sheet.cells[column].isin([text for text in marks if marks[text] is None])
        if unclear.any():
            row = first_row(unclear)
            sheet.refuse(
                row,
                f'"{sheet.cells[column][row]}" under {column} is neither a tick nor none. Write 1 '
                "for a tick, and 0 or nothing otherwise.",
            )
        is_ticked = sheet.cells[column].isin([text for text in marks if marks[text]])
        labels[is_ticked] += f"{answer} "
    return labels


def mark_in(text: str, header: str) -> bool | None:
    """Whether a cell is a tick, which may also repeat its header; None if that is unclear."""
    with suppress(ValueError, KeyError):
        return {0.0: False, 1.0: True}[float(text.replace(",", "."))]
    if comparable(text) in NOT_TICKED or is_missing(text):
        return False
    repeats_header = answer_in(text) is not None and answer_in(text) == _answer_named(header)
    return True if comparable(text) in TICKED or repeats_header else None


def _answer(text: str, task: Task) -> str:
    return read_quantifier(text) if is_quantifier(text) else read_answer(text, task.a, task.c)


def _joined(part: object) -> str:
    """In Python, CCOBRA holds an answer as a list of its words."""
    return ";".join(map(str, part)) if isinstance(part, list | tuple) else str(part)


def _answer_named(header: str) -> str | None:
    """The answer that a header names. One of the nine codes may follow other words."""
    last_word = re.split(r"[\W_]+", header.strip("[]() "))[-1]
    ends_with_a_code = last_word.lower() in map(str.lower, ANSWERS[9])
    return answer_in(last_word if ends_with_a_code else header)


def has_rows_of_ticks(sheet: Sheet, roles: Mapping[str, str], recode: Recoder) -> bool:
    """Whether rows are trials with a column for each answer, and people may tick several.

    A pooled table has such columns too, but other numbers in them, or each syllogism only once.
    """
    try:
        columns = answer_columns(sheet, recode).values()
    except InputError:
        return False
    if not columns:
        return False
    marks = sheet.cells[list(columns)].astype(object).apply(_marks_under)
    repeats = "syllogism" in roles and sheet.cells[roles["syllogism"]].duplicated().any()
    has_several = marks.eq(True).sum(axis=1) > 1
    are_marks = marks.notna().to_numpy().mean() > NEARLY_ALL
    return bool(("person" in roles or repeats) and are_marks and has_several.sum() > 1)


def _marks_under(cells: pd.Series) -> pd.Series:
    return cells.map({text: mark_in(text, str(cells.name)) for text in cells.unique()})
