"""Sheets of single answers: one trial a row, or one person a row."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import CONCLUSIONS, QUANTIFIERS
from boundedmind.tools.readers.sheets import REPEATED_ROWS, Sheet, check_size, first_row, key
from boundedmind.tools.readers.statements import SELECT_ALL, is_code, read_answer, read_task

# The columns that every study's trials have.
OURS = ("person", "sitting", "syllogism", "answer")
# The columns that a sheet with one person a row gains when it is unfolded to one trial a row.
UNFOLDED_TASK = "_task"
UNFOLDED_ANSWER = "_answer"
# A notice lists this many people by their ids.
PEOPLE_LISTED = 3


class Supported(NamedTuple):
    """The one value that we can use in a column, and what to say about any other."""

    value: str
    problem: str


# CCOBRA's files say what kind of task each trial is. Headers and values are as `key` writes them.
SUPPORTED = {
    "domain": Supported(
        "syllogistic", 'the domain "{}" is not supported. Keep only the syllogistic trials.'
    ),
    "responsetype": Supported(
        "singlechoice", f'"{{}}" is not single-choice: verification and {SELECT_ALL}'
    ),
}


def from_long(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """One trial a row."""
    _check_supported(sheet)
    # Without ids, equal rows are just people who agree.
    if "person" in roles:
        sheet.note(sheet.cells.duplicated(), f"{REPEATED_ROWS}; delete them if they are copies")
    return _study(sheet, roles, figures)


def from_wide(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """One person a row and one syllogism a column, taken as asked from left to right."""
    asked = [column for column in sheet.cells if is_code(_code_in(column))]
    check_size(sheet.name, len(asked) * len(sheet.cells))

    people = sheet.cells.drop(columns=asked)
    if "person" not in roles:
        sheet.notices.append("No column of ids was found, so each row is taken as one person.")
        people = people.assign(row=people.index.astype(str))
        roles = roles | {"person": "row"}
    sheet.note(sheet.cells.duplicated(), REPEATED_ROWS)

    unfolded = Sheet(sheet.name, _unfold(people, sheet.cells[asked]), sheet.notices)
    unfolded_roles = {
        "person": roles["person"],
        "syllogism": UNFOLDED_TASK,
        "answer": UNFOLDED_ANSWER,
    }
    if "sitting" in roles:
        unfolded_roles["sitting"] = roles["sitting"]
    return _study(unfolded, unfolded_roles, figures)


def has_both_premises(roles: dict[str, str]) -> bool:
    """Whether each premise has a column of its own."""
    return "premise1" in roles and "premise2" in roles


def _check_supported(sheet: Sheet) -> None:
    """Refuse the first trial that says that it is another kind of task."""
    for column in sheet.cells:
        supported = SUPPORTED.get(key(column))
        if supported is None:
            continue
        values = sheet.cells[column]
        for value in values.unique():
            if key(value) not in (supported.value, ""):
                sheet.refuse(first_row(values == value), supported.problem.format(value))


def _code_in(header: str) -> str:
    """A header without what follows in brackets, as in "AA1 (5)" for a second column AA1."""
    code, _, _ = header.partition(" (")
    return code


def _unfold(people: pd.DataFrame, answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each cell of `answers`, which keeps the number and the cells of its person."""
    codes = [_code_in(header) for header in answers]
    repeated = people.loc[people.index.repeat(len(codes))]
    trials = {
        UNFOLDED_TASK: np.tile(codes, len(people)),
        UNFOLDED_ANSWER: answers.to_numpy().ravel(),
    }
    return repeated.assign(**trials)


