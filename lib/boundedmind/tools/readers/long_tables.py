"""The steps that the readers of select-all answers and of ordinary judgments share."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any, TypeVar

import pandas as pd

from boundedmind.datasets import fetched
from boundedmind.errors import InputError, listing
from boundedmind.provenance import Provenance
from boundedmind.tools.readers.forms import remarks
from boundedmind.tools.readers.forms.order import in_order
from boundedmind.tools.readers.headers import UsualHeaders
from boundedmind.tools.readers.opening import folders, open_sheet
from boundedmind.tools.readers.opening.frames import FIRST_ROW, open_frame
from boundedmind.tools.readers.selection import Where, conditions, keep_rows
from boundedmind.tools.readers.sheets import REPEATED_ROWS, Knows, Sheet, Source

AnyStudy = TypeVar("AnyStudy", bound=Any)


def names_a_public_study(data: object, kind: str) -> bool:
    """Whether this is the name of one of this kind. A file that is called the same comes first."""
    return isinstance(data, str) and not os.path.isfile(data) and data in fetched.cards(kind)


def opened(
    data: Source,
    usual: UsualHeaders,
    knows: Knows,
    named: Mapping[str, str],
    sheet: str | None,
    where: Where,
) -> tuple[Sheet, dict[str, str]]:
    """The rows that `where` keeps, and the column of each role that the sheet has."""
    found = open_sheet(data, knows, sheet)
    wishes = conditions(where)
    folders.offer_file_column(found, [*named.values(), *(wish.header for wish in wishes)])
    roles = found.roles(usual, named)
    chosen_by = keep_rows(found, wishes, roles)
    remarks.note_practice(found, chosen_by)
    return found, roles


def require(sheet: Sheet, roles: Collection[str], *needed: str) -> None:
    """Refuse a sheet that lacks a column for one of these roles."""
    for role in needed:
        if role not in roles:
            each_file = ", or person=file if each file is a person" if role == "person" else ""
            raise InputError(
                f"{sheet.name} has no column for the {role}; it has {listing(sheet.cells, 'and')}. "
                f"Name the right one with --column {role}=HEADER{each_file}."
            )


def check_people(sheet: Sheet, roles: dict[str, str], named: Collection[str]) -> None:
    """Leave out trials that belong to nobody, and point out ids and rows that are in doubt."""
    ids = roles["person"]
    sheet.leave_out(sheet.cells[ids] == "", "trials had a blank id and were left out", "no id")
    if sheet.cells.empty:
        raise InputError(f'{sheet.name} has no trial with both an answer and an id under "{ids}".')
    remarks.note_missing_ids(sheet, ids)
    remarks.note_ids_in_several_files(sheet, roles)
    if "person" not in named:
        remarks.note_other_ids(sheet, roles)
    # Without a number for each trial, equal rows are just a person who answered alike.
    if "sequence" in roles or "sitting" in roles:
        sheet.note(sheet.cells.duplicated(), f"{REPEATED_ROWS}; delete them if they are copies")
    folders.note_unused_files(sheet)


def in_order_given(
    sheet: Sheet, roles: dict[str, str], ours: pd.DataFrame, used_up: Collection[str]
) -> pd.DataFrame:
    """Our columns for the sheet's rows, and its others as text, in the order of the trials."""
    others = sheet.cells.drop(columns=list(used_up)).astype(object)
    clashing = {header: f"{header} (column)" for header in others if header in ours}
    trials = ours.loc[sheet.cells.index].join(others.rename(columns=clashing))
    order, _ = in_order(sheet, roles)
    return trials.iloc[order]


def read_already(study: AnyStudy, where: Where, **for_files: object) -> AnyStudy:
    """A study that needs no reading, with the trials that `where` keeps."""
    given = [f"--{name}" for name, value in for_files.items() if value]
    if given:
        raise InputError(f"{study.name} is read already. Leave out {listing(given, 'and')}.")
    n_trials = len(study.trials)
    before = study.provenance or Provenance({}, n_trials, n_trials, form=f"the study {study.name}")
    if not conditions(where):
        return replace(study, provenance=before)

    sheet: Sheet = open_frame(study.trials, study.name)
    keep_rows(sheet, conditions(where), study.headers)
    kept = study.from_trials(study.name, study.trials.iloc[sheet.cells.index - FIRST_ROW])
    set_aside = {**before.set_aside, **sheet.set_aside}
    provenance = replace(before, used=len(kept.trials), set_aside=set_aside)
    return replace(kept, notices=(*study.notices, *sheet.notices), provenance=provenance)
