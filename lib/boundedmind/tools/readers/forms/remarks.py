"""Notices on single trials: what was pooled, and what may not belong among them."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from boundedmind.errors import listing
from boundedmind.tools.readers.forms.statements import is_direction
from boundedmind.tools.readers.headers import PERSON, key
from boundedmind.tools.readers.opening.folders import FILE
from boundedmind.tools.readers.sheets import Sheet

# A notice lists this many people by their ids.
PEOPLE_LISTED = 3
PRACTICE = ("practice", "practise")
SAYS_YES = ("1", "true", "yes")
# A column with more values than this holds no labels of phases.
MOST_PHASES = 50
# PsychoPy counts the rounds of each loop in a column whose header ends so.
LOOP_COUNTER = ".thisN"
POOLED = "have several sittings, which were pooled"


def note_practice(sheet: Sheet, chosen_by: Collection[str]) -> None:
    """Point out trials that are marked as practice, except in columns that `--where` has used."""
    for column in sheet.cells.columns.difference(list(chosen_by), sort=False):
        if column.endswith(LOOP_COUNTER):
            if not any(chosen.endswith(LOOP_COUNTER) for chosen in chosen_by):
                _note_some(sheet, column, "", f"lie outside the loop of {column}")
        elif len(sheet.cells[column].cat.categories) <= MOST_PHASES:
            is_a_flag = any(word in key(column) for word in PRACTICE)
            for text in sheet.cells[column].cat.categories:
                if key(text).startswith(PRACTICE) or (is_a_flag and key(text) in SAYS_YES):
                    _note_some(sheet, column, text, "are marked as practice")


def note_other_ids(sheet: Sheet, roles: dict[str, str]) -> None:
    """Point out a second column of ids that counts another number of people."""
    ids = roles["person"]
    for column in sheet.cells:
        if key(column) not in PERSON or column in roles.values():
            continue
        used, other = sheet.cells[ids].nunique(), sheet.cells[column].nunique()
        if other > 1 and other != used:
            sheet.notices.append(
                f'"{ids}" was taken for the person, and has {used:,} ids. If "{column}" with its '
                f"{other:,} is meant, give --column person={column}."
            )


def note_missing_ids(sheet: Sheet, column: str) -> None:
    """An id stays text, but one such as NA may stand for several people who have none."""
    looks_missing = sheet.missing(column) & (sheet.cells[column] != "")
    sheet.note(
        looks_missing,
        f"trials have an id such as NA, which was taken for one person; --where '{column}!=' "
        "leaves them out",
    )


def note_unused_direction(sheet: Sheet, column: str) -> None:
    """Beside answers that have no direction, a column of directions may be their second step."""
    if any(map(is_direction, sheet.texts(column))):
        sheet.notices.append(
            f'"{column}" was not used. If it is part of people\'s answers, give --column '
            f"direction={column}."
        )


def note_unused_counts(sheet: Sheet, person: str, count: str) -> None:
    """Ids that never repeat may only number the rows of a tally."""
    if sheet.cells[person].is_unique:
        sheet.notices.append(
            f'Each row was taken for one trial. If "{count}" says how often its answer was given, '
            f"give --column count={count}."
        )


def note_ids_in_several_files(sheet: Sheet, roles: dict[str, str]) -> None:
    """Two people who were given the same id would count as one."""
    if len(sheet.files) < 2 or roles["person"] == FILE or "sitting" in roles:
        return
    files = sheet.cells[FILE].groupby(sheet.cells[roles["person"]], observed=True).nunique()
    shared = [person for person in files.index[files > 1] if person]
    if shared:
        sheet.notices.append(
            f"{len(shared):,} ids stand in several files ({_some(shared)}), and each was taken "
            "for one person. If every file is another person, give --column person=file."
        )


def on_coverage(trials: pd.DataFrame, sittings_are_marked: bool) -> list[str]:
    """Sentences on who answered fewer syllogisms than the study has, and who answered again."""
    person, people = pd.factorize(trials.person)
    syllogism = trials.syllogism.cat.codes.to_numpy()
    n_syllogisms = len(trials.syllogism.cat.categories)
    counts = np.bincount(person * n_syllogisms + syllogism, minlength=len(people) * n_syllogisms)
    counts = counts.reshape(len(people), n_syllogisms)

    sentences = []
    incomplete = people[np.count_nonzero(counts, axis=1) < np.count_nonzero(counts.any(axis=0))]
    if len(incomplete):
        sentences.append(
            f"{len(incomplete):,} of {len(people):,} people answered only some of the "
            f"syllogisms ({_some(incomplete)})."
        )
    n_again = np.count_nonzero(counts.max(axis=1) > 1)
    # Counting each person's sittings is slow, and most studies plainly have one.
    sittings = on_sittings(trials) if n_again or sittings_are_marked else []
    if n_again and not sittings:
        sentences.append(
            f"{n_again:,} of {len(people):,} people answered a syllogism more than once, and all "
            "their answers were pooled. If there were several sittings, name their column with "
            "--column sitting=HEADER."
        )
    return sentences + sittings


def on_sittings(visits: pd.DataFrame) -> list[str]:
    """A sentence if anyone came more than once. `visits` has the columns person and sitting."""
    sittings = visits.groupby("person", observed=True).sitting.nunique()
    n_returned = (sittings > 1).sum()
    if not n_returned:
        return []
    return [
        f"{n_returned:,} of {len(sittings):,} people {POOLED}. --by sitting fits each by itself."
    ]


def _note_some(sheet: Sheet, column: str, value: str, what: str) -> None:
    """Count the trials that have a value, unless all of them do."""
    marked = sheet.cells[column] == value
    if not marked.all():
        flag = f"--where '{column}!={value}'"
        sheet.note(marked, f"trials {what} and were used; {flag} leaves them out")


def _some(people: Collection[str]) -> str:
    return listing(people, "and", most=PEOPLE_LISTED)