def _study(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """The study in a sheet that has one trial a row."""
    sheet.leave_out(sheet.missing(roles["answer"]), "trials had no answer and were left out")
    if sheet.cells.empty:
        raise InputError(f"{sheet.name} has no answers. Fill in the column of responses.")

    trials = _coded(sheet, roles, figures)
    trials["person"] = _texts(sheet, roles["person"]) if "person" in roles else ""
    for label, column in _other_columns(sheet, roles).items():
        trials[label] = _texts(sheet, column)
    trials = _in_order(sheet, roles, trials)

    study = Study.from_trials(sheet.name, trials)
    nameless = trials.person == ""
    if nameless.all():
        sheet.notices.append(
            "No ids were found, so the answers are pooled. Name their column with "
            "--column person=HEADER."
        )
        return replace(study, trials=None, n_participants=None)
    sheet.note(nameless, "trials have a blank id; they count in the pooled table and for no person")
    _note_incomplete_people(sheet, trials[~nameless], len(study.table))
    return _without_nameless_trials(study) if nameless.any() else study


def _texts(sheet: Sheet, column: str) -> np.ndarray:
    """A column's cells by position, since row numbers repeat in an unfolded sheet."""
    return sheet.cells[column].to_numpy(object)


def _other_columns(sheet: Sheet, roles: dict[str, str]) -> dict[str, str]:
    """The columns that are passed on as they are, by the label that each has among the trials."""
    used_up = [column for role, column in roles.items() if role not in ("sitting", "sequence")]
    others = {}
    for column in sheet.cells.columns.drop(used_up):
        clashes = column in OURS and roles.get(column) != column
        label = f"{column} (column)" if clashes else column
        others[label] = column
    return others


def _without_nameless_trials(study: Study) -> Study:
    """The study with the same pooled table, and only those single trials that have an id."""
    assert study.trials is not None
    named = study.trials[study.trials.person != ""].reset_index(drop=True)
    return replace(study, trials=named, n_participants=named.person.nunique())


def _note_incomplete_people(sheet: Sheet, trials: pd.DataFrame, n_syllogisms: int) -> None:
    """Say who answered fewer syllogisms than the study has."""
    answered = trials.groupby("person", sort=False).syllogism.nunique()
    incomplete = answered.index[answered < n_syllogisms]
    if not incomplete.empty:
        sheet.notices.append(
            f"{len(incomplete):,} of {len(answered):,} people answered only some of the "
            f"syllogisms ({listing(incomplete, 'and', most=PEOPLE_LISTED)})."
        )


def _coded(sheet: Sheet, roles: dict[str, str], figures: str) -> pd.DataFrame:
    """Each trial's syllogism and answer as codes. Every distinct wording is read once."""
    task_roles = ["premise1", "premise2"] if has_both_premises(roles) else ["syllogism"]
    columns = [roles[role] for role in (*task_roles, "answer")]
    texts = sheet.cells[columns]

    wording_of_trial = texts.groupby(columns, sort=False, observed=True).ngroup().to_numpy()
    _, first_trials = np.unique(wording_of_trial, return_index=True)
    coded = _read_wordings(sheet, texts.iloc[first_trials], figures)
    _check_directions(sheet, coded.answer)
    return coded.iloc[wording_of_trial].set_axis(texts.index)


def _read_wordings(sheet: Sheet, wordings: pd.DataFrame, figures: str) -> pd.DataFrame:
    """The codes of rows that hold a task, in one cell or two, and then an answer."""
    is_unfolded = UNFOLDED_TASK in wordings
    codes = []
    for row, *asked, answer in wordings.itertuples(name=None):
        try:
            task = read_task(tuple(asked), figures)
            codes.append((task.syllogism, read_answer(answer, task.a, task.c)))
        except InputError as error:
            place = f"{row}, under {asked[0]}" if is_unfolded else row
            sheet.refuse(place, str(error))
    return pd.DataFrame(codes, wordings.index, columns=["syllogism", "answer"], dtype=object)


def _check_directions(sheet: Sheet, answers: pd.Series) -> None:
    """Refuse a mixture of answers with a direction, such as Iac, and without one, such as I."""
    bare = answers.isin(QUANTIFIERS)
    if bare.any() and answers.isin(CONCLUSIONS).any():
        sheet.refuse(
            first_row(bare),
            f'"{answers[bare].iloc[0]}" has no direction, but other answers do. Give one '
            "for all, as in Iac, or for none.",
        )


def _in_order(sheet: Sheet, roles: dict[str, str], trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's trials by sitting, then by sequence, then as in the file.

    The result has a column "sitting", whether or not the sheet has one.
    """
    person, _ = pd.factorize(trials.person)
    sitting = np.zeros(len(trials))
    if "sitting" in roles:
        sitting = _sitting_ranks(sheet.cells[roles["sitting"]])

    sequence = _sequence_numbers(sheet, roles)
    if sequence is None:
        sequence = np.arange(len(trials))
        repetition = np.zeros(len(trials), dtype=int)
    else:
        # A number that comes again starts a later sitting, marked as such or not.
        same_number = pd.Series(sequence).groupby([person, sitting, sequence])
        repetition = same_number.cumcount().to_numpy()

    if "sitting" in roles:
        trials["sitting"] = _texts(sheet, roles["sitting"])
    else:
        trials["sitting"] = (repetition + 1).astype(str)
    # The last of these keys is the first to be sorted by.
    return trials.iloc[np.lexsort((sequence, repetition, sitting, person))]


def _sitting_ranks(labels: pd.Series) -> np.ndarray:
    """Sittings follow their numbers if they all have one, and otherwise their first appearance."""
    numbers = _as_numbers(labels)
    if numbers is not None:
        return numbers
    by_appearance, _ = pd.factorize(labels)
    return by_appearance


def _sequence_numbers(sheet: Sheet, roles: dict[str, str]) -> np.ndarray | None:
    """The number of each trial in its sequence, if the sheet gives one for all."""
    if "sequence" not in roles:
        return None
    column = roles["sequence"]
    numbers = _as_numbers(sheet.cells[column])
    if numbers is None:
        sheet.notices.append(f'"{column}" is not all numbers, so the order of the file is used.')
    return numbers


def _as_numbers(labels: pd.Series) -> np.ndarray | None:
    """Labels as numbers, or None if any is not a number. Each distinct label is read once."""
    label_of_trial, distinct = pd.factorize(labels)
    texts = pd.Series(np.array(distinct, object)).str.replace(",", ".")
    numbers = pd.to_numeric(texts, errors="coerce")
    if numbers.isna().any():
        return None
    return numbers.to_numpy()[label_of_trial]
