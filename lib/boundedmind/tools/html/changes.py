"""Sentences that say which differences or effects are clear, and how large they are."""

import pandas as pd

from boundedmind.tools.html import wording

# The table has any beyond these.
MOST_NAMED = 8


def verdict(changes: pd.DataFrame, clear: list[str], if_none: str) -> str:
    """How many of the intervals of `changes` exclude zero, and a sentence on each that does."""
    looked_at = len(changes)
    if not clear:
        intervals = "The one 95% interval includes"
        if looked_at > 1:
            intervals = f"All {looked_at:,} of the 95% intervals include"
        return (
            f"{if_none} {intervals} zero. That does not show that there is nothing to find: the "
            "intervals say how much there could be."
        )
    if looked_at == 1:
        return f"The one 95% interval excludes zero. {clear[0]}"

    verb = "excludes" if len(clear) == 1 else "exclude"
    sentences = [f"Of the {looked_at:,} intervals looked at, {len(clear):,} {verb} zero."]
    sentences += clear[:MOST_NAMED]
    if len(clear) > MOST_NAMED:
        sentences.append("The table has the others.")
    sentences.append(
        "These are 95% intervals with no correction for their number, so up to about one in "
        "twenty may exclude zero by chance."
    )
    return " ".join(sentences)


def excluding_zero(changes: pd.DataFrame) -> pd.DataFrame:
    """The rows whose interval lies on one side of zero."""
    return changes[(changes.low > 0) | (changes.high < 0)]


def size_of(change: pd.Series) -> str:
    """A change with its interval, as the tables write it."""
    decimals = wording.decimals_of_change(change.low, change.high)
    return wording.with_interval(change["mean"], change.low, change.high, decimals)
