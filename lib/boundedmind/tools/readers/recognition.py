"""Which kind of study an opened sheet holds, if it is not single answers to syllogisms."""

import re

from boundedmind.texts import as_numbers, key, unwrapped
from boundedmind.tools.readers import ticks
from boundedmind.tools.readers.headers import (
    OF_ESTIMATES,
    OF_PAIRS,
    OF_SYLLOGISMS,
    likeliest_columns,
)
from boundedmind.tools.readers.layouts import ANSWERS_IN_A_LIST, Form, layout_of, syllogism_columns
from boundedmind.tools.readers.sheets import Sheet
from boundedmind.tools.readers.wording import (
    answer_named,
    is_answer,
    is_code,
    is_quantifier,
    premises_in,
)

# Each of these roles, and each of these headers as `key` writes them, belongs to one kind.
ROLES_OF_SYLLOGISMS = {"syllogism", "premise1", "premise2", "answer", "quantifier", "count"}
ROLES_OF_PAIRS = {"q1", "q2", "q1_deviation", "framing"}
ROLES_OF_ESTIMATES = {"question", "estimate"}
HEADERS_OF_SYLLOGISMS = {"enctask", "syllogism", "premises", "premise1", "firstpremise"}
HEADERS_OF_ESTIMATES = {"query", "querydetail", "estimate"}
LINK = re.compile(r"\b(and|or|given)\b|[&|∧∨]", re.IGNORECASE)
MULTIPLE_CHOICE = "multiplechoice"
# One cell with several answers is a slip. From this share on, people were allowed to give them.
SHARE_OF_SEVERAL = 0.02
MOSTLY = 0.5
# Among ticks, a few cells may be slips. Counts of several sittings have more that are not 0 or 1.
NEARLY_ALL = 0.99


def holds_pairs(sheet: Sheet) -> bool:
    """Whether there is a column for the first of two judgments. A survey goes on to Q3."""
    if ROLES_OF_PAIRS.intersection(sheet.request.named):
        return True
    keys = set(map(key, sheet.cells))
    has_first = not keys.isdisjoint([*OF_PAIRS["q1"], *OF_PAIRS["q1_deviation"]])
    is_a_survey = "q3" in keys and keys.isdisjoint(OF_PAIRS["framing"])
    has_one_answer = not keys.isdisjoint(["response", "answer", *HEADERS_OF_ESTIMATES])
    return has_first and not (is_a_survey or has_one_answer or _has_syllogisms(sheet))


def holds_estimates(sheet: Sheet) -> bool:
    """Whether headers say so, or numbers stand beside questions that link two events."""
    if ROLES_OF_ESTIMATES.intersection(sheet.request.named):
        return True
    if _has_syllogisms(sheet):
        return False
    if HEADERS_OF_ESTIMATES.intersection(map(key, sheet.cells)):
        return True
    questions = likeliest_columns(sheet.cells, OF_ESTIMATES["question"])
    estimates = likeliest_columns(sheet.cells, OF_ESTIMATES["estimate"])
    if not questions or not estimates:
        return False
    is_a_number = as_numbers(sheet.read_each(estimates[:1], unwrapped)).notna()
    is_a_usual_answer = key(estimates[0]) in OF_SYLLOGISMS["answer"]
    is_linked = any(map(LINK.search, sheet.texts(questions[0])))
    return bool(is_a_number.mean() > MOSTLY) and (is_linked or not is_a_usual_answer)


def holds_sets(sheet: Sheet) -> bool:
    """Whether trials are marked as multiple-choice, or have several ticks in any layout."""
    for column in likeliest_columns(sheet.cells, ["responsetype"]):
        if sheet.rows_where(column, lambda text: key(text) == MULTIPLE_CHOICE).mean() > MOSTLY:
            return True
    if _has_columns_of_ticks(sheet):
        return True

    form, roles = layout_of(sheet)
    if form is Form.WIDE:
        return _lists_answers(sheet, syllogism_columns(sheet))
    if form is not Form.LONG or "answer" not in roles:
        return False
    if _lists_answers(sheet, [roles["answer"]]):
        return True
    trials = ticks.trials_of_rows(sheet, roles)
    has_many_ticks = len(trials) - trials.nunique() >= ticks.FURTHER_TICKS
    return has_many_ticks and ticks.differ_only_in_answers(sheet, roles, trials)


def _has_syllogisms(sheet: Sheet) -> bool:
    """Whether a role, a header or a column of tasks shows a study of syllogisms."""
    if ROLES_OF_SYLLOGISMS.intersection(sheet.request.named) or syllogism_columns(sheet):
        return True
    if HEADERS_OF_SYLLOGISMS.intersection(map(key, sheet.cells)):
        return True
    if len(set(map(answer_named, sheet.cells)) - {None}) >= ANSWERS_IN_A_LIST:
        return True
    tasks = likeliest_columns(sheet.cells, OF_SYLLOGISMS["syllogism"])
    return any(sheet.rows_where(column, _is_task).mean() > MOSTLY for column in tasks)


def _is_task(text: str) -> bool:
    return is_code(text) or len(premises_in(text)) == 2


def _has_columns_of_ticks(sheet: Sheet) -> bool:
    """A pooled table has such columns too, but other numbers in them, or each syllogism once."""
    columns = ticks.columns_of(sheet)
    if not columns:
        return False
    roles = sheet.roles(OF_SYLLOGISMS)
    if "answer" in roles and any(map(is_answer, sheet.texts(roles["answer"]))):
        return False
    repeats = "syllogism" in roles and not sheet.cells[roles["syllogism"]].is_unique
    marks = ticks.marks_under(sheet, columns)
    are_marks = (marks != "odd").mean(axis=None) > NEARLY_ALL
    has_several = (marks == "yes").sum(axis=1) > 1
    return bool(("person" in roles or repeats) and are_marks and has_several.sum() > 1)


def _lists_answers(sheet: Sheet, columns: list[str]) -> bool:
    """Whether more than a few of the filled cells hold several answers."""
    answers_in = sheet.request.recoding.answers_in

    def has_several(text: str) -> bool:
        return sum(is_answer(part) or is_quantifier(part) for part in answers_in(text)) > 1

    n_several = sum(sheet.rows_where(column, has_several).sum() for column in columns)
    n_filled = sum((~sheet.missing(column)).sum() for column in columns)
    return bool(n_several > 1 and n_several >= SHARE_OF_SEVERAL * n_filled)
