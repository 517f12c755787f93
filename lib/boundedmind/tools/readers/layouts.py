"""How a study of syllogisms is laid out, and which columns that layout uses."""

import re
from collections import Counter
from enum import Enum
from typing import NamedTuple

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.texts import as_numbers, comparable, folded, is_missing, key
from boundedmind.tools.readers.headers import (
    OF_EACH_KIND,
    OF_SYLLOGISMS,
    count_roles,
    likeliest_columns,
)
from boundedmind.tools.readers.request import Request
from boundedmind.tools.readers.sheets import Roles, Sheet
from boundedmind.tools.readers.wording import answer_named, is_answer, is_code, premises_in

# A header that lists syllogisms or answers is rated like one that names this many roles.
RATING_OF_A_LIST = 2
# Rows of data hold syllogisms and answers too, but fewer distinct ones than these.
TASKS_IN_A_LIST = 2
ANSWERS_IN_A_LIST = 4
# A sheet with this many columns or rows of answers is meant as a table, even if it lacks some.
ANSWERS_IN_A_TABLE = 3
# A second column AA1 is called "AA1 (5)" by our sheets, "AA1.1" by pandas, and "AA1...5" by R.
REPEAT_MARK = re.compile(r"( \(\d+\)|\.+\d+)$")
# A form may ask or record more about the same premises than their conclusion.
FOLLOW_UP = re.compile(
    r"\b(confiden\w+|how (sure|certain|difficult)|timing)\b|\[(score|feedback)\]"
)
# The roles that say whose trial a row is, and when it was.
WHO_AND_WHEN = ("person", "site", "sequence", "sitting")


class Form(Enum):
    """The ways in which a study is laid out, each in the words that a result uses."""

    LONG = "one trial a row"
    WIDE = "one person a row"
    TABLE = "a pooled table, one syllogism a row"
    TRANSPOSED = "a pooled table, one answer a row"
    TALLY = "a pooled table, one cell a row"


class Layout(NamedTuple):
    """A sheet's form, and the columns that it uses."""

    form: Form
    roles: Roles


def header_rating(cells: list[str], request: Request) -> int:
    """How much a row's filled cells look like the header of any study: 0 if not at all."""
    codes = set(filter(is_code, cells))
    worded = {cell for cell in cells if len(premises_in(cell)) == 2}
    answers = [
        answer for answer in map(answer_named, map(request.recoding.answer, cells)) if answer
    ]
    # A person's answers repeat. A header's do not, except that N may stand beside NVC.
    n_distinct = len(set(answers))
    lists_answers = n_distinct >= ANSWERS_IN_A_LIST and len(answers) - n_distinct <= 1
    # In a row of answers, N is one of them and no header of counts.
    headers = [cell for cell in cells if not (lists_answers and answer_named(cell))]
    rating = max(count_roles(headers, usual, request.named) for usual in OF_EACH_KIND)
    if len(worded) >= TASKS_IN_A_LIST:
        # Of Qualtrics' rows of headers, the one with the premises says most.
        return rating + RATING_OF_A_LIST + (len(worded) > TASKS_IN_A_LIST)
    return rating + RATING_OF_A_LIST if lists_answers or len(codes) >= TASKS_IN_A_LIST else rating


def code_in(header: str) -> str:
    """A header without what follows in brackets, or the mark of a repeat."""
    code, _, _ = REPEAT_MARK.sub("", header).partition(" (")
    return code


def syllogism_columns(sheet: Sheet) -> list[str]:
    """The columns that hold answers to the syllogism whose code or premises are their header."""
    times = Counter(folded(code_in(header)) for header in sheet.cells)

    def poses_one(header: str) -> bool:
        if is_code(code_in(header)):
            # Beside "AA1", a header such as "AA1 (valid)" is more likely a rating or a key.
            return is_code(REPEAT_MARK.sub("", header)) or times[folded(code_in(header))] == 1
        n_premises = len(premises_in(header))
        # A premise that is mistyped is to be refused, and not passed over.
        is_mistyped = n_premises > 0 and any(map(is_answer, sheet.texts(header)))
        return (n_premises == 2 or is_mistyped) and not FOLLOW_UP.search(folded(header))

    return list(filter(poses_one, sheet.cells))


