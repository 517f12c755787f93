"""Which kind of study some data hold, if they are no single answers to syllogisms."""

import os
from collections.abc import Mapping
from typing import Any

from boundedmind.sampling.estimates import bundled as public_estimates
from boundedmind.sampling.estimates.questions import LINKS
from boundedmind.syllogisms.sets import bundled as public_sets
from boundedmind.texts import as_numbers
from boundedmind.tools.readers import estimates, long_tables, select_all
from boundedmind.tools.readers.forms import ticks
from boundedmind.tools.readers.forms.statements import is_answer, is_quantifier
from boundedmind.tools.readers.headers import count_roles, key
from boundedmind.tools.readers.judgments import holds_judgments
from boundedmind.tools.readers.opening import folders, open_sheet
from boundedmind.tools.readers.recoding import Recoding
from boundedmind.tools.readers.selection import conditions, keep_rows
from boundedmind.tools.readers.sheets import Sheet, Source

# One cell with several answers is a slip. From this share on, people were allowed to give them.
SHARE_OF_SEVERAL = 0.02
MOSTLY = 0.5


def holds_pairs(data: Source, reading: Mapping[str, Any]) -> bool:
    """Whether these data have a column for the first of two judgments."""
    return holds_judgments(data, reading.get("columns"), reading.get("sheet"))


def holds_estimates(data: Source, reading: Mapping[str, Any]) -> bool:
    """Whether these are ordinary judgments."""
    if long_tables.names_a_public_study(data, public_estimates.KIND):
        return True
    if {"question", "estimate"}.intersection(estimates.named_roles(reading.get("columns"))):
        return True
    sheet = _opened(data, reading)
    return sheet is not None and _holds_estimates(sheet)


def holds_sets(data: Source, reading: Mapping[str, Any]) -> bool:
    """Whether these are select-all answers."""
    if long_tables.names_a_public_study(data, public_sets.KIND):
        return True
    sheet = _opened(data, reading)
    if sheet is None:
        return False
    named = estimates.named_roles(reading.get("columns"))
    wishes = conditions(reading.get("where"))
    folders.offer_file_column(sheet, [*named.values(), *(wish.header for wish in wishes)])
    roles = sheet.roles(select_all.ROLES, named)
    keep_rows(sheet, wishes, roles)
    return _holds_sets(sheet, roles, Recoding.of(reading.get("recode")))


def _opened(data: Source, reading: Mapping[str, Any]) -> Sheet | None:
    if not all(map(os.path.exists, folders.as_paths(data))):
        return None
    named = estimates.named_roles(reading.get("columns"))
    recoding = Recoding.of(reading.get("recode"))

    def knows(cells: list[str]) -> int:
        of_estimates = count_roles(cells, estimates.ROLES, named)
        return max(of_estimates, select_all.knows(cells, named, recoding))

    return open_sheet(data, knows, reading.get("sheet"))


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
