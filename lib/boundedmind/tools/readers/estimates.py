"""`read_estimates`: ordinary probability judgments, one answer a row."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.sampling.estimates.bundled import KIND, load_estimates
from boundedmind.sampling.estimates.questions import read_question
from boundedmind.sampling.estimates.responses import TOP
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.tools.readers import long_tables
from boundedmind.tools.readers.forms import detection
from boundedmind.tools.readers.forms.answers import NOT_A_TRIAL
from boundedmind.tools.readers.headers import PERSON, count_roles
from boundedmind.tools.readers.opening import folders
from boundedmind.tools.readers.selection import Where
from boundedmind.tools.readers.sheets import Sheet, Source, first_row

# These headers, as `key` writes them, occur in no study of syllogisms.
TELLING_HEADERS = ("query", "querydetail", "estimate")
ROLES = {
    "person": PERSON,
    "question": ("querydetail", "query", "question", "event", "item"),
    "estimate": (
        "estimate",
        "judgment",
        "judgement",
        "probability",
        "rating",
        "response",
        "answer",
    ),
    "block": ("block", "repetition", "session", "sitting"),
    "sequence": detection.ROLES["sequence"],
}
# The models keep a table of every question against every other.
MOST_QUESTIONS = 1000
# A file's scale is 0 to 1 if more than this share of its answers above 0 are 1 at most.
MOSTLY = 0.5
# Multiplying by 100 leaves errors far below this many decimals.
DECIMALS = 8


def read_estimates(
    data: Source | Estimates,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    where: Where = None,
) -> Estimates:
    """A study from a table of person, question and estimate, or from "zhu1", "zhu2" or "sundh3".

    Estimates run from 0 to 100, or from 0 to 1. The options are those of `read`.

    >>> table = {"id": "p1", "query": ["cold", "cold and not rainy"], "estimate": [0.4, 0.35]}
    >>> read_estimates(pd.DataFrame(table)).trials.estimate.tolist()
    [40.0, 35.0]
    """
    if long_tables.names_a_public_study(data, KIND):
        data = load_estimates(str(data))
    if isinstance(data, Estimates):
        return long_tables.read_already(data, where, column=columns, sheet=sheet)

    named = named_roles(columns)
    found, roles = long_tables.opened(
        data, ROLES, lambda cells: count_roles(cells, ROLES, named), named, sheet, where
    )
    long_tables.require(found, roles, "question", "estimate", "person")
    folders.check_files_have(found, [roles[role] for role in roles if role != "sequence"])
    unanswered = found.missing(roles["estimate"])
    found.leave_out(unanswered, "trials had no estimate and were left out", "no answer")
    # Blocks order the trials as sittings do.
    ordering = roles | {"sitting": roles["block"]} if "block" in roles else roles
    long_tables.check_people(found, ordering, named)

    used_up = [column for role, column in roles.items() if role != "sequence"]
    trials = long_tables.in_order_given(found, ordering, _our_columns(found, roles), used_up)
    study = Estimates.from_trials(found.name, trials)
    _check_questions(found, study, has_blocks="block" in roles)
    found.warn()
    provenance = found.provenance(roles, "one probability judgment a row")
    return replace(study, notices=tuple(found.notices), provenance=provenance)


def named_roles(columns: Mapping[str, str] | None) -> dict[str, str]:
    """The question's role may also be called "query", like its usual header."""
    named = (columns or {}).items()
    return {"question" if role == "query" else role: header for role, header in named}


def _our_columns(sheet: Sheet, roles: dict[str, str]) -> pd.DataFrame:
    columns = {
        "person": sheet.cells[roles["person"]].astype(object),
        "question": _questions(sheet, roles["question"]),
        "estimate": _in_points(sheet, roles),
    }
    if "block" in roles:
        problem = f'"{roles["block"]}" is empty. Give every trial a block. {NOT_A_TRIAL}'
        sheet.refuse_any(sheet.missing(roles["block"]), problem)
        columns["block"] = sheet.cells[roles["block"]].astype(object)
    return pd.DataFrame(columns)


def _questions(sheet: Sheet, column: str) -> pd.Series:
    """Each row's question. Every distinct text is read once, at its first row."""
    sheet.refuse_any(sheet.missing(column), f'"{column}" is empty. Give a question. {NOT_A_TRIAL}')
    texts = sheet.cells[column].astype(object)
    for row, text in texts.drop_duplicates().items():
        try:
            read_question(text)
        except InputError as error:
            sheet.refuse(row, str(error))
    return texts


def _in_points(sheet: Sheet, roles: dict[str, str]) -> pd.Series:
    """The estimates from 0 to 100, whichever scale they were given on."""
    column = roles["estimate"]
    values = sheet.numbers(column)
    is_percent = sheet.rows_where(column, lambda text: "%" in text)
    is_small = (values <= 1) & ~is_percent
    top = 1 if is_small[values > 0].mean() > MOSTLY else TOP
    values = values.mask(is_percent & (top == 1), values / TOP)

    off_the_scale = ~values.between(0, top)
    if off_the_scale.any():
        row = first_row(off_the_scale)
        sheet.refuse(
            row,
            f'"{sheet.cells[column][row]}" under {column} is not from 0 to {top}, which is the '
            "scale of most answers here. Correct it, or empty the cell if there was no answer.",
        )
    if top == TOP:
        always_small = is_small.groupby(sheet.cells[roles["person"]], observed=True).transform(
            "all"
        )
        sheet.refuse_any(
            always_small & (values % 1 != 0),
            "this person answers from 0 to 1, and others from 0 to 100. Put all on one scale.",
        )

    sheet.assumed.append(f"Estimates were read on a scale from 0 to {top}.")
    points = (values * TOP / top).round(DECIMALS)
    sheet.note(points % 1 != 0, "estimates lie between whole points, and a likelihood rounds them")
    return points


def _check_questions(sheet: Sheet, study: Estimates, has_blocks: bool) -> None:
    """Say how the questions were understood, and point out events that may be misspelled."""
    if len(study.wordings) > MOST_QUESTIONS:
        raise InputError(
            f"{sheet.name} has more than {MOST_QUESTIONS:,} different questions. Check their "
            "column, or take a part of them at a time with --where."
        )
    sheet.assumed.append(f"Events: {listing(study.events, 'and')}.")
    if not has_blocks and study.trials.block.max() > 1:
        sheet.assumed.append("With no column of blocks, each repeat of a question is a new block.")

    events = study.trials.question.map(lambda text: study.wordings[text].events).explode()
    uses = events.value_counts()
    rare = uses.index[uses < uses.median() / len(study.people)]
    if len(rare):
        names = listing((f'"{event}"' for event in rare), "and")
        sheet.notices.append(f"Hardly any question is about {names}. Check the spelling.")
