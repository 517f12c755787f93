"""From the numbers of a pooled sheet, in whichever form they came, to a study."""

from dataclasses import dataclass, replace

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, NVC, SIX_QUANTIFIERS, all_syllogisms
from boundedmind.tools.readers.forms.cells import (
    COUNTS,
    IN_WORDS,
    MOST_SUM_OF_PROPORTIONS,
    PERCENT,
    PROPORTIONS,
    Guess,
    are_whole,
    guess,
    has_fraction,
)
from boundedmind.tools.readers.forms.statements import has_most_or_few
from boundedmind.tools.readers.sheets import Sheet, first_row

MAX_COUNT = 10**9
# Published shares are rounded and leave odd answers out, so these limits catch only blunders.
LARGEST_SHARE = 1.001
LEAST_SUM_OF_SHARES = 0.5
MOST_SUM_OF_SHARES = 1.5
# A person may endorse each of four conclusions.
MOST_SUM_OF_ENDORSEMENTS = 4

NEGATIVE = "a count or share is negative. Correct it."


@dataclass(frozen=True)
class Numbers:
    """The numbers of a pooled sheet, before we know whether they are counts or shares.

    `values` has a column for each answer, and `syllogisms` has the code of each of its rows. Both
    are indexed by places in the sheet, which messages call a `line`. `marked_as` is what the sheet
    itself says that its cells are.
    """

    values: pd.DataFrame
    syllogisms: pd.Series
    marked_as: str | None
    line: str = "row"

    @property
    def sums(self) -> pd.Series:
        """The sum of each row."""
        return self.values.sum(axis=1)

    @property
    def are_endorsements(self) -> bool:
        """The experiments with Most and Few let people endorse several conclusions."""
        return any(has_most_or_few(code) for code in (*self.syllogisms, *self.values.columns))

    def by_syllogism(self) -> pd.DataFrame:
        """One row for each syllogism, in the library's order."""
        table = self.values.groupby(self.syllogisms).sum()
        in_order = [code for code in all_syllogisms(SIX_QUANTIFIERS) if code in table.index]
        return table.loc[in_order]


def five_or_nine(answers: pd.Index) -> list[str]:
    """All nine answers if any of these has a direction, and otherwise all five."""
    directed = answers.isin(CONCLUSIONS).any()
    return list(ANSWERS[9] if directed else ANSWERS[5])


def study_of(sheet: Sheet, numbers: Numbers, n: int | None, cells: str | None) -> Study:
    """The study of `n` people. Unless `cells` says what the numbers are, we guess."""
    numbers = _checked(sheet, numbers)
    if cells is None:
        cells = _assumed_cells(sheet, numbers, n)
    elif numbers.marked_as == PERCENT and cells != PERCENT:
        raise InputError(f"{sheet.name} marks its cells as percentages. Leave out --cells {cells}.")

    if cells == COUNTS and not numbers.are_endorsements:
        return _study_of_counts(sheet, numbers, n)
    everybody = {PERCENT: 100, PROPORTIONS: 1, COUNTS: n}[cells]
    if everybody is None:
        raise InputError(f"{sheet.name} counts endorsements. Give the number of people with --n.")
    return _study_of_shares(sheet, numbers, n, everybody)


def _checked(sheet: Sheet, numbers: Numbers) -> Numbers:
    """The rows that have answers, with the answers in the library's order."""
    answers = _needed_answers(sheet, numbers)
    sheet.refuse_any((numbers.values < 0).any(axis=1), NEGATIVE)
    sheet.refuse_any(
        (numbers.values > MAX_COUNT).any(axis=1),
        f"a count is above the limit of {MAX_COUNT:,}. Correct it.",
    )
    unasked = numbers.sums == 0
    sheet.note(unasked, f"{numbers.line}s have no answers, and were taken as not asked")
    if unasked.all():
        raise InputError(f"{sheet.name} has no answers. Fill in the table.")
    asked = ~unasked
    return replace(
        numbers, values=numbers.values.loc[asked, answers], syllogisms=numbers.syllogisms[asked]
    )


