"""A file's cells: from pandas for any delimited text, and from openpyxl for workbooks."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from io import StringIO
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

import pandas as pd
import pyarrow

from boundedmind.errors import InputError
from boundedmind.texts import UNCOMPUTED, as_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
# A byte order mark decides. Without one, the first of these that fits is taken.
ENCODINGS = ["utf-8", "windows-1252"]
DELIMITERS = ",;\t|"
# The header is looked for in this many rows from the top, and in this many characters.
TOP_ROWS = 50
BLOCK = 2**18
# The top of a text may be cut off inside quotes. This closes them, and opens none otherwise.
CLOSING = '\nend"'
# Columns beyond the header's hold the cells of a row that is too long, so that it can be named.
SPARE_COLUMNS = 2
TOO_MANY_CELLS = (
    "there are more cells than headers. Put quotes around any text that holds the mark between "
    'cells. A quotation mark inside them must be doubled (""), which PsychoPy fails to do.'
)


class Table(NamedTuple):
    """The top rows of a table, and a function from its header's position to all rows from there."""

    top: list[list[str]]
    rows_from: Callable[[int], pd.DataFrame]


def is_workbook(path: Path) -> bool:
    """Whether a file's name says that it is one. Any other file is taken for text."""
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def encoding_of(path: Path) -> str:
    """The encoding of a text. Its blocks of plain ASCII suit any, and are not kept in memory."""
    # This takes a while to import, and a bundled study has no need of it.
    from bs4 import UnicodeDammit

    with path.open("rb") as file:
        blocks = iter(partial(file.read, BLOCK), b"")
        telling = b"".join(block for block in blocks if not block.isascii() or b"\0" in block)
    decoded = UnicodeDammit(telling or b"\n", user_encodings=ENCODINGS)
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or "\0" in text:
        raise InputError(f"{path.name} is not text. Save it as CSV (UTF-8) or as .xlsx.")
    return decoded.original_encoding or ENCODINGS[0]


def text_tables(path: Path, encoding: str) -> dict[str, Table]:
    """A text as each of the delimiters that it has would split it."""
    with path.open(encoding=encoding) as file:
        top = file.read(BLOCK) + CLOSING
    # pandas must be told how many cells the longest row has. Nothing inside quotes parts any.
    lines = re.sub('"[^"]*"', "", top).split("\n")[:TOP_ROWS]
    tables = {}
    for mark in [mark for mark in DELIMITERS if mark in top] or [","]:
        width = max(line.count(mark) for line in lines) + 1
        options = {"names": range(width), "nrows": TOP_ROWS, "on_bad_lines": "skip"}
        rows = _read_csv(StringIO(top), mark, dtype=object, **options).to_numpy().tolist()
        rows = [row for row in rows if row[0] != CLOSING.strip()]
        tables[mark] = Table(rows, partial(_text_from, path, encoding, mark))
    return tables


def workbook_tables(path: Path) -> dict[str, Table]:
    """Each sheet of a workbook, by the title on its tab."""
    from openpyxl import load_workbook

    try:
        # openpyxl warns of decorations that it would lose if it were to save the workbook.
        with path.open("rb") as file, catch_warnings(action="ignore"):
            values = load_workbook(file, read_only=True, data_only=True)
            formulas = load_workbook(file, read_only=True)
            return {tab.title: _table(tab, formulas[tab.title]) for tab in values.worksheets}
    except (MemoryError, PermissionError):
        raise
    except Exception as error:
        # A workbook that breaks the format can make openpyxl raise an error of any class.
        raise InputError(
            f"{path.name} is no Excel workbook, or has a damaged sheet or style ({error}). Open it "
            "in a spreadsheet program, and save it again as .xlsx or CSV."
        ) from error


def _read_csv(source: Path | StringIO, delimiter: str, **options: Any) -> pd.DataFrame:
    """Every row and cell as it stands."""
    as_they_stand = {"header": None, "na_filter": False, "skip_blank_lines": False}
    return pd.read_csv(source, sep=delimiter, skipinitialspace=True, **as_they_stand, **options)


