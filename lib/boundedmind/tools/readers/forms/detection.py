"""Telling from its headers which form a sheet has, and which columns that form uses."""

from collections.abc import Collection, Mapping
from enum import Enum

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.texts import as_numbers
from boundedmind.tools.readers.forms.answers import has_both_premises
from boundedmind.tools.readers.forms.pooled import answer_in
from boundedmind.tools.readers.forms.statements import is_code
from boundedmind.tools.readers.forms.wide import syllogism_columns
from boundedmind.tools.readers.headers import PERSON, count_roles
from boundedmind.tools.readers.recoding import Recoding
from boundedmind.tools.readers.selection import comparable
from boundedmind.tools.readers.sheets import Sheet, is_missing

# The usual headers for each role, as `key` writes them, the likeliest first.
ROLES = {
    "person": PERSON,
    "syllogism": ("enctask", "syllogism", "syllog", "task", "premises", "problem", "type", "item"),
    "premise1": ("premise1", "firstpremise"),
    "premise2": ("premise2", "secondpremise"),
    "answer": ("encresponse", "response", "answer", "conclusion"),
    "quantifier": ("quantifier",),
    "direction": ("direction",),
    "sequence": ("sequence", "trial", "trialnumber", "trialindex", "order"),
    "sitting": ("sitting", "session", "retest"),
    "count": ("count", "n", "frequency", "freq", "share", "proportion", "percent", "percentage"),
}

# A header that lists syllogisms or answers is rated like one that names this many roles.
RATING_OF_A_LIST = 2
# Rows of data hold codes and answers too, but fewer distinct ones than these.
CODES_IN_A_LIST = 2
ANSWERS_IN_A_LIST = 4
# A sheet with this many columns or rows of answers is meant as a table, even if it lacks some.
ANSWERS_IN_A_TABLE = 3


class Form(Enum):
    """The ways in which a study is laid out, each in the words that a result uses."""

    LONG = "one trial a row"
    WIDE = "one person a row"
    TABLE = "a pooled table, one syllogism a row"
    TRANSPOSED = "a pooled table, one answer a row"
    TALLY = "a pooled table, one cell a row"


def knows(
    cells: list[str], named: Mapping[str, str] | None, recoding: Recoding | None = None
) -> int:
    """How much a row looks like a header: 0 if not at all."""
    codes = {cell for cell in cells if is_code(cell)}
    labels = map(recoding.answer, cells) if recoding else cells
    answers = [answer for answer in map(answer_in, labels) if answer]
    # A person's answers repeat. A header's do not, except that N may stand beside NVC.
    n_distinct = len(set(answers))
    n_repeated = len(answers) - n_distinct
    lists_answers = n_distinct >= ANSWERS_IN_A_LIST and n_repeated <= 1
    is_a_list = len(codes) >= CODES_IN_A_LIST or lists_answers
    # In a row of answers, N is one of them and no header of counts.
    headers = [cell for cell in cells if not (lists_answers and answer_in(cell))]
    rating = count_roles(headers, ROLES, named)
    return rating + RATING_OF_A_LIST if is_a_list else rating


