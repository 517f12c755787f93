"""A file of probability judgments to two questions in a row, one pair a row."""

import warnings
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError, Notice, listing
from boundedmind.tools.readers import syllogisms
from boundedmind.tools.readers.sheets import Source, count_roles, key, open_sheet
from boundedmind.tools.readers.statements import is_code

ROLES = {
    "person": syllogisms.PERSON,
    "item": ("item", "cue"),
    "framing": ("framing", "condition", "unpacking"),
    "q1": ("q1", "q1response", "q1answer"),
    "q2": ("q2", "q2response", "q2answer"),
    "q1_deviation": ("q1deviation",),
    "q2_deviation": ("q2deviation",),
    "q2_relation": ("q2relation", "relation", "overlap"),
    "experiment": ("experiment",),
    "load": ("load", "loadat"),
}
FRAMINGS = ("packed", "typical", "atypical")


def holds_judgments(
    data: Source, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> bool:
    """Whether these data have a column for Q1, and so are no study of syllogisms."""
    if not isinstance(data, pd.DataFrame) and not Path(data).is_file():
        return False
    if {"q1", "q2", "q1_deviation", "framing"} & set(columns or {}):
        return True
    found = open_sheet(
        data,
        lambda row: max(count_roles(row, ROLES, columns), syllogisms.knows(row, columns)),
        sheet,
    )
    headers = set(map(key, found.cells))
    has_syllogisms = any(map(is_code, found.cells)) or headers & set(syllogisms.ROLES["answer"])
    return bool(headers & {*ROLES["q1"], *ROLES["q1_deviation"]}) and not has_syllogisms


def read_judgments(
    data: Source, *, columns: Mapping[str, str] | None = None, sheet: str | None = None
) -> pd.DataFrame:
    """Trials for `sampling.analysis.Analysis`. Any notices are in the result's `attrs`.

    >>> pairs = {"id": "p1", "item": ["sink", "rug"], "framing": ["packed", "typical"]}
    >>> read_judgments(pd.DataFrame(pairs | {"q1": [40, 65], "q2": [50, 70]})).q2.tolist()
    [50.0, 70.0]
    """
    found = open_sheet(data, lambda cells: count_roles(cells, ROLES, columns), sheet)
    roles = found.roles(ROLES, columns or {})
    for role in ("person", "item", "framing", "q1", "q2"):
        if role not in roles and f"{role}_deviation" not in roles:
            raise InputError(
                f"{found.name} has no column for {role}; it has {listing(found.cells, 'and')}. "
                f"Name the right one with --column {role}=HEADER."
            )
    numeric = [role for role in roles if role in ("q1", "q2", "q1_deviation", "q2_deviation")]
    trials = pd.DataFrame(
        {
            r: found.numbers(c) if r in numeric else found.cells[c].astype(str)
            for r, c in roles.items()
        }
    )
    trials["framing"] = trials.framing.map(key).str.replace(
        "unpacked(?=.)|(?<=.)unpacked", "", regex=True
    )
    if (odd := ~trials.framing.isin(FRAMINGS)).any():
        text = found.cells.loc[odd.idxmax(), roles["framing"]]
        found.refuse(odd.idxmax(), f'"{text}" is not a framing. Use {listing(FRAMINGS)}.')
    for question in ("q1", "q2"):
        if question not in trials:
            trials[question] = trials[f"{question}_deviation"]
            found.notices.append(
                f"{question} is given only as a deviation, so its means are deviations."
            )
        elif (odd := (trials[question] < 0) | (trials[question] > 100)).any():
            value = trials[question][odd.idxmax()]
            found.refuse(odd.idxmax(), f"{question} is {value:g}. Give a judgment from 0 to 100.")
    found.note(found.cells.duplicated(), "rows repeat an earlier row exactly, and were kept")
    unusable = trials[numeric].isna().any(axis=1) | (trials[["person", "item"]] == "").any(axis=1)
    found.note(unusable, "rows lack an answer, an id or an item, and were left out")
    trials = trials[~unusable].rename(columns={"person": "participant"})
    if not {"packed"} < set(trials.framing):
        raise InputError(
            f"{found.name} needs answers in the packed framing and in an unpacked one."
        )
    for notice in found.notices:
        warnings.warn(f"{found.name}: {notice}", Notice, stacklevel=2)
    trials = trials.assign(q2_relation=trials.get("q2_relation", "all")).reset_index(drop=True)
    trials.attrs = {"name": found.name, "notices": found.notices}
    return trials
