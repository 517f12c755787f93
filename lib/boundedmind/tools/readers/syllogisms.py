"""`read`: a study of syllogisms from a file, a DataFrame or a bundled name."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from boundedmind import datasets
from boundedmind.errors import InputError, Notice, choose, listing
from boundedmind.syllogisms.bundled import is_bundled, load
from boundedmind.syllogisms.study import Study
from boundedmind.tools.readers import pooled, trials
from boundedmind.tools.readers.sheets import Sheet, Source, count_roles, open_sheet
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


def knows(cells: list[str], named: Mapping[str, str] | None) -> int:
    """How much a row looks like a header. Rows of data hold codes and answers too, but few."""
    codes, answers = set(filter(is_code, cells)), set(map(pooled.answer_in, cells)) - {None}
    return count_roles(cells, ROLES, named) + 2 * (len(codes) > 1 or len(answers) > 3)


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
    choose(figures, ("modern", "scholastic"), "a numbering of figures")
    if n is not None and n < 1:
        raise InputError("--n is a number of people: make it at least 1.")
    if isinstance(data, str) and not Path(data).is_file() and is_bundled(data):
        data = load(data, trials=need_trials)
    if isinstance(data, Study):
        if figures != "modern" or columns or sheet or n not in (None, data.n_participants):
            raise InputError(
                f"{data.name} is read already. --figures, --n, --column and --sheet are for files."
            )
        return replace(data, rows=rows or data.rows)
    if not isinstance(data, pd.DataFrame) and not Path(data).exists():
        bundled = listing(datasets.cards())
        raise InputError(
            f'"{data}" is neither a file nor a bundled study. Give a path, or {bundled}.'
        )

    named = dict(columns or {})
    found = open_sheet(data, lambda cells: knows(cells, named), sheet)
    study = _by_form(found, named, figures, n)
    study = replace(study, rows=rows or study.rows)
    gap = (study.table.sum(axis=1) - 1).abs()
    if study.rows == "renormalise" and (gap > 1e-6).any():
        found.notices.append(
            f"{(gap > 1e-6).sum()} rows did not sum to 1 and were renormalised ({gap.idxmax()} "
            f"summed to {study.table.loc[gap.idxmax()].sum():.4g}). --rows offers other treatments."
        )
    if len(study.table) < 64:
        found.notices.append(f"Only {len(study.table)} of the 64 syllogisms were answered.")
    if n is not None and study.n_participants not in (None, n):
        raise InputError(
            f"{study.name} has {study.n_participants} people, but --n says {n}. Leave it out."
        )
    for notice in found.notices:
        warnings.warn(f"{study.name}: {notice}", Notice, stacklevel=2)
    return replace(study, notices=tuple(found.notices))


def _by_form(sheet: Sheet, named: dict[str, str], figures: str, n: int | None) -> Study:
    roles = sheet.roles(ROLES, named)
    has_task = "syllogism" in roles or ("premise1" in roles and "premise2" in roles)
    if has_task and "answer" in roles:
        if (
            "count" in roles
            and "syllogism" in roles
            and ("person" not in roles or "count" in named)
        ):
            return pooled.from_tally(sheet, roles, figures, n)
        roles.pop("count", None)
        return trials.from_long(sheet, roles, figures)
    if any(map(is_code, sheet.cells)):
        return trials.from_wide(sheet, roles, figures)
    if sum(pooled.answer_in(header) is not None for header in sheet.cells) > 2:
        return pooled.from_table(sheet, roles, figures, n)
    lacking = "answer" if has_task else "syllogism"
    raise InputError(
        f"{sheet.name} has no column for the {lacking}; it has {listing(sheet.cells, 'and')}. "
        f"Name the right one with --column {lacking}=HEADER."
    )
