"""Files that commands write. None replaces the data, and users' text stays text in a table."""

import os
from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError
from boundedmind.files import check_writable, writing
from boundedmind.tools.readers import folders

# A spreadsheet runs a cell as a formula if it starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def check_output(path: str | Path, data: object) -> Path:
    """Refuse a place where no file can go, where the input is, or where it would be next time."""
    path = check_writable(path)
    for given in folders.as_paths(data):
        if _same_file(path, given):
            raise InputError(f"{path} holds the data. Give another name for the output.")
    if path.suffix.lower() in folders.DATA_SUFFIXES + folders.TEXT_SUFFIXES:
        check_output_folder(path.resolve().parent, data)
    return path


def check_output_folder(folder: str | Path, data: object) -> None:
    """Refuse to write tables into a folder that is read as data."""
    for given in folders.as_paths(data):
        if _same_file(Path(folder), given):
            raise InputError(
                f"Every table in {given} is read as data. Give a place outside it for the output."
            )


def as_csv(table: pd.DataFrame) -> str:
    """A table as CSV, with an apostrophe before any text that would be run as a formula."""
    table = table.copy()
    numeric_columns = table.select_dtypes(["number", "bool"]).columns
    for column in table.columns.difference(numeric_columns):
        # As categories, each distinct text is looked at once, however many rows hold it.
        categories = table[column].astype("category")
        table[column] = categories.map(_as_plain_text, na_action="ignore")
    table = table.rename(columns=_as_plain_text)
    return str(table.to_csv(index=False, lineterminator="\n"))


def csv_bytes(table: pd.DataFrame) -> bytes:
    """A table as a CSV file, marked as UTF-8 so that Excel shows its accents."""
    return as_csv(table).encode("utf-8-sig", errors="replace")


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table whole or not at all."""
    with writing(path) as scratch:
        scratch.write_bytes(csv_bytes(table))


def _same_file(first: Path, second: Path) -> bool:
    return os.path.exists(first) and os.path.exists(second) and first.samefile(second)


def _as_plain_text(cell: object) -> object:
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS):
        return f"'{cell}"
    return cell