def layout_of(sheet: Sheet) -> Layout:
    """The form that a sheet's headers show. A column that the user named wins."""
    roles = sheet.roles(OF_SYLLOGISMS)
    named = sheet.request.named
    of_trials = trial_roles(sheet, roles)
    has_task = "syllogism" in of_trials or "premise1" in of_trials
    answer = _only(roles, *_answer_roles(roles, named))
    answer_headers = {answer_named(sheet.request.recoding.answer(name)) for name in sheet.cells}
    n_answers = len(answer_headers - {None})
    asked = syllogism_columns(sheet)

    # Beside a column for each syllogism or answer, "type" and "conclusion" mean other things.
    has_columns_of_answers = n_answers > ANSWERS_IN_A_LIST and "person" not in roles
    is_spread = len(asked) >= TASKS_IN_A_LIST or has_columns_of_answers
    if has_task and answer and (not is_spread or any(role in named for role in answer)):
        # Beside ids, a column such as "n" means something else, unless the user names it.
        if "count" in roles and ("person" not in roles or "count" in named):
            return Layout(Form.TALLY, _tally_roles(sheet, roles, answer))
        return Layout(Form.LONG, of_trials | answer)
    if asked and (labels := _column_of_answer_labels(sheet, asked, roles)):
        return Layout(Form.TRANSPOSED, {"answer": labels})
    if asked:
        return Layout(Form.WIDE, _only(roles, "person", "site", "sitting"))
    if n_answers >= ANSWERS_IN_A_TABLE:
        return Layout(Form.TABLE, {"syllogism": roles.get("syllogism", sheet.cells.columns[0])})

    if not has_task:
        sheet.require(of_trials, "syllogism")
    raise InputError(
        f"{sheet.name} has no column for the answer; it has {listing(sheet.cells, 'and')}. Name "
        "the right one with --column answer=HEADER, or an answer's two steps with --column "
        "quantifier=HEADER --column direction=HEADER. If each answer has a column, translate their "
        "headers with --recode. --where COLUMN=VALUE leaves out rows that are no trials."
    )


def trial_roles(sheet: Sheet, roles: Roles) -> Roles:
    """All roles of a trial but its answer. Premises show the figure, so they beat a code."""
    is_named = "syllogism" in sheet.request.named
    if "premise1" in roles and "premise2" in roles and not is_named:
        return _only(roles, *WHO_AND_WHEN, "premise1", "premise2")
    used = _only(roles, *WHO_AND_WHEN, "syllogism")
    # CCOBRA's responses are in words, whose terms only its column "task" explains.
    is_coded = key(used.get("syllogism", "")) == "enctask" and not is_named
    if is_coded and key(roles.get("answer", "")) == "response":
        for column in likeliest_columns(sheet.cells, ["task"]):
            if premises_in(sheet.cells[column].iloc[0]):
                used["syllogism"] = column
    return used


def _only(roles: Roles, *wanted: str) -> Roles:
    return {role: column for role, column in roles.items() if role in wanted}


def _answer_roles(roles: Roles, named: Roles) -> list[str]:
    """Beside a column of answers, those of quantifiers and directions may describe the task."""
    names_a_step = "quantifier" in named or "direction" in named
    if "quantifier" in roles and "answer" not in named and (names_a_step or "answer" not in roles):
        return ["quantifier", "direction"]
    return ["answer", "direction"] if "answer" in roles and "direction" in named else ["answer"]


def _tally_roles(sheet: Sheet, roles: Roles, answer: Roles) -> Roles:
    """Reading such rows as single trials would ignore how often each answer was given."""
    if "syllogism" not in roles or list(answer) != ["answer"]:
        raise InputError(
            f'In {sheet.name}, "{roles["count"]}" seems to say how often each answer was given. '
            "Such a table needs one column of codes for the syllogism and one for the answer. If "
            "each row is one trial, name the ids with --column person=HEADER."
        )
    return _only(roles, "syllogism", "answer", "count")


def _column_of_answer_labels(sheet: Sheet, asked: list[str], roles: Roles) -> str | None:
    """The column that gives each row's answer, if the `asked` columns hold numbers."""
    distinct = {text for column in asked for text in sheet.texts(column) if not is_missing(text)}
    if as_numbers(pd.Series(list(distinct), dtype=object)).notna().sum() < len(distinct) / 2:
        return None

    recoding = sheet.request.recoding
    could_be_buttons = all(comparable(text) in recoding.answers for text in distinct)
    others = sheet.cells.columns.difference([*asked, roles.get("person")], sort=False)
    for column in [roles["answer"]] if "answer" in roles else others:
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
    answers = {answer_named(text) for text in texts} - {None}
    return len(answers) >= max(ANSWERS_IN_A_TABLE, len(texts) / 2)