def form_of(
    sheet: Sheet, roles: dict[str, str], named: Collection[str], recoding: Recoding
) -> tuple[Form, dict[str, str]]:
    """A sheet's form, and those of its `roles` that the form uses. A role in `named` wins."""
    task = _task_roles(roles, named)
    answer = _answer_roles(roles, named)
    answer_headers = {answer_in(recoding.answer(header)) for header in sheet.cells} - {None}
    # Beside a column for each syllogism or answer, "type" and "conclusion" mean other things.
    has_columns_of_answers = len(answer_headers) > ANSWERS_IN_A_LIST and "person" not in roles
    asked = syllogism_columns(sheet)
    is_spread = len(asked) >= CODES_IN_A_LIST or has_columns_of_answers
    answer_is_named = any(role in named for role in answer)
    if task and answer and (answer_is_named or not is_spread):
        if _is_tally(roles, named):
            _check_tally(sheet, roles, answer)
            return Form.TALLY, _only(roles, ["syllogism", "answer", "count"])
        return Form.LONG, _only(roles, ["person", *task, *answer, "sequence", "sitting"])

    if asked:
        labels = _column_of_answer_labels(sheet, asked, roles, recoding)
        if labels is not None:
            return Form.TRANSPOSED, {"answer": labels}
        return Form.WIDE, _only(roles, ["person", "sitting"])

    if len(answer_headers) >= ANSWERS_IN_A_TABLE:
        return Form.TABLE, {"syllogism": roles.get("syllogism", sheet.cells.columns[0])}

    has = f"it has {listing(sheet.cells, 'and')}"
    if not task:
        raise InputError(
            f"{sheet.name} has no column for the syllogism; {has}. Name the right one with "
            "--column syllogism=HEADER."
        )
    raise InputError(
        f"{sheet.name} has no column for the answer; {has}. Name the right one with --column "
        "answer=HEADER, or an answer's two steps with --column quantifier=HEADER --column "
        "direction=HEADER. If each answer has a column, translate their headers with --recode. "
        "--where COLUMN=VALUE leaves out rows that are no trials."
    )


def _only(roles: dict[str, str], wanted: list[str]) -> dict[str, str]:
    return {role: roles[role] for role in wanted if role in roles}


def _task_roles(roles: dict[str, str], named: Collection[str]) -> list[str]:
    """Premises leave no doubt about the figure, so they beat a code that nobody named."""
    if has_both_premises(roles) and "syllogism" not in named:
        return ["premise1", "premise2"]
    return ["syllogism"] if "syllogism" in roles else []


def _answer_roles(roles: dict[str, str], named: Collection[str]) -> list[str]:
    """Beside a column of answers, those of quantifiers and directions may describe the task."""
    names_a_step = "quantifier" in named or "direction" in named
    if "quantifier" in roles and "answer" not in named and (names_a_step or "answer" not in roles):
        return ["quantifier", "direction"]
    if "answer" not in roles:
        return []
    return ["answer", "direction"] if "direction" in named else ["answer"]


def _is_tally(roles: dict[str, str], named: Collection[str]) -> bool:
    """Whether each row says how often an answer was given, instead of being one trial."""
    # Beside ids, a column such as "n" means something else, unless the user says that it counts.
    return "count" in roles and ("person" not in roles or "count" in named)


def _check_tally(sheet: Sheet, roles: dict[str, str], answer: list[str]) -> None:
    """Reading such rows as single trials would ignore how often each answer was given."""
    if "syllogism" not in roles or answer != ["answer"]:
        raise InputError(
            f'In {sheet.name}, "{roles["count"]}" seems to say how often each answer was given. '
            "Such a table needs one column of codes for the syllogism and one for the answer. If "
            "each row is one trial, name the ids with --column person=HEADER."
        )


def _column_of_answer_labels(
    sheet: Sheet, asked: list[str], roles: dict[str, str], recoding: Recoding
) -> str | None:
    """The column that gives each row's answer, if the `asked` columns hold numbers."""
    distinct = {text for column in asked for text in sheet.texts(column) if not is_missing(text)}
    if as_numbers(pd.Series(list(distinct), dtype=object)).notna().sum() < len(distinct) / 2:
        return None

    could_be_buttons = all(comparable(text) in recoding.answers for text in distinct)
    others = sheet.cells.columns.difference([*asked, roles.get("person")], sort=False)
    candidates = [roles["answer"]] if "answer" in roles else others
    for column in candidates:
        labels = sheet.texts(column)
        if _lists_answers(labels):
            return str(column)
        if not _lists_answers([recoding.answer(label) for label in labels]):
            continue
        if "answer" in roles or not could_be_buttons:
            return str(column)
        if "person" not in roles:
            raise InputError(
                f'In {sheet.name}, the numbers under "{column}" could be people or answers. Give '
                f"--column person={column} or --column answer={column}."
            )
    return None


def _lists_answers(texts: list[str]) -> bool:
    answers = {answer_in(text) for text in texts} - {None}
    return len(answers) >= max(ANSWERS_IN_A_TABLE, len(texts) / 2)
