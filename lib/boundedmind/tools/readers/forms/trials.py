"""Sheets with one trial a row."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.syllogisms.study import Study
from boundedmind.tools.readers.forms import answers, doubts, remarks
from boundedmind.tools.readers.forms.order import in_order
from boundedmind.tools.readers.sheets import REPEATED_ROWS, Sheet

# The columns that every study's trials have.
OURS = ("person", "sitting", "syllogism", "answer")
# The columns of these roles become ours. All others are passed on as they are.
LABEL_OF_ROLE = {
    "person": "person",
    "syllogism": "syllogism",
    "answer": "answer",
    "quantifier": "answer",
    "direction": "answer",
}


def from_long(
    sheet: Sheet,
    roles: dict[str, str],
    figures: str,
    answer_is_named: bool = False,
    recode: Callable[[str], str] = str,
) -> Study:
    """The study in a sheet, once nothing speaks against its answers being people's own.

    The answers are translated already. `recode` does the same for a column that may rival them.
    """
    doubts.check_kind_of_task(sheet, roles)
    answers.leave_out_unanswered(sheet, roles)
    codes = answers.coded(sheet, roles, figures)
    doubts.check_answers(sheet, roles, codes, answer_is_named, recode)
    # Without ids, equal rows are just people who agree.
    if "person" in roles:
        _note_copies(sheet, sheet.cells[roles["person"]], codes.syllogism)
        remarks.note_ids_in_several_files(sheet, roles)
    return from_codes(sheet, roles, codes)


def from_codes(sheet: Sheet, roles: dict[str, str], codes: pd.DataFrame) -> Study:
    """The study in a sheet whose syllogisms and answers have been read."""
    others = _other_columns(sheet, roles)
    trials = _trials(sheet, roles, codes, others)
    study = replace(Study.from_trials(sheet.name, trials), renamed=_renamed(roles, others))
    assert study.trials is not None
    trials = study.trials

    nameless = sheet.cells[roles["person"]] == "" if "person" in roles else None
    if nameless is None or nameless.all():
        each_file = ""
        if len(sheet.files) > 1:
            each_file = ", or --column person=file if each file is a person"
        sheet.notices.append(
            "No ids were found, so the answers are pooled. Name their column with "
            f"--column person=HEADER{each_file}."
        )
        return replace(study, trials=None, n_participants=None)

    sheet.note(nameless, "trials have a blank id; they count in the pooled table and for no person")
    remarks.note_missing_ids(sheet, roles["person"])
    if nameless.any():
        trials = trials[trials.person != ""].reset_index(drop=True)
        study = replace(study, n_participants=trials.person.nunique())
    sheet.notices.extend(remarks.on_coverage(trials, "sitting" in roles))
    return replace(study, trials=_with_plain_text(trials))


def _note_copies(sheet: Sheet, people: pd.Series, syllogisms: pd.Series) -> None:
    """Count the rows that repeat another. Comparing two columns first spares most of the work."""
    person = people.astype("category").cat.codes.to_numpy(np.int64)
    asked = person * len(syllogisms.cat.categories) + syllogisms.cat.codes.to_numpy()
    if np.bincount(asked).max() > 1:
        sheet.note(sheet.cells.duplicated(), f"{REPEATED_ROWS}; delete them if they are copies")


def _trials(
    sheet: Sheet, roles: dict[str, str], codes: pd.DataFrame, others: dict[str, str]
) -> pd.DataFrame:
    """Our columns and the user's others, in the order in which the trials were given."""
    order, repetition = in_order(sheet, roles)

    def column(header: str) -> pd.Categorical:
        return sheet.cells[header].astype("category").array[order]

    trials = {label: codes[label].array[order] for label in codes}
    trials["person"] = column(roles["person"]) if "person" in roles else ""
    trials |= {label: column(header) for label, header in others.items()}
    if "sitting" in roles:
        trials["sitting"] = column(roles["sitting"])
    else:
        numbers = [str(number + 1) for number in range(repetition.max() + 1)]
        trials["sitting"] = pd.Categorical.from_codes(repetition[order], numbers)
    return pd.DataFrame(trials, copy=False)


def _other_columns(sheet: Sheet, roles: dict[str, str]) -> dict[str, str]:
    """The columns that are passed on as they are, by the label that each has among the trials."""
    used_up = [column for role, column in roles.items() if role in LABEL_OF_ROLE]
    others = {}
    for column in sheet.cells.columns.drop(used_up):
        clashes = column in OURS and roles.get(column) != column
        label = f"{column} (column)" if clashes else column
        others[label] = column
    return others


def _renamed(roles: dict[str, str], others: dict[str, str]) -> dict[str, str]:
    """The label among the trials of each header that is not its own label."""
    labels = {
        column: LABEL_OF_ROLE[role] for role, column in roles.items() if role in LABEL_OF_ROLE
    }
    labels |= {column: label for label, column in others.items()}
    return {header: label for header, label in labels.items() if header != label}


def _with_plain_text(trials: pd.DataFrame) -> pd.DataFrame:
    """Ids and labels as ordinary text. Until now they were categories, which are quicker."""
    columns = dict(trials.items())
    for label in trials.columns.drop(["syllogism", "answer"]):
        cells = trials[label].array
        texts = cells.categories.to_numpy(object).take(cells.codes)
        columns[label] = pd.Series(texts, dtype=object, copy=False)
    return pd.DataFrame(columns, copy=False)
