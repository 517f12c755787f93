"""`read_estimates`: ordinary probability judgments, one answer a row."""

from collections.abc import Mapping
from difflib import get_close_matches

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.sampling.estimates.bundled import KIND, load_estimates
from boundedmind.sampling.estimates.questions import USAGE, compounds_among, read_question
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.tools.readers import scales, studies, trials
from boundedmind.tools.readers.headers import OF_ESTIMATES
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.request import Missing, Request, Where
from boundedmind.tools.readers.sheets import Roles, Sheet, Source

# The models keep a table of every question against every other.
MOST_QUESTIONS = 1000
# Two names that share this much are likely to be one, misspelled.
ALIKE = 0.7


def read_estimates(
    data: Source | Sheet | Estimates,
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    where: Where = None,
    missing: Missing = None,
    scale: float | None = None,
) -> Estimates:
    """A study from a table of person, question and estimate, or from "zhu1", "zhu2" or "sundh3".

    Estimates run from 0 to 100, from 0 to 1, or from 0 to the `scale` that is given. The other
    options are those of `read`.

    >>> table = {"id": "p1", "query": ["cold", "cold and not rainy"], "estimate": [0.4, 0.35]}
    >>> read_estimates(pd.DataFrame(table)).trials.estimate.tolist()
    [40.0, 35.0]
    """
    request = Request(columns=columns, sheet=sheet, where=where, missing=missing, scale=scale)
    if studies.kind_named(data) == KIND:
        data = load_estimates(str(data))
    if isinstance(data, Estimates):
        return studies.read_already(data, request)

    found = open_sheet(data, request)
    roles = found.roles(OF_ESTIMATES)
    found.require(roles, "question", "estimate", "person")
    trials.check_columns(found, roles)
    unanswered = found.missing(roles["estimate"])
    found.leave_out(unanswered, "trials had no estimate and were left out", "no answer")
    trials.leave_out_nameless(found, roles)
    trials.check_trials(found, roles, [roles["question"]], visit="block")

    used_up = [roles[role] for role in roles if role not in ("sequence", "site")]
    table = trials.in_order(found, roles, _our_columns(found, roles), used_up)
    study = Estimates.from_trials(found.name, table)
    found.assumed.append(f"Events: {listing(study.events, 'and')}.")
    if "block" not in roles and study.trials.block.max() > 1:
        found.assumed.append("With no column of blocks, each repeat of a question is a new block.")
    return found.finished(study, roles, "one probability judgment a row")


def _our_columns(sheet: Sheet, roles: Roles) -> pd.DataFrame:
    labels = {role: roles[role] for role in ("person", "question", "block") if role in roles}
    for role, column in labels.items():
        if role != "person":
            problem = f'"{column}" is empty. Give every trial a {role}. {trials.NOT_A_TRIAL}'
            sheet.refuse_any(sheet.missing(column), problem)
    ours = pd.DataFrame({role: sheet.cells[name].astype(object) for role, name in labels.items()})
    _check_questions(sheet, roles)

    parts = [labels[role] for role in ("person", "block") if role in labels]
    points, _ = scales.in_points(sheet, [roles["estimate"]], parts)
    ours.insert(2, "estimate", points[roles["estimate"]])
    between = ours.estimate % 1 != 0
    sheet.note(between, "estimates lie between whole points, and a likelihood rounds them")
    return ours


def _check_questions(sheet: Sheet, roles: Roles) -> None:
    """Any words can name an event, so refuse names that look like a whole question or a slip."""
    questions = sheet.read_each([roles["question"]], lambda text: str(read_question(text)))
    if questions.nunique() > MOST_QUESTIONS:
        raise InputError(
            f"{sheet.name} has more than {MOST_QUESTIONS:,} different questions. Check their "
            "column, or take a part of them at a time with --where."
        )
    about = {text: read_question(text).events for text in questions.unique()}
    events = questions.astype(object).map(about).explode()
    uses = events.value_counts()
    sheet.refuse_any(
        events.isin(compounds_among(list(uses.index))),
        lambda row: (
            f'"{questions[row]}" seems to negate or link other events, in a way that we '
            f"cannot read. {USAGE}"
        ),
    )

    is_rare = uses < uses.median() / sheet.cells[roles["person"]].nunique()
    for event in uses.index[is_rare]:
        usual = uses.index[~is_rare]
        alike = get_close_matches(event, usual, cutoff=ALIKE)
        alike += [name for name in usual if name in event and len(name) > 1]
        if alike:
            sheet.refuse_any(
                events == event,
                f'hardly any question is about "{event}", and many are about "{alike[0]}". Correct '
                "the spelling, or give another event a name that is less alike.",
            )
    if is_rare.any():
        names = listing((f'"{event}"' for event in uses.index[is_rare]), "and")
        sheet.notices.append(f"Hardly any question is about {names}. Check the spelling.")
