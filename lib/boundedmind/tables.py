"""Tables for readers: counts without decimals, and a tiny p-value said to be tiny."""

from collections.abc import Callable
from html import escape
from typing import Any

import pandas as pd

SMALLEST_P = 0.001
# The headers of columns that hold p-values.
P_HEADERS = ("p", "p-value")
MISSING = "–"
MAX_ROWS = 70
# Three decimals suit probabilities. Beyond this size, one is enough.
LARGE = 10


def as_html(table: pd.DataFrame, caption: str | None = None) -> str:
    """A table as HTML, with the numbers of each column written alike. Text stays text.

    Cells of text have the class "text", so that a page can align them to the left.
    """
    if table.empty:
        return str(table.to_html(border=0))
    written = pd.concat([_written(column) for _, column in table.items()], axis=1)
    written.columns = table.columns
    html = written.to_html(border=0, max_rows=MAX_ROWS, index=not _is_only_numbered(table))
    html = _with_text_marked(html, [_is_text(column) for _, column in table.items()])
    if caption is None:
        return html
    return html.replace("<thead>", f"<caption>{escape(caption)}</caption><thead>", 1)


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """A table's rows, labels included, with None for NaN, which JSON lacks."""
    table = table.reset_index()
    return table.astype(object).where(table.notna(), None).to_dict("records")


def p_value(p: float) -> str:
    """A p-value as journals print it.

    >>> p_value(0.0312), p_value(0.00002)
    ('.031', '< .001')
    """
    if p < SMALLEST_P:
        return "< .001"
    return f"{p:.3f}".removeprefix("0")


def _is_text(column: pd.Series) -> bool:
    return all(isinstance(value, str) for value in column.dropna())


def _with_text_marked(html: str, is_text: list[bool]) -> str:
    """Give the class "text" to the cells of text columns, and to the headers above them."""
    head, _, body = html.partition("</thead>")

    def marked(row: str, tag: str) -> str:
        # A row starts with its labels, so its last cells are the columns.
        before, *cells = row.split(f"<{tag}>")
        labels = len(cells) - len(is_text)
        if labels < 0:
            return row
        flags = [False] * labels + is_text
        openings = [f'<{tag} class="text">' if flag else f"<{tag}>" for flag in flags]
        return before + "".join(opening + cell for opening, cell in zip(openings, cells))

    head = "</tr>".join(marked(row, "th") for row in head.split("</tr>"))
    body = "</tr>".join(marked(row, "td") for row in body.split("</tr>"))
    return f"{head}</thead>{body}"


def _written(column: pd.Series) -> pd.Series:
    write = _writer(column)
    written = column.astype(object).map(write, na_action="ignore")
    return written.astype(object).fillna(MISSING)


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
    places = 1 if (known.abs() >= LARGE).any() else 3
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