def _text_from(path: Path, encoding: str, delimiter: str, above: int) -> pd.DataFrame:
    def read(**options: Any) -> pd.DataFrame:
        # pandas skips rows rightly only if Python has given them all the same line end.
        source = StringIO(path.read_text(encoding)) if above else path
        # It fills Arrow's strings several times as fast as any others.
        text = pd.ArrowDtype(pyarrow.string())
        return _read_csv(
            source, delimiter, encoding=encoding, skiprows=above, dtype=text, **options
        )

    try:
        width = read(nrows=1).columns.size
        grid = read(names=range(width + SPARE_COLUMNS))
    except pd.errors.ParserError as error:
        # pandas counts lines from 1 where it finds too many cells, and otherwise rows from 0.
        line = re.search(r"line (\d+)", str(error))
        row = re.search(r"row (\d+)", str(error))
        if line:
            raise InputError(f"{path.name}, row {line[1]}: {TOO_MANY_CELLS}") from error
        place = f"{path.name}, row {int(row[1]) + 1}" if row else path.name
        raise InputError(f"{place}: a quotation mark is never closed. Close it.") from error

    is_too_long = _has_too_many_cells(grid, width)
    if is_too_long.any():
        raise InputError(f"{path.name}, row {above + is_too_long.idxmax() + 1}: {TOO_MANY_CELLS}")
    grid = grid.iloc[:, :width]
    _refuse_swallowed_rows(path, grid, delimiter, above)
    return grid


def _has_too_many_cells(grid: pd.DataFrame, width: int) -> pd.Series:
    """For each row, whether it runs on beyond the header's `width`."""
    is_too_long = (grid.iloc[:, width:] != "").any(axis=1)
    if not grid.iat[0, width - 1]:
        # PsychoPy ends every row with an empty cell, into which a cell that splits pushes another.
        has_quote = grid.apply(lambda cells: cells.str.contains('"', regex=False)).any(axis=1)
        is_last = grid[width - 1] != ""
        # A column that has no header is filled in every row.
        is_too_long |= has_quote & is_last & (not is_last.iloc[1:].all())
    return is_too_long


def _refuse_swallowed_rows(path: Path, grid: pd.DataFrame, delimiter: str, above: int) -> None:
    with path.open("rb") as file:
        n_lines = sum(1 for _ in file)
    # Searching the cells is slow, and none holds a line break if each line is a row.
    if n_lines == above + len(grid):
        return
    row = min(_rows_that_swallow_others(grid, delimiter), default=None)
    if row is not None:
        raise InputError(
            f"{path.name}, row {above + row + 1}: a quotation mark opens a cell that takes in the "
            "rows below it. Close the mark or delete it."
        )


def _rows_that_swallow_others(grid: pd.DataFrame, delimiter: str) -> Iterator[int]:
    """The rows with a cell that runs from one stray quotation mark to the next in its column."""
    width = grid.columns.size
    if width == 1:
        return
    for column, cells in grid.items():
        with_breaks = cells[cells.str.contains("\n", regex=False)]
        # Where most cells have line breaks, as premises may, those are meant.
        if len(with_breaks) > len(cells) / 2:
            continue
        for row, text in with_breaks.items():
            if _holds_rows(text, delimiter, column, width):
                yield row


def _holds_rows(text: str, delimiter: str, column: int, width: int) -> bool:
    """Whether a cell's lines are the rest of its row, any whole rows, and the start of another."""
    first, *between, last = (line.count(delimiter) + 1 for line in text.split("\n"))
    ends_its_row = first == width - column
    are_whole_rows = all(n_cells == width for n_cells in between)
    stops_in_its_column = last == column + 1
    return ends_its_row and are_whole_rows and stops_in_its_column


def _table(values: Any, formulas: Any) -> Table:
    # Programs misstate the size of a sheet, which would cut rows off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = [list(map(_shown, *pair)) for pair in zip(values.rows, formulas.rows)]
    grid = pd.DataFrame(dict(enumerate(zip_longest(*rows, fillvalue=""))), dtype=object)
    return Table(rows[:TOP_ROWS], lambda above: grid.iloc[above:])


def _shown(cell: Any, formula: Any) -> str:
    """A cell's value, with a percent sign if it is shown with one."""
    if cell.value is None:
        is_uncomputed = formula.data_type == "f" and cell.data_type != "str"
        return UNCOMPUTED if is_uncomputed else ""
    # A sign in quotes or after a backslash is only a label, and leaves the number as it is.
    if cell.data_type == "n" and cell.number_format.endswith(("0%", "#%", "0 %")):
        return f"{cell.value * 100:.12g}%"
    return as_text(cell.value)
