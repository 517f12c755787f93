"""Opening an Excel workbook at the one sheet that holds the data."""

from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from boundedmind.errors import InputError, choose, listing
from boundedmind.tools.readers.headers import tidy
from boundedmind.tools.readers.opening.grids import (
    HEADER_WITHIN,
    as_text,
    has_text,
    refuse_without_header,
    sheet_from_grid,
    skipped_text_notice,
)
from boundedmind.tools.readers.sheets import Knows, Sheet, check_size

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")


def is_workbook(path: Path) -> bool:
    """Whether a file's name says that it is one."""
    return path.suffix.lower() in WORKBOOK_SUFFIXES


def open_workbook(path: Path, knows: Knows, sheet: str | None) -> Sheet:
    """The sheet that is named, or else the one with the best header, from its header down."""
    tabs = _load_tabs(path)
    if sheet is not None:
        choose(sheet, tabs, f"a sheet of {path.name}")
        tabs = {sheet: tabs[sheet]}
    title, rows_above = _find_header(path.name, tabs, knows)

    cells = tabs[title].map(as_text)
    # A spreadsheet numbers its rows from 1.
    cells.index += 1
    header_row = rows_above + 1
    check_size(path.name, len(cells) - header_row)

    notices = []
    if len(tabs) > 1:
        notices.append(f'Only the sheet "{title}" was read.')
    if has_text(cells.iloc[:rows_above]).any():
        notices.append(skipped_text_notice(header_row))
    return sheet_from_grid(path.name, cells.iloc[rows_above:], notices)


def _load_tabs(path: Path) -> dict[str, pd.DataFrame]:
    """The values on each of the workbook's sheets, by the title on its tab."""
    try:
        return pd.read_excel(
            path, sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (BadZipFile, KeyError, ValueError) as error:
        raise InputError(
            f"{path.name} is no Excel workbook. Save it again as .xlsx or CSV."
        ) from error


def _find_header(name: str, tabs: dict[str, pd.DataFrame], knows: Knows) -> tuple[str, int]:
    """The title of the tab that has the best header, and the number of rows above that header."""
    ratings = {title: _rate_rows(tab, knows) for title, tab in tabs.items()}
    best = max(max(of_rows, default=0) for of_rows in ratings.values())
    if not best:
        first_tab = next(iter(tabs.values()))
        lines = [", ".join(map(str, row)) for row in first_tab.head().to_numpy()]
        refuse_without_header(name, lines)

    titles = [title for title, of_rows in ratings.items() if best in of_rows]
    if len(titles) > 1:
        raise InputError(f"{name} has several sheets of data. Give --sheet {listing(titles)}.")
    title = titles[0]
    return title, ratings[title].index(best)


def _rate_rows(tab: pd.DataFrame, knows: Knows) -> list[int]:
    """How much each of the top rows looks like a header."""
    top_rows = tab.head(HEADER_WITHIN).to_numpy()
    return [knows([tidy(str(cell)) for cell in row]) for row in top_rows]
