"""Each trial's syllogism and answer as codes, from whichever columns hold them."""

from typing import NoReturn

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.statements import Task
from boundedmind.syllogisms.task import CONCLUSIONS, NVC, QUANTIFIERS
from boundedmind.tools.readers.forms.statements import (
    is_quantifier,
    read_answer,
    read_direction,
    read_quantifier,
    read_task,
)
from boundedmind.tools.readers.sheets import Sheet, first_row, is_missing

# The column of syllogisms that a sheet with one person a row gains when it is unfolded.
UNFOLDED_TASK = "_task"
# PsychoPy writes this where no response was made.
PYTHONS_NOTHING = "None"

NOT_A_TRIAL = "Leave out rows that are no trials, such as practice, with --where COLUMN=VALUE."
TASK_HELP = f"If another column holds the syllogism, give --column syllogism=HEADER. {NOT_A_TRIAL}"
ANSWER_HELP = f"Translate buttons or other labels with --recode 0=Aac,1=Aca,… {NOT_A_TRIAL}"


def has_both_premises(roles: dict[str, str]) -> bool:
    """Whether each premise has a column of its own."""
    return "premise1" in roles and "premise2" in roles


def task_columns(roles: dict[str, str]) -> list[str]:
    """The column of syllogisms, or those of both premises."""
    if has_both_premises(roles):
        return [roles["premise1"], roles["premise2"]]
    return [roles["syllogism"]]


def answer_columns(roles: dict[str, str]) -> list[str]:
    """The column of answers, or those of an answer in two steps."""
    return [roles[role] for role in ("answer", "quantifier", "direction") if role in roles]


def leave_out_unanswered(sheet: Sheet, roles: dict[str, str]) -> None:
    """Set aside the trials with no answer, or with only the first half of one."""
    first_step = answer_columns(roles)[0]
    unanswered = sheet.missing(first_step)
    unanswered |= _none_for_no_answer(sheet, first_step)
    sheet.leave_out(unanswered, "trials had no answer and were left out", "no answer")

    if "direction" in roles:
        concludes = sheet.rows_where(first_step, _needs_direction)
        undirected = sheet.rows_where(roles["direction"], _is_no_direction)
        why = "trials had a quantifier but no direction, and were left out"
        sheet.leave_out(concludes & undirected, why, "no direction")
    if sheet.cells.empty:
        raise InputError(
            f'{sheet.name} has no answers under "{first_step}". Fill them in, or name their '
            "column with --column answer=HEADER."
        )


def coded(sheet: Sheet, roles: dict[str, str], figures: str) -> pd.DataFrame:
    """The columns "syllogism" and "answer", as categories. Every distinct wording is read once."""
    texts = sheet.cells[task_columns(roles) + answer_columns(roles)]
    wording_of_trial = _wordings(texts)
    # Wordings are numbered as they first appear, so each new one raises the running maximum.
    highest_so_far = np.maximum.accumulate(wording_of_trial)
    first_trials = highest_so_far.searchsorted(np.arange(highest_so_far[-1] + 1))
    codes = _read_wordings(sheet, roles, texts.iloc[first_trials], figures)
    _check_directions(sheet, codes.answer)
    columns = {label: pd.Categorical(codes[label]).take(wording_of_trial) for label in codes}
    return pd.DataFrame(columns, texts.index)


def _wordings(texts: pd.DataFrame) -> np.ndarray:
    """A number for each row, which rows with the same texts share."""
    first, *others = (column.astype("category").array for _, column in texts.items())
    numbers = first.codes.astype(np.int64)
    for cells in others:
        numbers, _ = pd.factorize(numbers * len(cells.categories) + cells.codes)
    return numbers


def _read_wordings(
    sheet: Sheet, roles: dict[str, str], wordings: pd.DataFrame, figures: str
) -> pd.DataFrame:
    """The codes of rows that hold a task, in one cell or two, and then an answer."""
    n_task_cells = len(task_columns(roles))
    is_in_steps = "quantifier" in roles or "direction" in roles
    is_unfolded = UNFOLDED_TASK in wordings

    def refuse(row: int, asked: str, problem: str) -> NoReturn:
        sheet.refuse(f"{sheet.place(row)}, under {asked}" if is_unfolded else row, problem)

    codes = []
    for row, cells in zip(wordings.index.tolist(), wordings.to_numpy(object).tolist()):
        asked, given = cells[:n_task_cells], cells[n_task_cells:]
        try:
            task = read_task(tuple(asked), figures)
        except InputError as error:
            refuse(row, asked[0], f"{error} {TASK_HELP}")
        try:
            answer = _in_steps(*given) if is_in_steps else _at_once(given[0], task)
        except InputError as error:
            refuse(row, asked[0], f"{error} {ANSWER_HELP}")
        codes.append((task.syllogism, answer))
    return pd.DataFrame(codes, wordings.index, columns=["syllogism", "answer"], dtype=object)


def _at_once(text: str, task: Task) -> str:
    """An answer that stands in one cell. A word such as Some has no direction."""
    try:
        return read_answer(text, task.a, task.c)
    except InputError:
        if is_quantifier(text):
            return read_quantifier(text)
        raise


def _in_steps(quantifier: str, direction: str | None = None) -> str:
    """An answer from its quantifier and any direction. NVC has none, whatever the cell says."""
    code = read_quantifier(quantifier)
    if code == NVC or direction is None:
        return code
    return code + read_direction(direction)


def _needs_direction(text: str) -> bool:
    return is_quantifier(text) and read_quantifier(text) != NVC


def _is_no_direction(text: str) -> bool:
    return is_missing(text) or text == PYTHONS_NOTHING


def _none_for_no_answer(sheet: Sheet, column: str) -> pd.Series:
    """Where an answer is "None". Among quantifiers, "No" must be written in another way."""
    is_none = sheet.rows_where(column, lambda text: text == PYTHONS_NOTHING)
    if not is_none.any():
        return is_none
    others = [text for text in sheet.texts(column) if text != PYTHONS_NOTHING]
    quantifiers = {read_quantifier(text) for text in others if is_quantifier(text)} - {NVC}
    if quantifiers and "E" not in quantifiers:
        sheet.refuse_any(
            is_none,
            '"None" could be the quantifier No, or no answer. Give --recode None=No for the '
            "first, or --recode None= for the second.",
        )
    return is_none


def _check_directions(sheet: Sheet, answers: pd.Series) -> None:
    """Refuse a mixture of answers with a direction, such as Iac, and without one, such as I."""
    bare = answers.isin(QUANTIFIERS)
    if bare.any() and answers.isin(CONCLUSIONS).any():
        sheet.refuse(
            first_row(bare),
            f'"{answers[bare].iloc[0]}" has no direction, but other answers do. Give one '
            "for all, as in Iac, or for none.",
        )
