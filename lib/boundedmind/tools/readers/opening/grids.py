"""From a grid to a sheet, which is the same for every kind of file.

A grid is a DataFrame of raw text. Its first row is the header, and its index holds the row
numbers that a spreadsheet shows.
"""

from typing import NoReturn

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.headers import tidy
from boundedmind.tools.readers.sheets import Sheet, translated

# The header is looked for in this many rows from the top.
HEADER_WITHIN = 50
# An error quotes this many characters of a line.
QUOTED_LENGTH = 80


class NoRows(InputError):
    """A file has nothing in it, or a header alone."""


class NoHeader(InputError):
    """No row of a file looks like a header."""


def sheet_from_grid(name: str, grid: pd.DataFrame, notices: list[str]) -> Sheet:
    """Take the first row as the header, tidy every cell, and drop what is empty."""
    headers = [tidy(column.iloc[0]) for _, column in grid.items()]
    cells = _labelled_cells(headers, grid.iloc[1:])
    sheet = Sheet(name, cells[has_text(cells)], notices)
    repeats = _repeats_header(sheet.cells, headers)
    sheet.leave_out(repeats, "repeated header rows were skipped", "repeated header")
    if sheet.cells.empty:
        raise NoRows(f"{name} has a header and no rows. Add the answers below it.")
    return sheet


def as_text(value: object) -> str:
    """A value as a spreadsheet shows it: 3.0 is "3", and a missing value is empty."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else str(value)


def has_text(cells: pd.DataFrame) -> pd.Series:
    """Which rows have a cell that is not empty."""
    filled = np.zeros(len(cells), dtype=bool)
    for _, column in cells.items():
        filled |= np.asarray(column.array != "")
    return pd.Series(filled, cells.index)


def skipped_text_notice(header_row: int) -> str:
    """What to say when a title or other text stands above the header."""
    return f"The header is in row {header_row}; the text above it was skipped."


def refuse_without_header(name: str, lines: list[str]) -> NoReturn:
    """Stop at a file in which no row looks like a header, and show how it starts."""
    written = [line for line in lines if line.strip()]
    if not written:
        raise NoRows(f"{name} is empty. Give a file with a header row and answers.")
    start = written[0][:QUOTED_LENGTH]
    raise NoHeader(
        f'{name} has no header that we know; it starts "{start}". Add one such as '
        "id,task,response, or name your columns with --column ROLE=HEADER."
    )


def _labelled_cells(headers: list[str], body: pd.DataFrame) -> pd.DataFrame:
    """Tidy cells under distinct labels, without the columns that have neither header nor text."""
    columns: dict[str, pd.Categorical] = {}
    for position, header in enumerate(headers):
        column = _tidied(body.iloc[:, position])
        if not header and not (column != "").any():
            continue
        number = position + 1
        label = header or f"column {number}"
        if label in columns:
            label = f"{label} ({number})"
        columns[label] = column
    return pd.DataFrame(columns, body.index)


def _tidied(cells: pd.Series) -> pd.Categorical:
    """A column with every cell tidied. One look at all its texts together often shows no need."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        together = "|".join(["", *cells.cat.categories.tolist(), ""])
        is_plain = together.isascii() and together.isprintable()
        if is_plain and not any(spacing in together for spacing in ("  ", "| ", " |")):
            return cells.array
    return translated(cells, tidy)


def _repeats_header(cells: pd.DataFrame, headers: list[str]) -> pd.Series:
    """Which rows are the header again, as happens when files are pasted together."""
    same = [cells[label].array == (label if label in headers else "") for label in cells]
    return pd.Series(np.logical_and.reduce(same), cells.index)
