"""`read`: a study of syllogisms from files, a DataFrame or a bundled name."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from numbers import Real

import pandas as pd

from boundedmind import datasets
from boundedmind.datasets import fetched
from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NUMBERINGS, SYLLOGISMS
from boundedmind.tools.readers import studies
from boundedmind.tools.readers.forms import answers, doubts, pooled, remarks, ticks, trials, wide
from boundedmind.tools.readers.forms.cells import CELLS
from boundedmind.tools.readers.forms.detection import ROLES, Form, form_of, knows
from boundedmind.tools.readers.forms.statements import is_code
from boundedmind.tools.readers.opening import folders, open_sheet
from boundedmind.tools.readers.recoding import Recode, Recoding
from boundedmind.tools.readers.selection import Condition, Where, conditions, keep_rows
from boundedmind.tools.readers.sheets import Sheet, Source

MAX_PEOPLE = 10**7
MOST_NAMES = 30
# A row that misses 1 by less than this was only rounded, which deserves no notice.
ROUNDING = 1e-6
POOLED_READERS = {
    Form.TABLE: pooled.from_table,
    Form.TRANSPOSED: pooled.from_transposed,
    Form.TALLY: pooled.from_tally,
}


@dataclass(frozen=True)
class _Options:
    """What the user has said about the data."""

    figures: str
    n: int | None
    cells: str | None
    named: dict[str, str]
    wishes: list[Condition]
    recoding: Recoding


def read(
    data: Source | Study,
    *,
    figures: str = "modern",
    n: int | None = None,
    columns: Mapping[str, str] | None = None,
    rows: str | None = None,
    sheet: str | None = None,
    need_trials: bool = False,
    where: Where = None,
    recode: Recode = None,
    cells: str | None = None,
) -> Study:
    """A `Study` from single trials, one person a row, or a pooled table.

    `data` is a file, a folder, a list of them, a DataFrame or a bundled name. `columns` maps a role
    of `ROLES` to an unfamiliar header. `where` keeps rows, as "task=test" or {"task": "test"} does,
    and `recode` translates answers, as "0=Aac,1=Aca" or {0: "Aac", 1: "Aca"} does. `figures` says
    how codes number the figures. Of a pooled table, `cells` says whether it holds "counts",
    "percent" or "proportions", `n` how many people are behind it, and `rows` what to do with rows
    that do not sum to 1. `need_trials` fetches a bundled study's single trials from their source.

    The study's `provenance` says what was read. Whatever else should be known is in its `notices`,
    and is warned of.

    >>> table = pd.DataFrame({"syllogism": ["AA1"], "A": 9, "I": 1, "E": 0, "O": 0, "NVC": 2})
    >>> read(table).n_trials
    12
    """
    options = _Options(
        figures, n, cells, dict(columns or {}), conditions(where), Recoding.of(recode)
    )
    _check_options(options)
    if studies.names_a_bundled_study(data):
        data = studies.bundled(str(data), need_trials or bool(options.wishes))
    if isinstance(data, Study):
        has_other_n = n not in (None, data.n_participants)
        if figures != "modern" or columns or sheet or recode or cells or has_other_n:
            raise InputError(
                f"{data.name} is read already. --figures, --n, --column, --sheet, --recode and "
                "--cells are for files."
            )
        study = studies.selected(data, options.wishes) if options.wishes else data
        idle = _idle_rows_option(study, rows)
        return replace(study, rows=rows or study.rows, notices=(*study.notices, *idle))

    _check_exists(data)
    found = open_sheet(data, lambda row: knows(row, options.named, options.recoding), sheet)
    study = _read_sheet(found, options)
    study = replace(study, rows=rows or study.rows)
    _check_people(study, n)

    found.notices.extend(_idle_rows_option(study, rows))
    _note_renormalised_rows(found, study)
    _note_unanswered_syllogisms(found, study)
    found.warn()
    return replace(study, notices=tuple(found.notices))


def _check_options(options: _Options) -> None:
    choose(options.figures, NUMBERINGS, "a numbering of figures")
    if options.cells is not None:
        choose(options.cells, CELLS, "a kind of cell")
    n = options.n
    if n is not None and not (isinstance(n, Real) and n % 1 == 0 and 1 <= n <= MAX_PEOPLE):
        raise InputError(
            f"--n is a whole number of people: at least 1, and at most {MAX_PEOPLE:,}."
        )


def _check_exists(data: Source) -> None:
    """Refuse a name that is no file. It may be a bundled study misspelled, so list those."""
    for path in folders.as_paths(data):
        if os.path.exists(path):
            continue
        if not folders.is_one_file(data):
            raise InputError(f'"{path}" is neither a file nor a folder. Check the name.')
        bundled = listing([*datasets.cards(), *fetched.cards()], most=MOST_NAMES)
        raise InputError(
            f'"{data}" is neither a file nor a bundled study. Give a path, or {bundled}.'
        )


def _read_sheet(sheet: Sheet, options: _Options) -> Study:
    """Keep the wanted rows, read them in whichever form they have, and record what was read."""
    mentioned = [*options.named.values(), *(wish.header for wish in options.wishes)]
    folders.offer_file_column(sheet, mentioned)
    found_roles = sheet.roles(ROLES, options.named)
    chosen_by = keep_rows(sheet, options.wishes, found_roles)
    form, roles = form_of(sheet, found_roles, options.named, options.recoding)
    folders.check_files_have(sheet, [roles[role] for role in roles if role != "sequence"])
    if form is Form.TABLE and ticks.has_rows_of_ticks(sheet, found_roles, options.recoding.answer):
        raise InputError(
            f"{sheet.name} has a row for each trial, and several ticks in some. These select-all "
            "answers are no counts: read them with read_select_all, fit, compare or report."
        )

    _recode(sheet, form, roles, options.recoding)
    if form is Form.TALLY:
        doubts.check_tally(sheet, roles, "count" in options.named)
    if form in POOLED_READERS:
        study = POOLED_READERS[form](sheet, roles, options.figures, options.n, options.cells)
    else:
        study = _read_single_answers(sheet, form, roles, options, chosen_by)
    if form is Form.LONG and "count" in found_roles:
        remarks.note_unused_counts(sheet, roles["person"], found_roles["count"])
    if form is Form.LONG and "direction" in found_roles and not study.directed:
        remarks.note_unused_direction(sheet, found_roles["direction"])

    options.recoding.note_unused(sheet)
    folders.note_unused_files(sheet)
    unused_roles = [role for role in options.named if role not in roles]
    for role in unused_roles:
        sheet.notices.append(f"--column {role} has no effect: {form.value} was read without it.")
    return replace(study, provenance=sheet.provenance(roles, form.value))


def _recode(sheet: Sheet, form: Form, roles: dict[str, str], recoding: Recoding) -> None:
    """Translate the answers, wherever this form has them."""
    if form is Form.TABLE:
        recoding.apply_to_headers(sheet)
    elif form is Form.WIDE:
        recoding.apply(sheet, wide.syllogism_columns(sheet))
    else:
        first_step, *second_step = answers.answer_columns(roles)
        recoding.apply(sheet, [first_step])
        recoding.apply(sheet, second_step, to_directions=True)


def _read_single_answers(
    sheet: Sheet, form: Form, roles: dict[str, str], options: _Options, chosen_by: Collection[str]
) -> Study:
    """One trial or one person a row. `chosen_by` has the columns that `--where` has used."""
    if form is Form.WIDE:
        study = wide.from_wide(sheet, roles, options.figures)
    else:
        is_named = "answer" in options.named or "quantifier" in options.named
        study = trials.from_long(sheet, roles, options.figures, is_named, options.recoding.answer)
        remarks.note_practice(sheet, chosen_by)
        if options.figures != "modern" and not _has_codes(sheet, roles):
            sheet.notices.append("--figures has no effect: the premises give each figure.")
    if "person" in roles and "person" not in options.named:
        remarks.note_other_ids(sheet, roles)

    if options.cells is not None:
        sheet.notices.append("--cells has no effect: these are single answers, not a table.")
    if options.n is not None:
        sheet.notices.append("--n has no effect: these are single answers, which can be counted.")
    return study


def _has_codes(sheet: Sheet, roles: dict[str, str]) -> bool:
    return "syllogism" in roles and any(map(is_code, sheet.texts(roles["syllogism"])))


def _check_people(study: Study, n: int | None) -> None:
    """Refuse a number of people that the data contradict."""
    if n is not None and study.n_participants not in (None, n):
        raise InputError(
            f"{study.name} has {study.n_participants} people, but --n says {n}. Leave it out."
        )


def _idle_rows_option(study: Study, rows: str | None) -> list[str]:
    """A notice if `rows` was given for a table on which it changes nothing."""
    if rows and _uneven_sums(study).empty:
        return ["--rows has no effect: every row sums to 1."]
    return []


def _uneven_sums(study: Study) -> pd.Series:
    """The sums of those rows that do not sum to 1."""
    sums = study.table.sum(axis=1)
    return sums[(sums - 1).abs() > ROUNDING]


def _note_renormalised_rows(sheet: Sheet, study: Study) -> None:
    """Say how many rows will be scaled to sum to 1, and which is furthest from it."""
    if study.rows != "renormalise":
        return
    sums = _uneven_sums(study)
    if not sums.empty:
        furthest = (sums - 1).abs().idxmax()
        sheet.notices.append(
            f"{len(sums)} rows did not sum to 1 and were renormalised ({furthest} "
            f"summed to {sums[furthest]:.4g}). --rows offers other treatments."
        )


def _note_unanswered_syllogisms(sheet: Sheet, study: Study) -> None:
    """Say so if the study has fewer than all the syllogisms."""
    answered = len(study.table)
    if answered < len(SYLLOGISMS):
        sheet.notices.append(f"Only {answered} of the {len(SYLLOGISMS)} syllogisms were answered.")
