"""Sheets of pooled answers: counts, proportions or percentages."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, NVC, SIX_QUANTIFIERS, all_syllogisms
from boundedmind.tools.readers.sheets import Sheet, first_row, key
from boundedmind.tools.readers.statements import has_most_or_few, read_answer, read_code

# The answer that each header names, as `key` writes it.
HEADERS = {answer.lower(): answer for answer in (*ANSWERS[9], *SIX_QUANTIFIERS)}
HEADERS |= {"all": "A", "some": "I", "no": "E", "somenot": "O", "novalidconclusion": NVC, "n": NVC}
TOTALS = ("total", "totals", "sum", "mean", "average", "all")
# In a number such as 1,234 the comma could mark decimals or thousands.
UNCLEAR_COMMA = r"[1-9]\d{0,2},\d{3}"

# Whole numbers are taken for rounded percentages if the median row has a sum in this range.
LEAST_SUM_NEAR_100 = 97
MOST_SUM_NEAR_100 = 103
# Shares are taken for percentages if the median row has a sum above this.
MOST_SUM_OF_PROPORTIONS = 10
# Published shares are rounded and leave odd answers out, so these limits catch only blunders.
LARGEST_SHARE = 1.001
LEAST_SUM_OF_SHARES = 0.5
MOST_SUM_OF_SHARES = 1.5
# A person may endorse each of four conclusions.
MOST_SUM_OF_ENDORSEMENTS = 4


@dataclass(frozen=True)
class _Numbers:
    """The numbers of a pooled sheet, before we know whether they are counts or shares.

    `values` has a column for each answer, and `syllogisms` has the code of each of its rows.
    Both are indexed by the sheet's row numbers.
    """

    values: pd.DataFrame
    syllogisms: pd.Series
    has_percent_signs: bool
    are_endorsements: bool

    @property
    def sums(self) -> pd.Series:
        """The sum of each row."""
        return self.values.sum(axis=1)

    @property
    def are_whole(self) -> bool:
        """Whether no number has a fraction."""
        return np.allclose(self.values, self.values.round(), atol=1e-9)

    @property
    def sum_to_about_100(self) -> bool:
        """Whether the median row does."""
        return LEAST_SUM_NEAR_100 <= self.sums.median() <= MOST_SUM_NEAR_100

    def by_syllogism(self) -> pd.DataFrame:
        """One row for each syllogism, in the library's order."""
        table = self.values.groupby(self.syllogisms).sum()
        in_order = [code for code in all_syllogisms(SIX_QUANTIFIERS) if code in table.index]
        return table.loc[in_order]


def answer_in(header: str) -> str | None:
    """The answer that a header names, also in the form "Data_A"."""
    return HEADERS.get(key(header).removeprefix("data"))


def from_table(sheet: Sheet, roles: dict[str, str], figures: str, n: int | None) -> Study:
    """One syllogism a row and one answer a column."""
    label_column = roles.get("syllogism", sheet.cells.columns[0])
    is_total = sheet.cells[label_column].map(key).isin(TOTALS)
    sheet.leave_out(is_total, "rows of totals were skipped")

    columns = _answer_columns(sheet)
    headers = list(columns.values())
    ignored = [header for header in sheet.cells if header not in (label_column, *headers)]
    if ignored:
        sheet.notices.append(f"These columns were ignored: {listing(ignored, 'and')}.")

    values = _values_under(sheet, columns)
    has_percent_signs = any("%" in text for header in headers for text in sheet.cells[header])
    syllogisms = sheet.codes(label_column, partial(read_code, figures=figures))
    return _study(sheet, _checked_numbers(sheet, values, syllogisms, has_percent_signs), n)


def from_tally(sheet: Sheet, roles: dict[str, str], figures: str, n: int | None) -> Study:
    """One row for each syllogism and answer, with how often it was given."""
    answers = sheet.codes(roles["answer"], read_answer)
    how_often = sheet.numbers(roles["count"]).fillna(0)
    syllogisms = sheet.codes(roles["syllogism"], partial(read_code, figures=figures))

    # Each row's number goes into the column of its answer. An answer that nobody gave has no
    # row in a tally, but needs a column.
    spread = pd.get_dummies(answers).mul(how_often, axis=0)
    every_answer = spread.columns.union(_five_or_nine(spread.columns))
    spread = spread.reindex(columns=every_answer, fill_value=0)

    # Messages name a syllogism by the first row in which it appears.
    distinct = syllogisms.drop_duplicates()
    values = spread.groupby(syllogisms, sort=False).sum().set_axis(distinct.index)
    return _study(sheet, _checked_numbers(sheet, values, distinct, has_percent_signs=False), n)


def _answer_columns(sheet: Sheet) -> dict[str, str]:
    """The header of each answer that has a column."""
    # A column N is NVC only if no other is: it may be the number of people.
    n_last = sorted(sheet.cells, key=lambda header: key(header) == "n")
    columns: dict[str, str] = {}
    for header in n_last:
        answer = answer_in(header)
        if answer is None:
            continue
        if answer not in columns:
            columns[answer] = header
        elif key(header) != "n":
            raise InputError(f"{sheet.name} has two columns for {answer}. Keep one.")
    return columns


