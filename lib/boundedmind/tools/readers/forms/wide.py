"""Sheets with one person a row and one syllogism a column."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.texts import folded
from boundedmind.tools.readers.forms import answers, trials
from boundedmind.tools.readers.forms.answers import UNFOLDED_TASK
from boundedmind.tools.readers.forms.statements import is_code
from boundedmind.tools.readers.sheets import REPEATED_ROWS, Sheet, check_size

UNFOLDED_ANSWER = "_answer"
# The column of ids that a sheet gains if it has none.
ROW = "row"
# A second column AA1 is called "AA1 (5)" by our sheets, "AA1.1" by pandas, and "AA1...5" by R.
REPEAT_MARK = re.compile(r"(?<=\d)( \(\d+\)|\.+\d+)$")
# The length of a code such as AA1.
CODE_LENGTH = 3
COLUMNS_LISTED = 3


def syllogism_columns(sheet: Sheet) -> list[str]:
    """The columns that hold answers to the syllogism whose code is their header.

    A header such as "AA1 (valid)" counts only if no other has that code, since beside "AA1" it
    is more likely a rating or a key.
    """
    coded = [header for header in sheet.cells if is_code(code_in(header))]
    times = Counter(folded(code_in(header)) for header in coded)
    return [
        header
        for header in coded
        if is_code(REPEAT_MARK.sub("", header)) or times[folded(code_in(header))] == 1
    ]


def code_in(header: str) -> str:
    """A header without what follows in brackets, or the mark of a repeat."""
    code, _, _ = REPEAT_MARK.sub("", header).partition(" (")
    return code


def from_wide(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """The syllogisms are taken as asked from left to right."""
    asked = syllogism_columns(sheet)
    check_size(sheet.name, len(asked) * len(sheet.cells))
    unanswered = pd.concat([sheet.missing(column) for column in asked], axis=1).all(axis=1)
    sheet.leave_out(unanswered, "rows had no answer and were left out", "no answer")
    if sheet.cells.empty:
        raise InputError(f"{sheet.name} has no answers. Fill in the columns of syllogisms.")

    people = sheet.cells.drop(columns=asked)
    passed_over = [header for header in people if is_code(header[:CODE_LENGTH])]
    if passed_over:
        headers = listing(passed_over, "and", most=COLUMNS_LISTED)
        sheet.notices.append(f"These columns were not taken for answers: {headers}.")
    if "person" not in roles:
        sheet.notices.append("No column of ids was found, so each row is taken as one person.")
        people[ROW] = [sheet.place(row).removeprefix("row ") for row in people.index]
    sheet.note(sheet.cells.duplicated(), REPEATED_ROWS)

    unfolded = Sheet(sheet.name, _unfold(people, sheet.cells[asked]), sheet.notices, sheet.files)
    unfolded_roles = {"person": ROW} | roles
    unfolded_roles |= {"syllogism": UNFOLDED_TASK, "answer": UNFOLDED_ANSWER}
    answers.leave_out_unanswered(unfolded, unfolded_roles)
    codes = answers.coded(unfolded, unfolded_roles, figures)
    study = trials.from_codes(unfolded, unfolded_roles, codes)

    ours = (UNFOLDED_TASK, UNFOLDED_ANSWER)
    renamed = {header: label for header, label in study.renamed.items() if header not in ours}
    return replace(study, renamed=renamed)


def _unfold(people: pd.DataFrame, given: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell of `given`, which keeps the number and the cells of its person."""
    codes = [code_in(header) for header in given]
    repeated = people.loc[people.index.repeat(len(codes))]
    cells = {
        UNFOLDED_TASK: np.tile(codes, len(people)),
        UNFOLDED_ANSWER: given.to_numpy(object).ravel(),
    }
    return repeated.assign(**cells).astype("category")
