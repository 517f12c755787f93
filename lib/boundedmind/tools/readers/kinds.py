"""Which kind of study some data hold: single answers, select-all answers or ordinary judgments."""

import os
from collections.abc import Callable, Mapping
from inspect import signature
from typing import Any

from boundedmind.errors import InputError, listing
from boundedmind.numerals import as_numbers
from boundedmind.sampling.estimates import bundled as public_estimates
from boundedmind.sampling.estimates.questions import LINKS
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.syllogisms.sets import bundled as public_sets
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study
from boundedmind.tools.readers import estimates, long_tables, select_all
from boundedmind.tools.readers.forms import ticks
from boundedmind.tools.readers.forms.statements import is_answer, is_quantifier
from boundedmind.tools.readers.headers import count_roles, key
from boundedmind.tools.readers.opening import folders, open_sheet
from boundedmind.tools.readers.recoding import Recoding
from boundedmind.tools.readers.selection import conditions, keep_rows
from boundedmind.tools.readers.sheets import Sheet, Source
from boundedmind.tools.readers.syllogisms import read

Data = Source | Study | SelectAll | Estimates
Reader = Callable[..., SelectAll | Estimates]

# One cell with several answers is a slip. From this share on, people were allowed to give them.
SHARE_OF_SEVERAL = 0.02
MOSTLY = 0.5


def read_any(
    data: Data, need_trials: bool = False, **reading: Any
) -> Study | SelectAll | Estimates:
    """A study of whichever kind. The options are those of `read`.

    Single answers are tried first, so that the commonest and largest files are opened only once.
    """
    if isinstance(data, SelectAll) or long_tables.names_a_public_study(data, public_sets.KIND):
        return with_options(select_all.read_select_all, data, reading)
    if isinstance(data, Estimates) or long_tables.names_a_public_study(data, public_estimates.KIND):
        return with_options(estimates.read_estimates, data, reading)
    try:
        return read(data, need_trials=need_trials, **reading)
    except InputError:
        reader = None if isinstance(data, Study) else _other_reader(data, reading)
        if reader is None:
            raise
    return with_options(reader, data, reading)


def with_options(reader: Reader, data: Data, reading: dict[str, Any]) -> SelectAll | Estimates:
    """Read with those of `read`'s options that the reader has, and refuse any other that is set."""
    signature(read).bind(data, **reading)
    defaults = signature(read).parameters
    given = {name: value for name, value in reading.items() if value != defaults[name].default}
    kind = Estimates if reader is estimates.read_estimates else SelectAll
    refuse_options(kind, {name: name not in signature(reader).parameters for name in given})
    return reader(data, **given)


def refuse_options(kind: type, options: Mapping[str, object]) -> None:
    """Refuse those of some options that are set, since this kind of study has no use for them."""
    given = [f"--{name}" for name, value in options.items() if value]
    if given:
        words = "select-all trials" if issubclass(kind, SelectAll) else "probability judgments"
        raise InputError(f"These are {words}. Leave out {listing(given, 'and')}.")


def _other_reader(data: Source, reading: dict[str, Any]) -> Reader | None:
    """The reader for data that are no single answers, if they show what else they are."""
    if not all(map(os.path.exists, folders.as_paths(data))):
        return None
    named = estimates.named_roles(reading.get("columns"))
    if {"question", "estimate"}.intersection(named):
        return estimates.read_estimates
    try:
        recoding = Recoding.of(reading.get("recode"))

        def knows(cells: list[str]) -> int:
            of_estimates = count_roles(cells, estimates.ROLES, named)
            return max(of_estimates, select_all.knows(cells, named, recoding))

        sheet = open_sheet(data, knows, reading.get("sheet"))
        if _holds_estimates(sheet):
            return estimates.read_estimates
        wishes = conditions(reading.get("where"))
        folders.offer_file_column(sheet, [*named.values(), *(wish.header for wish in wishes)])
        roles = sheet.roles(select_all.ROLES, named)
        keep_rows(sheet, wishes, roles)
        return select_all.read_select_all if _holds_sets(sheet, roles, recoding) else None
    except InputError:
        # The first reader has said what is wrong.
        return None


def _holds_estimates(sheet: Sheet) -> bool:
    """Whether headers say so, or numbers stand beside questions that link two events."""
    keys = {key(header) for header in sheet.cells}
    has_syllogisms = not keys.isdisjoint(["enctask", "syllogism", "premises", "premise1"])
    if has_syllogisms:
        return False
    if keys.intersection(estimates.TELLING_HEADERS):
        return True
    roles = sheet.roles(estimates.ROLES, {})
    if "question" not in roles or "estimate" not in roles:
        return False
    is_linked = sheet.rows_where(roles["question"], _links_two_events)
    is_a_number = as_numbers(sheet.cells[roles["estimate"]]).notna()
    is_a_usual_answer = key(roles["estimate"]) in select_all.ROLES["answer"]
    return bool(is_a_number.mean() > MOSTLY and (is_linked.any() or not is_a_usual_answer))


def _links_two_events(text: str) -> bool:
    """Premises may be joined by "and" too, but they start with a quantifier."""
    words = text.casefold().split()
    return not set(LINKS).isdisjoint(words) and not is_quantifier(words[0])


def _holds_sets(sheet: Sheet, roles: dict[str, str], recoding: Recoding) -> bool:
    """Whether trials are marked as multiple-choice, have columns of ticks, or list answers."""
    for column in sheet.cells:
        if key(column) == "responsetype":
            marked = sheet.rows_where(column, lambda text: key(text) == select_all.MULTIPLE_CHOICE)
            if marked.mean() > MOSTLY:
                return True

    if ticks.answer_columns(sheet, recoding.answer):
        return ticks.has_rows_of_ticks(sheet, roles, recoding.answer)
    if "answer" not in roles:
        return False
    several = sheet.rows_where(roles["answer"], lambda text: _lists_answers(text, recoding))
    return bool(several.sum() > 1 and several.mean() >= SHARE_OF_SEVERAL)


def _lists_answers(text: str, recoding: Recoding) -> bool:
    least = 1 if ticks.BRACKETS.fullmatch(text) else 2
    for parts in ticks.ways_to_split(text):
        labels = [recoding.answer(part) for part in parts]
        if len(labels) >= least and all(is_answer(text) or is_quantifier(text) for text in labels):
            return True
    return False
