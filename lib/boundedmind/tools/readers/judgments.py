"""A file of probability judgments to two questions in a row, one pair a row."""

import os
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.sampling.experiments.pairs import Pairs
from boundedmind.tools.readers.forms import detection
from boundedmind.tools.readers.forms.statements import is_code
from boundedmind.tools.readers.headers import PERSON, count_roles, key
from boundedmind.tools.readers.opening import folders, open_sheet
from boundedmind.tools.readers.opening.grids import NoHeader
from boundedmind.tools.readers.selection import Where, conditions, keep_rows
from boundedmind.tools.readers.sheets import REPEATED_ROWS, Sheet, Source, first_row
from boundedmind.tools.readers.studies import names_a_bundled_study

# The usual headers for each role, as `key` writes them, the likeliest first.
ROLES = {
    "person": PERSON,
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
    if names_a_bundled_study(data) or not all(map(os.path.exists, folders.as_paths(data))):
        return False
    if TELLING_ROLES.intersection(columns or {}):
        return True

    def knows_either(cells: list[str]) -> int:
        return max(count_roles(cells, ROLES, columns), detection.knows(cells, columns))

    try:
        headers = open_sheet(data, knows_either, sheet).cells.columns
    except NoHeader:
        # The reader of syllogisms knows more headers, with --recode, and explains if it fails too.
        return False
    keys = {key(header) for header in headers}
    if any(is_code(header) for header in headers) or keys.intersection(detection.ROLES["answer"]):
        return False
    return not keys.isdisjoint([*ROLES["q1"], *ROLES["q1_deviation"]])


def read_judgments(
    data: Source,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    where: Where = None,
) -> pd.DataFrame:
    """Trials for `Analysis`. The options are those of `read`.

    The result's `attrs` hold its `name`, any `notices`, and what was `read`.

    >>> pairs = {"id": "p1", "item": ["sink", "rug"], "framing": ["packed", "typical"]}
    >>> read_judgments(pd.DataFrame(pairs | {"q1": [40, 65], "q2": [50, 70]})).q2.tolist()
    [50.0, 70.0]
    """
    study = read_pairs(data, columns=columns, sheet=sheet, where=where)
    assert study.provenance is not None
    read = study.provenance.to_dict()
    trials = study.for_analysis()
    trials.attrs = {"name": study.name, "notices": list(study.notices), "read": read}
    return trials


def read_pairs(
    data: Source,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    where: Where = None,
) -> Pairs:
    """A study of pairs of judgments, one pair a row."""
    found = open_sheet(data, lambda cells: count_roles(cells, ROLES, columns), sheet)
    wishes = conditions(where)
    mentioned = [*(columns or {}).values(), *(wish.header for wish in wishes)]
    folders.offer_file_column(found, mentioned)
    roles = found.roles(ROLES, columns or {})
    _check_roles(found, roles)
    keep_rows(found, wishes, roles)
    folders.check_files_have(found, roles.values())

    trials = _columns_by_role(found, roles)
    trials["framing"] = _framings(found, trials.framing)
    for question in QUESTIONS:
        trials[question] = _judgments(found, trials, question)
    found.note(found.cells.duplicated(), REPEATED_ROWS)
    trials = _complete_rows(found, trials)
    _check_both_framings(found, trials)
    folders.note_unused_files(found)
    found.warn()

    provenance = found.provenance(roles, "one pair of judgments a row")
    study = Pairs.from_trials(found.name, trials)
    return replace(study, notices=tuple(found.notices), provenance=provenance)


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
        sheet.refuse(
            row,
            f'"{written[row]}" is not a framing. Use {listing(FRAMINGS)}, or leave out rows that '
            "are no trials with --where COLUMN=VALUE.",
        )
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
    why = "rows lack an answer, an id or an item, and were left out"
    sheet.leave_out(incomplete, why, "incomplete")
    return trials[~incomplete]


def _check_both_framings(sheet: Sheet, trials: pd.DataFrame) -> None:
    """Every effect is a difference from the packed framing, so it needs both sides."""
    packed = trials.framing == "packed"
    if packed.all() or not packed.any():
        raise InputError(
            f"{sheet.name} needs answers in the packed framing and in an unpacked one."
        )
