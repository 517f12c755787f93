"""Charts of what a study's design does to a theory's parameters."""

from textwrap import wrap
from typing import TYPE_CHECKING, Any

import pandas as pd

from boundedmind.charts.basic import intervals
from boundedmind.charts.posteriors import parameter_label
from boundedmind.errors import InputError, listing

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

COLUMNS = ["term", "parameter", "mean", "low", "high"]
CHANGE = "Change in the parameter"
# A panel, its labels and this many characters of its title fit side by side on a phone.
EFFECT_WIDTH = 190
TITLE_LINE = 28


def effects(fit: "Posterior | pd.DataFrame") -> Any:
    """One panel for each term, with the change in each parameter and its 95% interval.

    `fit` is a hierarchical fit with a design, or a table like its `effects()`, with `term`,
    `parameter`, `mean`, `low` and `high` as columns or in the index. Each panel has a scale of its
    own, since one more trial changes far less than another group does.
    """
    frame = _checked(fit) if isinstance(fit, pd.DataFrame) else _in_words(fit)
    frame = frame.assign(parameter=frame.parameter.map(parameter_label))
    frame = frame.rename(columns={"mean": CHANGE})
    description = "The change in each parameter for each term, with its 95% interval."
    chart = intervals(frame, CHANGE, "parameter", description, panel="term", mark=0, free="x")
    for panel in chart.concat:
        panel.title = wrap(panel.title, TITLE_LINE)
        panel.width = EFFECT_WIDTH
    return chart


def _in_words(fit: "Posterior") -> pd.DataFrame:
    """A fit's effects, with each term named by what it compares."""
    frame = fit.effects().reset_index()
    contrasts = frame.term.map(fit.about["contrasts"])
    return frame.assign(term="Effect of " + contrasts)


def _checked(table: pd.DataFrame) -> pd.DataFrame:
    frame = table.reset_index(drop=not any(table.index.names))
    missing = [column for column in COLUMNS if column not in frame]
    if missing:
        raise InputError(
            f"A table of effects needs the columns {listing(COLUMNS, 'and')}, and this one lacks "
            f"{listing(missing, 'and')}."
        )
    return frame[COLUMNS].astype(dict.fromkeys(["mean", "low", "high"], float))