def _values_under(sheet: Sheet, columns: dict[str, str]) -> pd.DataFrame:
    """The numbers in the column of each answer, with 0 for an empty cell."""
    for header in columns.values():
        sheet.refuse_any(
            sheet.cells[header].astype(str).str.fullmatch(UNCLEAR_COMMA),
            f"the comma under {header} could mark decimals or thousands. Write 1234 or 1.234.",
        )
    values = pd.DataFrame({answer: sheet.numbers(header) for answer, header in columns.items()})
    sheet.note(values.isna().any(axis=1), "rows have empty cells, which were read as 0")
    return values.fillna(0)


def _five_or_nine(answers: pd.Index) -> list[str]:
    """All nine answers if any of these has a direction, and otherwise all five."""
    directed = answers.isin(CONCLUSIONS).any()
    return list(ANSWERS[9] if directed else ANSWERS[5])


def _checked_numbers(
    sheet: Sheet, values: pd.DataFrame, syllogisms: pd.Series, has_percent_signs: bool
) -> _Numbers:
    """The rows that have answers, with the answers in the library's order."""
    # The experiments with Most and Few let people endorse several conclusions.
    are_endorsements = any(has_most_or_few(code) for code in (*syllogisms, *values.columns))
    answers = _needed_answers(sheet, values.columns, are_endorsements)
    sheet.refuse_any((values < 0).any(axis=1), "a count or share is negative. Correct it.")

    unasked = values.sum(axis=1) == 0
    sheet.note(unasked, "rows have no answers, and were taken as not asked")
    if unasked.all():
        raise InputError(f"{sheet.name} has no answers. Fill in the table.")
    asked = ~unasked
    return _Numbers(
        values.loc[asked, answers], syllogisms[asked], has_percent_signs, are_endorsements
    )


def _needed_answers(sheet: Sheet, given: pd.Index, are_endorsements: bool) -> list[str]:
    """The answers that a table of this kind has. One that has more or fewer is refused."""
    if are_endorsements:
        needed = [answer for answer in (*SIX_QUANTIFIERS, NVC) if answer in given]
    else:
        needed = _five_or_nine(given)
    if set(needed) != set(given):
        raise InputError(
            f"{sheet.name} has the answers {listing(given, 'and')}. A pooled table needs just "
            f"{listing(needed, 'and')}."
        )
    return needed


def _study(sheet: Sheet, numbers: _Numbers, n: int | None) -> Study:
    """The study of `n` people, with its numbers read as counts if they can be."""
    if _are_counts(numbers, n):
        return _study_of_counts(sheet, numbers, n)
    return _study_of_shares(sheet, numbers, n)


def _are_counts(numbers: _Numbers, n: int | None) -> bool:
    """Whole numbers are counts, unless something speaks for shares."""
    if numbers.has_percent_signs or numbers.sum_to_about_100 or numbers.are_endorsements:
        return False
    # Given the number of people, rows that hold a single 1 say that they all agreed.
    if n and numbers.sums.max() == 1:
        return False
    return numbers.are_whole


def _study_of_counts(sheet: Sheet, numbers: _Numbers, n: int | None) -> Study:
    """Counts say themselves how often each syllogism was asked."""
    repeats = numbers.syllogisms.duplicated()
    sheet.note(repeats, "rows repeat a syllogism, and their counts were added")
    study = Study.from_counts(sheet.name, numbers.by_syllogism())
    return replace(study, n_participants=n)


def _study_of_shares(sheet: Sheet, numbers: _Numbers, n: int | None) -> Study:
    """With shares, each of the `n` people is taken to have answered each syllogism once."""
    sheet.refuse_any(
        numbers.syllogisms.duplicated(),
        "this syllogism has a row already. Shares cannot be added: keep one row.",
    )
    scale = _scale(numbers)
    could_be_counts = scale == 100 and numbers.are_whole and not numbers.has_percent_signs
    if could_be_counts and numbers.are_endorsements:
        raise InputError(
            f"{sheet.name}: whole numbers could be counts or percentages. Give rates from 0 to 1."
        )
    _check_shares(sheet, numbers, scale)
    if could_be_counts:
        sheet.notices.append(
            "The rows were read as percentages. If they are counts of 100 people, give --n 100."
        )

    table = numbers.by_syllogism() / scale
    return Study(
        sheet.name,
        table,
        rows="as_is" if numbers.are_endorsements else "renormalise",
        asked=None if n is None else pd.Series(n, table.index),
        n_participants=n,
        endorsements=numbers.are_endorsements,
    )


def _scale(numbers: _Numbers) -> int:
    """The number that stands for everybody: 100 among percentages, and 1 among proportions."""
    if numbers.has_percent_signs or numbers.sums.median() > MOST_SUM_OF_PROPORTIONS:
        return 100
    return 1


def _check_shares(sheet: Sheet, numbers: _Numbers, scale: int) -> None:
    """Refuse the first row that cannot hold shares on this scale."""
    most = MOST_SUM_OF_ENDORSEMENTS if numbers.are_endorsements else MOST_SUM_OF_SHARES
    has_large_cell = (numbers.values > scale * LARGEST_SHARE).any(axis=1)
    has_fair_sum = (numbers.sums / scale).between(LEAST_SUM_OF_SHARES, most)
    impossible = has_large_cell | ~has_fair_sum
    if impossible.any():
        row = first_row(impossible)
        sheet.refuse(
            row,
            f"the row sums to {numbers.sums[row]:g}. Give whole counts, or shares that sum to 1 "
            "or to 100.",
        )
