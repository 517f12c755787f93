"""Tables for spreadsheets, in which users' text stays text."""

from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError
from boundedmind.files import check_writable, writing


def check_output(path: str | Path, data: object) -> Path:
    """Refuse a place where no file can go, or where the input is."""
    path = check_writable(path)
    if (
        isinstance(data, str | Path)
        and path.exists()
        and Path(data).exists()
        and path.samefile(data)
    ):
        raise InputError(f"{path} holds the data. Give another name for the output.")
    return path


def as_csv(table: pd.DataFrame) -> str:
    """A table as CSV, with an apostrophe before any text that would be run as a formula."""

    def defused(cell: object) -> object:
        return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell

    table = table.copy()
    for column in table.columns.difference(table.select_dtypes(["number", "bool"]).columns):
        distinct = table[column].astype("category")
        table[column] = distinct.map(defused, na_action="ignore")
    return str(table.rename(columns=defused).to_csv(index=False, lineterminator="\n"))


def write_csv(table: pd.DataFrame, path: str | Path) -> None:
    """Write a table whole or not at all, marked as UTF-8 so that Excel shows its accents."""
    with writing(path) as scratch:
        scratch.write_text(as_csv(table), encoding="utf-8-sig")
