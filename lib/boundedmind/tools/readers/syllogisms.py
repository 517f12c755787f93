"""`read`: a study of syllogisms from a file, a DataFrame or a bundled name."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from boundedmind import datasets
from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.bundled import is_bundled, load
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NUMBERINGS, SYLLOGISMS
from boundedmind.tools.readers import pooled, trials
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.sheets import Sheet, Source, count_roles
from boundedmind.tools.readers.statements import is_code

PERSON = ("id", "participant", "participantid", "subject", "subjectid", "person", "personid", "pid")
# The usual headers for each role, as `key` writes them, the likeliest first.
ROLES = {
    "person": PERSON,
    "syllogism": ("enctask", "syllogism", "syllog", "task", "premises", "problem", "type", "item"),
    "premise1": ("premise1", "firstpremise"),
    "premise2": ("premise2", "secondpremise"),
    "answer": ("encresponse", "response", "answer", "conclusion"),
    "sequence": ("sequence", "trial", "trialnumber", "trialindex", "order"),
    "sitting": ("sitting", "session", "retest"),
    "count": ("count", "n", "frequency", "freq", "share", "proportion", "percent"),
}

# A header that lists syllogisms or answers is rated like one that names this many roles.
RATING_OF_A_LIST = 2
# Rows of data hold codes and answers too, but fewer distinct ones than these.
CODES_IN_A_LIST = 2
ANSWERS_IN_A_LIST = 4
# A sheet with this many columns of answers is meant as a pooled table, even if it lacks some.
ANSWERS_IN_A_TABLE = 3
# A row that misses 1 by less than this was only rounded, which deserves no notice.
ROUNDING = 1e-6


def knows(cells: list[str], named: Mapping[str, str] | None) -> int:
    """How much a row looks like a header: 0 if not at all."""
    rating = count_roles(cells, ROLES, named)
    codes = {cell for cell in cells if is_code(cell)}
    answers = {pooled.answer_in(cell) for cell in cells} - {None}
    if len(codes) >= CODES_IN_A_LIST or len(answers) >= ANSWERS_IN_A_LIST:
        rating += RATING_OF_A_LIST
    return rating


def read(
    data: Source | Study,
    *,
    figures: str = "modern",
    n: int | None = None,
    columns: Mapping[str, str] | None = None,
    rows: str | None = None,
    sheet: str | None = None,
    need_trials: bool = False,
) -> Study:
    """A `Study` from single trials, one person a row, or a pooled table.

    `figures` says how codes number the figures, and `n` how many people are behind a table of
    shares. `columns` maps a role of `ROLES` to an unfamiliar header. `rows` says what to do with
    rows that do not sum to 1. Whatever was skipped or assumed is in `notices`, and is warned of.
    `need_trials` fetches a bundled study's single trials from their source.

    >>> table = pd.DataFrame({"syllogism": ["AA1"], "A": 9, "I": 1, "E": 0, "O": 0, "NVC": 2})
    >>> read(table).n_trials
    12
    """
    choose(figures, NUMBERINGS, "a numbering of figures")
    if n is not None and n < 1:
        raise InputError("--n is a number of people: make it at least 1.")
    if isinstance(data, str) and not Path(data).is_file() and is_bundled(data):
        data = load(data, trials=need_trials)
    if isinstance(data, Study):
        has_other_n = n not in (None, data.n_participants)
        if figures != "modern" or columns or sheet or has_other_n:
            raise InputError(
                f"{data.name} is read already. --figures, --n, --column and --sheet are for files."
            )
        return replace(data, rows=rows or data.rows)
    _check_exists(data)

    named = dict(columns or {})
    found = open_sheet(data, lambda cells: knows(cells, named), sheet)
    study = _by_form(found, named, figures, n)
    study = replace(study, rows=rows or study.rows)
    _check_people(study, n)

    _note_renormalised_rows(found, study)
    _note_unanswered_syllogisms(found, study)
    found.warn()
    return replace(study, notices=tuple(found.notices))


def _check_exists(data: Source) -> None:
    """Refuse a name that is no file. It may be a bundled study misspelled, so list those."""
    if not isinstance(data, pd.DataFrame) and not Path(data).exists():
        bundled = listing(datasets.cards())
        raise InputError(
            f'"{data}" is neither a file nor a bundled study. Give a path, or {bundled}.'
        )


def _by_form(sheet: Sheet, named: dict[str, str], figures: str, n: int | None) -> Study:
    """Tell from its headers which of four forms a sheet has, and read it as that."""
    roles = sheet.roles(ROLES, named)
    has_task = "syllogism" in roles or trials.has_both_premises(roles)
    if has_task and "answer" in roles:
        if _is_tally(roles, named):
            return pooled.from_tally(sheet, roles, figures, n)
        roles.pop("count", None)
        return trials.from_long(sheet, roles, figures)

    if any(is_code(header) for header in sheet.cells):
        return trials.from_wide(sheet, roles, figures)

    answer_headers = [header for header in sheet.cells if pooled.answer_in(header)]
    if len(answer_headers) >= ANSWERS_IN_A_TABLE:
        return pooled.from_table(sheet, roles, figures, n)

    lacking = "answer" if has_task else "syllogism"
    raise InputError(
        f"{sheet.name} has no column for the {lacking}; it has {listing(sheet.cells, 'and')}. "
        f"Name the right one with --column {lacking}=HEADER."
    )


def _is_tally(roles: dict[str, str], named: dict[str, str]) -> bool:
    """Whether each row says how often an answer was given, instead of being one trial."""
    if "count" not in roles or "syllogism" not in roles:
        return False
    # Beside ids, a column such as "n" means something else, unless the user says that it counts.
    return "person" not in roles or "count" in named


def _check_people(study: Study, n: int | None) -> None:
    """Refuse a number of people that the data contradict."""
    if n is not None and study.n_participants not in (None, n):
        raise InputError(
            f"{study.name} has {study.n_participants} people, but --n says {n}. Leave it out."
        )


def _note_renormalised_rows(sheet: Sheet, study: Study) -> None:
    """Say how many rows will be scaled to sum to 1, and which is furthest from it."""
    if study.rows != "renormalise":
        return
    sums = study.table.sum(axis=1)
    gaps = (sums - 1).abs()
    n_renormalised = (gaps > ROUNDING).sum()
    if n_renormalised:
        furthest = gaps.idxmax()
        sheet.notices.append(
            f"{n_renormalised} rows did not sum to 1 and were renormalised ({furthest} "
            f"summed to {sums[furthest]:.4g}). --rows offers other treatments."
        )


def _note_unanswered_syllogisms(sheet: Sheet, study: Study) -> None:
    """Say so if the study has fewer than all the syllogisms."""
    answered = len(study.table)
    if answered < len(SYLLOGISMS):
        sheet.notices.append(f"Only {answered} of the {len(SYLLOGISMS)} syllogisms were answered.")
