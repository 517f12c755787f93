"""From a grid to a sheet, which is the same for every kind of file.

A grid is a DataFrame of raw text. Its first row is the header, and its index holds the row
numbers that a spreadsheet shows.
"""

from typing import NoReturn

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.sheets import Sheet, tidy

# The header is looked for in this many rows from the top.
HEADER_WITHIN = 50
# An error quotes this many characters of a line.
QUOTED_LENGTH = 80


def sheet_from_grid(name: str, grid: pd.DataFrame, notices: list[str]) -> Sheet:
    """Take the first row as the header, tidy every cell, and drop what is empty."""
    headers = [tidy(header) for header in grid.iloc[0]]
    cells = _labelled_cells(headers, grid.iloc[1:])
    sheet = Sheet(name, cells[has_text(cells)], notices)
    sheet.leave_out(_repeats_header(sheet.cells, headers), "repeated header rows were skipped")
    if sheet.cells.empty:
        raise InputError(f"{name} has a header and no rows. Add the answers below it.")
    return sheet


def as_text(value: object) -> str:
    """A value as a spreadsheet shows it: 3.0 is "3", and a missing value is empty."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if pd.isna(value) else str(value)


def has_text(cells: pd.DataFrame) -> pd.Series:
    """Which rows have a cell that is not empty."""
    return cells.ne("").any(axis=1)


def skipped_text_notice(header_row: int) -> str:
    """What to say when a title or other text stands above the header."""
    return f"The header is in row {header_row}; the text above it was skipped."


def refuse_without_header(name: str, lines: list[str]) -> NoReturn:
    """Stop at a file in which no row looks like a header, and show how it starts."""
    written = [line for line in lines if line.strip()]
    if not written:
        raise InputError(f"{name} is empty. Give a file with a header row and answers.")
    start = written[0][:QUOTED_LENGTH]
    raise InputError(
        f'{name} has no header that we know; it starts "{start}". Add one such as '
        "id,task,response, or name your columns with --column ROLE=HEADER."
    )


def _labelled_cells(headers: list[str], body: pd.DataFrame) -> pd.DataFrame:
    """Tidy cells under distinct labels, without the columns that have neither header nor text."""
    columns: dict[str, pd.Categorical] = {}
    for position, header in enumerate(headers):
        column = _tidy_column(body.iloc[:, position])
        if not header and not any(column.categories):
            continue
        number = position + 1
        label = header or f"column {number}"
        if label in columns:
            label = f"{label} ({number})"
        columns[label] = column
    return pd.DataFrame(columns, body.index)


def _tidy_column(values: pd.Series) -> pd.Categorical:
    """A column with every cell tidied. Each distinct text is tidied once, which saves time."""
    raw_of_cell, raw_texts = pd.factorize(values)
    tidied = np.array([tidy(text) for text in raw_texts.tolist()], dtype=object)
    # Texts that differed only in their spacing are now the same.
    tidy_of_raw, tidy_texts = pd.factorize(tidied)
    return pd.Categorical.from_codes(tidy_of_raw[raw_of_cell], pd.Index(tidy_texts, dtype=object))


def _repeats_header(cells: pd.DataFrame, headers: list[str]) -> pd.Series:
    """Which rows are the header again, as happens when files are pasted together."""
    header_row = [label if label in headers else "" for label in cells]
    return (cells == header_row).all(axis=1)
