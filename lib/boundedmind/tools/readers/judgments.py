"""A file of probability judgments to two questions in a row, one pair a row."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.tools.readers import syllogisms
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.sheets import (
    REPEATED_ROWS,
    Sheet,
    Source,
    count_roles,
    first_row,
    key,
)
from boundedmind.tools.readers.statements import is_code

# The usual headers for each role, as `key` writes them, the likeliest first.
ROLES = {
    "person": syllogisms.PERSON,
    "item": ("item", "cue"),
    "framing": ("framing", "condition", "unpacking"),
    "q1": ("q1", "q1response", "q1answer"),
    "q2": ("q2", "q2response", "q2answer"),
    "q1_deviation": ("q1deviation",),
    "q2_deviation": ("q2deviation",),
    "q2_relation": ("q2relation", "relation", "overlap"),
    "experiment": ("experiment",),
    "load": ("load", "loadat"),
}
FRAMINGS = ("packed", "typical", "atypical")
QUESTIONS = ("q1", "q2")
NEEDED_ROLES = ("person", "item", "framing", *QUESTIONS)
NUMERIC_ROLES = (*QUESTIONS, "q1_deviation", "q2_deviation")
# A user who names a column for one of these roles can only mean a file of judgments.
TELLING_ROLES = {"q1", "q2", "q1_deviation", "framing"}
# The word "unpacked" before or after another, as in "unpacked typical".
UNPACKED_BESIDE_A_WORD = "unpacked(?=.)|(?<=.)unpacked"


def holds_judgments(
    data: Source, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> bool:
    """Whether these data have a column for Q1, and so are no study of syllogisms."""
    if not isinstance(data, pd.DataFrame) and not Path(data).is_file():
        return False
    if TELLING_ROLES.intersection(columns or {}):
        return True

    def knows_either(cells: list[str]) -> int:
        return max(count_roles(cells, ROLES, columns), syllogisms.knows(cells, columns))

    headers = open_sheet(data, knows_either, sheet).cells.columns
    keys = {key(header) for header in headers}
    if any(is_code(header) for header in headers) or keys.intersection(syllogisms.ROLES["answer"]):
        return False
    return not keys.isdisjoint([*ROLES["q1"], *ROLES["q1_deviation"]])


def read_judgments(
    data: Source, *, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Trials for `sampling.analysis.Analysis`. Any notices are in the result's `attrs`.

    >>> pairs = {"id": "p1", "item": ["sink", "rug"], "framing": ["packed", "typical"]}
    >>> read_judgments(pd.DataFrame(pairs | {"q1": [40, 65], "q2": [50, 70]})).q2.tolist()
    [50.0, 70.0]
    """
    found = open_sheet(data, lambda cells: count_roles(cells, ROLES, columns), sheet)
    roles = found.roles(ROLES, columns or {})
    _check_roles(found, roles)

    trials = _columns_by_role(found, roles)
    trials["framing"] = _framings(found, trials.framing)
    for question in QUESTIONS:
        trials[question] = _judgments(found, trials, question)
    found.note(found.cells.duplicated(), REPEATED_ROWS)
    trials = _complete_rows(found, trials)
    _check_both_framings(found, trials)
    found.warn()

    if "q2_relation" not in trials:
        trials = trials.assign(q2_relation="all")
    trials = trials.rename(columns={"person": "participant"}).reset_index(drop=True)
    trials.attrs = {"name": found.name, "notices": found.notices}
    return trials


def _check_roles(sheet: Sheet, roles: dict[str, str]) -> None:
    """Refuse a sheet that lacks a column. A question's deviation can stand in for it."""
    for role in NEEDED_ROLES:
        if role not in roles and f"{role}_deviation" not in roles:
            raise InputError(
                f"{sheet.name} has no column for {role}; it has {listing(sheet.cells, 'and')}. "
                f"Name the right one with --column {role}=HEADER."
            )


def _columns_by_role(sheet: Sheet, roles: dict[str, str]) -> pd.DataFrame:
    """The columns that have a role, under its name: answers as numbers, and the rest as text."""
    columns = {}
    for role, header in roles.items():
        if role in NUMERIC_ROLES:
            columns[role] = sheet.numbers(header)
        else:
            columns[role] = sheet.cells[header].astype(str)
    return pd.DataFrame(columns)


def _framings(sheet: Sheet, written: pd.Series) -> pd.Series:
    """Each row's framing as one of `FRAMINGS`."""
    framings = written.map(key).str.replace(UNPACKED_BESIDE_A_WORD, "", regex=True)
    unknown = ~framings.isin(FRAMINGS)
    if unknown.any():
        row = first_row(unknown)
        sheet.refuse(row, f'"{written[row]}" is not a framing. Use {listing(FRAMINGS)}.')
    return framings


def _judgments(sheet: Sheet, trials: pd.DataFrame, question: str) -> pd.Series:
    """The answers to one question, from 0 to 100, or its deviations if there are only those."""
    if question not in trials:
        sheet.notices.append(
            f"{question} is given only as a deviation, so its means are deviations."
        )
        return trials[f"{question}_deviation"]

    answers = trials[question]
    off_the_scale = (answers < 0) | (answers > 100)
    if off_the_scale.any():
        row = first_row(off_the_scale)
        sheet.refuse(row, f"{question} is {answers[row]:g}. Give a judgment from 0 to 100.")
    return answers


def _complete_rows(sheet: Sheet, trials: pd.DataFrame) -> pd.DataFrame:
    """The trials that have both answers, an id and an item."""
    lacks_answer = trials.filter(NUMERIC_ROLES).isna().any(axis=1)
    lacks_label = (trials[["person", "item"]] == "").any(axis=1)
    incomplete = lacks_answer | lacks_label
    sheet.note(incomplete, "rows lack an answer, an id or an item, and were left out")
    return trials[~incomplete]


def _check_both_framings(sheet: Sheet, trials: pd.DataFrame) -> None:
    """Every effect is a difference from the packed framing, so it needs both sides."""
    packed = trials.framing == "packed"
    if packed.all() or not packed.any():
        raise InputError(
            f"{sheet.name} needs answers in the packed framing and in an unpacked one."
        )
