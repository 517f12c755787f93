"""Tables for readers: counts without decimals, and a tiny p-value said to be tiny."""

from collections.abc import Callable
from typing import Any

import pandas as pd

SMALLEST_P = 0.001
# The headers of columns that hold p-values.
P_HEADERS = ("p", "p-value")
MISSING = "–"
MAX_ROWS = 70
# Three decimals suit probabilities. Beyond this size, one is enough.
LARGE = 10


def as_html(table: pd.DataFrame) -> str:
    """A table as HTML, with the numbers of each column written alike. Text stays text."""
    if table.shape[1] == 0:
        return str(table.to_html(border=0))
    written = pd.concat([_written(column) for _, column in table.items()], axis=1)
    written.columns = table.columns
    html = written.to_html(border=0, max_rows=MAX_ROWS, index=not _is_only_numbered(table))
    return str(html)


def p_value(p: float) -> str:
    """A p-value as journals print it.

    >>> p_value(0.0312), p_value(0.00002)
    ('.031', '< .001')
    """
    if p < SMALLEST_P:
        return "< .001"
    return f"{p:.3f}".removeprefix("0")


def _written(column: pd.Series) -> pd.Series:
    write = _writer(column)
    return column.astype(object).map(write, na_action="ignore").fillna(MISSING)


def _writer(column: pd.Series) -> Callable[[Any], str]:
    """How to write each value of a column."""
    if pd.api.types.is_bool_dtype(column):
        return lambda value: "yes" if value else "no"
    if not pd.api.types.is_numeric_dtype(column):
        return _mixed_value
    header = column.name[-1] if isinstance(column.name, tuple) else column.name
    if header in P_HEADERS:
        return p_value
    known = column.dropna()
    places = 1 if known.abs().max() >= LARGE else 3
    # A column that its author has rounded shows no more places than it has.
    fewest = next((n for n in range(places) if (known == known.round(n)).all()), places)
    return lambda value: f"{value:z,.{fewest}f}"


def _mixed_value(value: Any) -> str:
    """A value in a column of several types."""
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value.is_integer() else f"{value:,.3f}"


def _is_only_numbered(table: pd.DataFrame) -> bool:
    """Whether the row labels just count from zero, which tells a reader nothing."""
    return table.index.name is None and table.index.equals(pd.RangeIndex(len(table)))
