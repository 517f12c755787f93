"""Sheets of pooled answers: counts, proportions or percentages."""

from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, NVC, all_syllogisms
from boundedmind.tools.readers.sheets import Sheet, key
from boundedmind.tools.readers.statements import read_answer, read_code

HEADERS = {answer.lower(): answer for answer in (*ANSWERS[9], *"AMFIEO")}
HEADERS |= {"all": "A", "some": "I", "no": "E", "somenot": "O", "novalidconclusion": NVC, "n": NVC}


def answer_in(header: str) -> str | None:
    """The answer that a header names, also in the form "Data_A"."""
    return HEADERS.get(key(header).removeprefix("data"))


def from_table(sheet: Sheet, roles: dict[str, str], figures: str, n: int | None) -> Study:
    """One syllogism a row and one answer a column."""
    labels = roles.get("syllogism", sheet.cells.columns[0])
    totals = sheet.cells[labels].map(key).isin(["total", "totals", "sum", "mean", "average", "all"])
    sheet.note(totals, "rows of totals were skipped")
    sheet.cells = sheet.cells[~totals]
    columns: dict[str, str] = {}
    # A column N is NVC only if no other is: it may be the number of people.
    for header in sorted(sheet.cells, key=lambda header: key(header) == "n"):
        if (answer := answer_in(header)) and not (answer in columns and key(header) == "n"):
            if answer in columns:
                raise InputError(f"{sheet.name} has two columns for {answer}. Keep one.")
            columns[answer] = header
    if ignored := [c for c in sheet.cells if c not in (labels, *columns.values())]:
        sheet.notices.append(f"These columns were ignored: {listing(ignored, 'and')}.")
    for header in columns.values():
        if (unclear := sheet.cells[header].astype(str).str.fullmatch(r"[1-9]\d{0,2},\d{3}")).any():
            sheet.refuse(
                unclear.idxmax(),
                f"the comma under {header} could mark decimals or thousands. Write 1234 or 1.234.",
            )
    values = pd.DataFrame({answer: sheet.numbers(header) for answer, header in columns.items()})
    sheet.note(values.isna().any(axis=1), "rows have empty cells, which were read as 0")
    percent = any("%" in text for header in columns.values() for text in sheet.cells[header])
    return _study(sheet, values.fillna(0), _codes(sheet, labels, figures), n, percent)


def from_tally(sheet: Sheet, roles: dict[str, str], figures: str, n: int | None) -> Study:
    """One row for each syllogism and answer, with how often it was given."""
    answers = []
    for row, text in sheet.cells[roles["answer"]].items():
        try:
            answers.append(read_answer(text))
        except InputError as error:
            sheet.refuse(row, str(error))
    given = pd.get_dummies(pd.Series(answers, sheet.cells.index)).mul(
        sheet.numbers(roles["count"]).fillna(0), axis=0
    )
    offered = ANSWERS[9 if given.columns.isin(ANSWERS[8]).any() else 5]
    given = given.reindex(columns=given.columns.union(offered), fill_value=0)
    codes = _codes(sheet, roles["syllogism"], figures)
    first = codes.drop_duplicates()
    return _study(
        sheet, given.groupby(codes, sort=False).sum().set_axis(first.index), first, n, False
    )


def _codes(sheet: Sheet, column: str, figures: str) -> pd.Series:
    codes = {}
    for row, text in sheet.cells[column].items():
        try:
            codes[row] = read_code(text, figures)
        except InputError as error:
            sheet.refuse(row, str(error))
    return pd.Series(codes)


def _study(
    sheet: Sheet, values: pd.DataFrame, codes: pd.Series, n: int | None, percent: bool
) -> Study:
    endorsements = bool({"M", "F"} & set("".join(codes) + "".join(values)))
    directed = values.columns.isin(ANSWERS[8]).any()
    needed = (
        [a for a in (*"AMFIEO", NVC) if a in values]
        if endorsements
        else list(ANSWERS[9 if directed else 5])
    )
    if set(needed) != set(values):
        raise InputError(
            f"{sheet.name} has the answers {listing(values, 'and')}. A pooled table needs just "
            f"{listing(needed, 'and')}."
        )
    if (negative := (values < 0).any(axis=1)).any():
        sheet.refuse(negative.idxmax(), "a count or share is negative. Correct it.")
    sums = values.sum(axis=1)
    sheet.note(sums == 0, "rows have no answers, and were taken as not asked")
    values, codes, sums = values.loc[sums > 0, needed], codes[sums > 0], sums[sums > 0]
    if values.empty:
        raise InputError(f"{sheet.name} has no answers. Fill in the table.")
    whole, near_100 = np.allclose(values, values.round(), atol=1e-9), 97 <= sums.median() <= 103
    counts = whole and not (percent or near_100 or endorsements or (n and sums.max() == 1))
    if not counts and codes.duplicated().any():
        row = codes.duplicated().idxmax()
        sheet.refuse(row, "this syllogism has a row already. Shares cannot be added: keep one row.")
    sheet.note(codes.duplicated(), "rows repeat a syllogism, and their counts were added")
    table = values.groupby(codes).sum()
    table = table.loc[[s for s in all_syllogisms("AMFIEO") if s in table.index]]
    if counts:
        return replace(Study.from_counts(sheet.name, table), n_participants=n)

    scale = 100 if percent or sums.median() > 10 else 1
    if endorsements and whole and scale == 100 and not percent:
        raise InputError(
            f"{sheet.name}: whole numbers could be counts or percentages. Give rates from 0 to 1."
        )
    if (
        odd := (values > scale * 1.001).any(axis=1)
        | ~(sums / scale).between(0.5, 4 if endorsements else 1.5)
    ).any():
        row = odd.idxmax()
        sheet.refuse(
            row,
            f"the row sums to {sums[row]:g}. Give whole counts, or shares that sum to 1 or to 100.",
        )
    if whole and near_100 and not percent:
        sheet.notices.append(
            "The rows were read as percentages. If they are counts of 100 people, give --n 100."
        )
    asked = None if n is None else pd.Series(n, table.index)
    rows = "as_is" if endorsements else "renormalise"
    return Study(sheet.name, table / scale, rows, asked, n, endorsements=endorsements)
