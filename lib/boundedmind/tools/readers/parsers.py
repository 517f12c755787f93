"""A file's rows as lists of text: from Python's `csv` for text, and from openpyxl for workbooks."""

import csv
from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from itertools import chain, takewhile
from pathlib import Path
from typing import Any, NamedTuple
from warnings import catch_warnings

from boundedmind.errors import InputError
from boundedmind.texts import UNCOMPUTED, as_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
# A byte order mark decides. Without one, the first of these that fits is taken.
ENCODINGS = ["utf-8", "windows-1252"]
DELIMITERS = ",;\t|"
# This line is put after a text. It ends up in a cell only if a quotation mark is never closed.
END = "\0"
# jsPsych may save a whole recording in one cell.
LONGEST_CELL = 2**31 - 1

Rows = Iterator[list[str]]


class Parsed(NamedTuple):
    """The tables that a file may hold: one for each delimiter, or for each sheet of a workbook."""

    tables: dict[str, Rows]
    encoding: str = ENCODINGS[0]


def is_workbook(path: Path) -> bool:
    """Whether a file's name says that it is one. Any other file is taken for text."""
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def parse_text(name: str, content: bytes) -> Parsed:
    """A text as each delimiter splits it. A row is parsed only when it is asked for."""
    # This takes a while to import, and a bundled study has no need of it.
    from bs4 import UnicodeDammit

    # No encoding is found for no bytes, so an empty file is read as one empty line.
    decoded = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS)
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or END in text:
        raise InputError(f"{name} is not text. Save it as CSV (UTF-8) or as .xlsx.")
    csv.field_size_limit(LONGEST_CELL)
    in_utf_8 = text.encode()
    tables = {delimiter: _split(in_utf_8, delimiter) for delimiter in DELIMITERS}
    return Parsed(tables, decoded.original_encoding or ENCODINGS[0])


def parse_workbook(name: str, content: bytes) -> Parsed:
    """Each sheet of a workbook, by the title on its tab."""
    from openpyxl import load_workbook

    try:
        # openpyxl warns of decorations that it would lose if it were to save the workbook.
        with catch_warnings(action="ignore"):
            values = load_workbook(BytesIO(content), read_only=True, data_only=True)
            formulas = load_workbook(BytesIO(content), read_only=True)
            return Parsed({tab.title: _rows(tab, formulas[tab.title]) for tab in values.worksheets})
    except MemoryError:
        raise
    except Exception as error:
        # A workbook that breaks the format can make openpyxl raise an error of any class.
        raise InputError(
            f"{name} is no Excel workbook, or has a damaged sheet or style ({error}). Open it in a "
            "spreadsheet program, and save it again as .xlsx or CSV."
        ) from error


def _split(in_utf_8: bytes, delimiter: str) -> Rows:
    lines = TextIOWrapper(BytesIO(in_utf_8), "utf-8", newline="")
    rows = csv.reader(chain(lines, [END]), delimiter=delimiter, skipinitialspace=True)
    return takewhile(lambda row: row != [END], rows)


def _rows(values: Any, formulas: Any) -> Rows:
    """A sheet's rows, all as long as the longest."""
    # Programs misstate the size of a sheet, which would cut rows off.
    values.reset_dimensions()
    formulas.reset_dimensions()
    rows = [list(map(_shown, *pair)) for pair in zip(values.rows, formulas.rows)]
    filled = (place + 1 for row in rows for place, text in enumerate(row) if text)
    width = max(filled, default=0)
    return (row[:width] + [""] * (width - len(row)) for row in rows)


def _shown(cell: Any, formula: Any) -> str:
    """A cell's value, with a percent sign if it is shown with one."""
    if cell.value is None:
        is_uncomputed = formula.data_type == "f" and cell.data_type != "str"
        return UNCOMPUTED if is_uncomputed else ""
    # A sign in quotes or after a backslash is only a label, and leaves the number as it is.
    if cell.data_type == "n" and cell.number_format.endswith(("0%", "#%", " %")):
        return f"{cell.value * 100:.12g}%"
    return as_text(cell.value)
