"""Ticks that stand in a column for each answer, or in a row each."""

import re
from contextlib import suppress

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, NVC
from boundedmind.texts import comparable, is_missing, key
from boundedmind.tools.readers.answers import answer_columns, task_columns
from boundedmind.tools.readers.sheets import Roles, Sheet
from boundedmind.tools.readers.wording import answer_named

TICKED = {"x", "true", "t", "yes", "y", "on", "checked", "ticked", "selected", "✓", "✔", "wahr"}
NOT_TICKED = {"false", "f", "no", "n", "off", "unchecked", "falsch"}
# A sheet with this many columns that are named for answers has a column for each.
FEWEST_COLUMNS = 4
# People who are asked again agree with themselves at least once in this many answers.
FURTHER_TICKS = 30


def columns_of(sheet: Sheet) -> dict[str, str]:
    """The answer of each column that is headed "Iac" or "tick_Iac"; none if there are too few."""
    recoding = sheet.request.recoding
    named = {header: _answer_in(recoding.answer(header)) for header in sheet.cells}
    offered = ANSWERS[9 if any(answer in CONCLUSIONS for answer in named.values()) else 5]
    # Beside a column NVC, one that is called N or n means something else.
    has_nvc = any(key(header).endswith("nvc") for header in named)
    columns = {
        header: str(answer)
        for header, answer in named.items()
        if answer in offered and not (has_nvc and key(header) == "n")
    }
    return columns if len(set(columns.values())) >= FEWEST_COLUMNS else {}


def marks_under(sheet: Sheet, columns: dict[str, str]) -> pd.DataFrame:
    """For each cell of these columns, whether it says "yes", "no" or "" (nothing), or is "odd"."""
    marks = {
        header: sheet.read_each([header], lambda text, of=answer: _mark(text, of)).astype(object)
        for header, answer in columns.items()
    }
    return pd.DataFrame(marks)


def marked(sheet: Sheet, columns: dict[str, str]) -> pd.Series:
    """Each row's ticked answers, with spaces between them. Rows that nobody saw are left out."""
    _check_columns(sheet, columns)
    marks = marks_under(sheet, columns)
    labels = pd.Series("", sheet.cells.index, dtype=object)
    for header, answer in columns.items():
        is_odd = marks[header] == "odd"
        if is_odd.any():
            sheet.refuse_any(
                is_odd,
                f'"{sheet.cells[header][is_odd.idxmax()]}" under {header} is neither a tick nor '
                "none. Write 1 for a tick, and 0 or nothing otherwise.",
            )
        labels[marks[header] == "yes"] += f"{answer} "

    is_blank = (marks == "").all(axis=1)
    meaning = sheet.request.recoding.answers.get("")
    if meaning is None and NVC not in columns.values():
        # A row without values looks like one without ticks, if no tick is written in the same way.
        texts = sheet.cells[list(columns)].astype(object)
        for_no_tick = set(texts[~is_blank].where(marks != "yes").stack().dropna())
        sheet.refuse_any(
            is_blank & texts.isin(for_no_tick).all(axis=1) & ~(marks == "no").any(axis=None),
            "a trial without ticks could say that nothing follows, or be unanswered. Give --recode "
            "'=NVC' for the first, or --recode '=' for the second.",
        )
    if meaning:
        return labels.mask(is_blank, meaning)
    sheet.leave_out(is_blank, "trials had no answer and were left out", "no answer")
    return labels[~is_blank]


def trials_of_rows(sheet: Sheet, roles: Roles) -> pd.Series:
    """A number for each row, which rows share if they may be the ticks of one trial.

    That is so if a person has several rows for a syllogism, and never the same answer twice.
    """
    labels = [roles[role] for role in ("person", "site", "sitting") if role in roles]
    labels += task_columns(roles)
    if "sequence" in roles and sheet.repeats([*labels, roles["sequence"]]).any():
        labels.append(roles["sequence"])
    are_ticks = "person" in roles and not sheet.repeats([*labels, *answer_columns(roles)]).any()
    return sheet.numbered(labels) if are_ticks else pd.Series(sheet.cells.index, sheet.cells.index)


def differ_only_in_answers(sheet: Sheet, roles: Roles, trials: pd.Series) -> bool:
    """Whether the rows of each trial are alike in all other columns."""
    others = sheet.cells.columns.drop(answer_columns(roles))
    return bool(sheet.numbered(others).nunique() == trials.nunique())


def _check_columns(sheet: Sheet, columns: dict[str, str]) -> None:
    answers = pd.Series(columns)
    if answers.duplicated().any():
        answer = answers[answers.duplicated()].iloc[0]
        headers = listing((f'"{header}"' for header in answers.index[answers == answer]), "and")
        raise InputError(f"{sheet.name} has two columns for {answer}, {headers}. Rename one.")
    offered = ANSWERS[8 if answers.isin(CONCLUSIONS).any() else 4]
    if lacking := [answer for answer in offered if answer not in columns.values()]:
        sheet.notices.append(f"No column was found for {listing(lacking)}, which nobody ticks.")


def _mark(text: str, answer: str) -> str:
    """A tick may also repeat the answer that its column is for."""
    with suppress(ValueError, KeyError):
        return {0.0: "no", 1.0: "yes"}[float(text.replace(",", "."))]
    if is_missing(text):
        return ""
    if comparable(text) in NOT_TICKED:
        return "no"
    return "yes" if comparable(text) in TICKED or answer_named(text) == answer else "odd"


def _answer_in(header: str) -> str | None:
    """The answer that a header names. One of the nine codes may follow other words."""
    last_word = re.split(r"[\W_]+", header.strip("[]() "))[-1]
    ends_with_a_code = last_word.lower() in map(str.lower, ANSWERS[9])
    return answer_named(last_word if ends_with_a_code else header)
