"""From one person a row, as forms and surveys save answers, to one trial a row."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.tools.readers import folders
from boundedmind.tools.readers.layouts import REPEAT_MARK, code_in, syllogism_columns
from boundedmind.tools.readers.sheets import Roles, Sheet, as_texts, check_size, translated
from boundedmind.tools.readers.trials import BEYOND_CHANCE
from boundedmind.tools.readers.wording import is_code, premises_in

# The columns that an unfolded sheet gains. It gains ids only if it has none.
GAINED = {"person": "row", "syllogism": "_task", "answer": "_answer"}
# The length of a code such as AA1.
CODE_LENGTH = 3
COLUMNS_LISTED = 3


def unfolded(sheet: Sheet, roles: Roles) -> tuple[Sheet, Roles]:
    """A sheet with a row for each answer, from left to right, and its roles.

    It adds to the notices of this one, which goes on counting the file's own rows.
    """
    asked = syllogism_columns(sheet)
    check_size(sheet.name, len(asked) * len(sheet.cells))
    sheet.check_computed(asked)
    folders.check_files_have(sheet, list(roles.values()))
    unanswered = pd.concat([sheet.missing(column) for column in asked], axis=1).all(axis=1)
    sheet.leave_out(unanswered, "rows had no answer and were left out", "no answer")
    if sheet.cells.empty:
        raise InputError(f"{sheet.name} has no answers. Fill in the columns of syllogisms.")

    people = sheet.cells.drop(columns=asked)
    passed_over = [name for name in people if is_code(name[:CODE_LENGTH]) or premises_in(name)]
    if passed_over:
        headers = listing(passed_over, "and", most=COLUMNS_LISTED)
        sheet.notices.append(f"These columns were not taken for answers: {headers}.")
    if "person" not in roles:
        people[GAINED["person"]] = _rows_as_ids(sheet, len(asked))

    rows = people.index.repeat(len(asked))
    column_of_trial = np.tile(np.arange(len(asked)), len(people))
    cells = people.loc[rows].reset_index(drop=True)
    cells[GAINED["syllogism"]] = translated(column_of_trial, asked, _task_in)
    given = sheet.cells[asked].to_numpy(object).ravel()
    cells[GAINED["answer"]] = as_texts(given)
    origins = sheet.origins.loc[rows].reset_index(drop=True)
    origins["under"] = translated(column_of_trial, asked, str)
    return replace(sheet, cells=cells, origins=origins, set_aside=Counter()), GAINED | roles


def _task_in(header: str) -> str:
    return code_in(header) if is_code(code_in(header)) else REPEAT_MARK.sub("", header)


def _rows_as_ids(sheet: Sheet, n_asked: int) -> pd.Categorical:
    """Each row's place, as its id. Two people may agree on a few answers, but not on many."""
    if n_asked >= BEYOND_CHANCE:
        sheet.refuse_any(
            sheet.cells.drop(columns=folders.FILE, errors="ignore").duplicated(),
            "this row repeats an earlier one in every cell. Delete it if it is a copy, or add a "
            "column id if it is another person's.",
        )
    sheet.notices.append("No column of ids was found, so each row is taken as one person.")
    return pd.Categorical([sheet.place(row).removeprefix("row ") for row in sheet.cells.index])