def _needed_answers(sheet: Sheet, numbers: Numbers) -> list[str]:
    """The answers that a table of this kind has. One that has more or fewer is refused."""
    given = numbers.values.columns
    if numbers.are_endorsements:
        needed = [answer for answer in (*SIX_QUANTIFIERS, NVC) if answer in given]
    else:
        needed = five_or_nine(given)
    if set(needed) != set(given):
        raise InputError(
            f"{sheet.name} has the answers {listing(given, 'and')}. A pooled table needs just "
            f"{listing(needed, 'and')}. Add zeros for an answer that nobody gave, or translate "
            "other labels with --recode."
        )
    return needed


def _assumed_cells(sheet: Sheet, numbers: Numbers, n: int | None) -> str:
    """What the cells most likely are. The sheet records that, with a notice if it is in doubt."""
    try:
        likeliest = _likeliest_cells(numbers, n)
    except InputError as error:
        raise InputError(f"{sheet.name}: {error}") from error
    words = IN_WORDS[likeliest.cells]
    sheet.assumed.append(f"The cells were taken for {words}. --cells says otherwise.")
    if likeliest.is_doubtful:
        other = PERCENT if likeliest.cells == COUNTS else COUNTS
        sheet.notices.append(
            f"The cells were read as {words}; a typical {numbers.line} sums to "
            f"{numbers.sums.median():g}. If they are {IN_WORDS[other]}, give --cells {other}."
        )
    return likeliest.cells


def _likeliest_cells(numbers: Numbers, n: int | None) -> Guess:
    if numbers.marked_as:
        return Guess(numbers.marked_as)
    if not numbers.are_endorsements:
        return guess(numbers.values, n)
    if numbers.sums.median() <= MOST_SUM_OF_PROPORTIONS:
        return Guess(PROPORTIONS)
    if are_whole(numbers.values):
        raise InputError(
            "whole numbers could be counts or percentages. Give --cells percent, or --cells "
            "counts with --n."
        )
    return Guess(PERCENT)


def _study_of_counts(sheet: Sheet, numbers: Numbers, n: int | None) -> Study:
    """Counts say themselves how often each syllogism was asked."""
    sheet.refuse_any(
        has_fraction(numbers.values),
        "a count is no whole number. Give --cells percent or --cells proportions.",
    )
    repeats = numbers.syllogisms.duplicated()
    sheet.note(repeats, f"{numbers.line}s repeat a syllogism, and their counts were added")
    study = Study.from_counts(sheet.name, numbers.by_syllogism())
    return replace(study, n_participants=n)


def _study_of_shares(sheet: Sheet, numbers: Numbers, n: int | None, everybody: int) -> Study:
    """With shares, each of the `n` people is taken to have answered each syllogism once."""
    sheet.refuse_any(
        numbers.syllogisms.duplicated(),
        f"this syllogism has a {numbers.line} already. Shares cannot be added: keep one with "
        "--where, or give --cells counts if they are counts.",
    )
    _check_shares(sheet, numbers, everybody)
    table = numbers.by_syllogism() / everybody
    return Study(
        sheet.name,
        table,
        rows="as_is" if numbers.are_endorsements else "renormalise",
        asked=None if n is None else pd.Series(n, table.index),
        n_participants=n,
        endorsements=numbers.are_endorsements,
    )


def _check_shares(sheet: Sheet, numbers: Numbers, everybody: int) -> None:
    """Refuse the first row that cannot hold shares, given the number that stands for everybody."""
    most = MOST_SUM_OF_ENDORSEMENTS if numbers.are_endorsements else MOST_SUM_OF_SHARES
    has_large_cell = (numbers.values > everybody * LARGEST_SHARE).any(axis=1)
    has_fair_sum = (numbers.sums / everybody).between(LEAST_SUM_OF_SHARES, most)
    impossible = has_large_cell | ~has_fair_sum
    if impossible.any():
        row = first_row(impossible)
        sheet.refuse(
            row,
            f"the {numbers.line} sums to {numbers.sums[row]:g}, so it cannot hold shares of "
            f"{everybody}. Correct it, or say what the cells are with --cells counts, --cells "
            "percent or --cells proportions.",
        )
