"""Whether the numbers of a pooled table are counts, percentages or proportions."""

from typing import NamedTuple

import pandas as pd

from boundedmind.errors import InputError

COUNTS = "counts"
PERCENT = "percent"
PROPORTIONS = "proportions"
CELLS = (COUNTS, PERCENT, PROPORTIONS)
IN_WORDS = {COUNTS: "counts", PERCENT: "percentages", PROPORTIONS: "proportions"}

# A whole number that a spreadsheet has computed may be off by this much.
FLOAT_SLACK = 1e-9
# Shares with fractions are taken for percentages if the median row has a sum above this.
MOST_SUM_OF_PROPORTIONS = 10
# Rounding can lift a row of percentages a little above 100. Papers leave out odd answers, which
# can put it well below.
LEAST_SUM_OF_PERCENTAGES = 50
LEAST_USUAL_SUM_OF_PERCENTAGES = 75
MOST_SUM_OF_PERCENTAGES = 105
# Among many rows of counts, a good share were answered by everyone, and so have the same sum.
MANY_ROWS = 8
SHARE_OF_FULL_ROWS = 0.25
# Rows of percentages share their largest sum too, but only if that is near 100.
LEAST_SUM_NEAR_100 = 97
MOST_SUM_NEAR_100 = 103


class Guess(NamedTuple):
    """What the cells most likely are, and whether they could well be something else."""

    cells: str
    is_doubtful: bool = False


def has_fraction(values: pd.DataFrame) -> pd.Series:
    """Which rows hold a number that is not whole."""
    return ((values - values.round()).abs() > FLOAT_SLACK).any(axis=1)


def are_whole(values: pd.DataFrame) -> bool:
    """Whether no number has a fraction."""
    return not has_fraction(values).any()


def guess(values: pd.DataFrame, n: int | None) -> Guess:
    """Tell from a table (syllogisms × answers) and any number of people what its cells are.

    >>> table = pd.DataFrame([[85, 5, 5], [0, 75, 20]])
    >>> guess(table, n=20).cells, guess(table, n=95).cells
    ('percent', 'counts')
    """
    sums = values.sum(axis=1)
    if not are_whole(values):
        return Guess(PERCENT if sums.median() > MOST_SUM_OF_PROPORTIONS else PROPORTIONS)
    # Given the number of people, rows that hold a single 1 say that they all agreed.
    if n and sums.max() == 1:
        return Guess(PROPORTIONS)

    could_be_percent = LEAST_SUM_OF_PERCENTAGES <= sums.median() <= MOST_SUM_OF_PERCENTAGES
    if not could_be_percent or sums.max() == n:
        exceed_people = n is not None and sums.max() > n
        return Guess(COUNTS, is_doubtful=bool(exceed_people))
    if n is not None and sums.max() > n:
        return _more_than_people(sums, n)
    return Guess(PERCENT if _look_like_percentages(sums) else COUNTS, is_doubtful=True)


def _more_than_people(sums: pd.Series, n: int) -> Guess:
    """Rows that sum to about 100 are no counts of fewer people, unless these answered again."""
    fullest = sums.max()
    if fullest % n or not _have_a_ceiling(sums):
        return Guess(PERCENT, is_doubtful=True)
    if sums.median() < LEAST_USUAL_SUM_OF_PERCENTAGES:
        return Guess(COUNTS, is_doubtful=True)
    raise InputError(
        f"the rows sum to {fullest:g} at most. These could be percentages, or counts of {n} "
        "people who answered several times. Give --cells percent or --cells counts."
    )


def _look_like_percentages(sums: pd.Series) -> bool:
    if not sums.between(LEAST_SUM_OF_PERCENTAGES, MOST_SUM_OF_PERCENTAGES).all():
        return False
    return bool(sums.median() >= LEAST_USUAL_SUM_OF_PERCENTAGES) and not _have_a_ceiling(sums)


def _have_a_ceiling(sums: pd.Series) -> bool:
    """Whether many rows reach the same largest sum, as if it were the number of people."""
    if len(sums) < MANY_ROWS or LEAST_SUM_NEAR_100 <= sums.max() <= MOST_SUM_NEAR_100:
        return False
    return bool((sums == sums.max()).mean() >= SHARE_OF_FULL_ROWS)
