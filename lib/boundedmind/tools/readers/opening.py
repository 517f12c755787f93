"""From files or a DataFrame to one sheet, with its header found and the wanted rows kept."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from boundedmind import datasets
from boundedmind.errors import InputError, choose, listing
from boundedmind.texts import WHOLE_WITH_ZEROS, comparable, is_missing, tidy
from boundedmind.tools.readers import folders, parsers, selection
from boundedmind.tools.readers.layouts import header_rating
from boundedmind.tools.readers.parsers import Table
from boundedmind.tools.readers.request import Request
from boundedmind.tools.readers.sheets import Sheet, Source, as_texts, check_size

GIGABYTE = 2**30
MAX_BYTES = 4 * GIGABYTE
# An error quotes this many characters of a line, and lists this many bundled studies.
QUOTED_LENGTH = 80
MOST_NAMES = 30
# A DataFrame's header is row 1.
FIRST_ROW = 2
# Qualtrics' last row of headers starts so in every cell.
QUALTRICS_MARK = '{"ImportId"'

# How much a row of cells looks like a header: 0 if not at all.
Rating = Callable[[list[str], Request], int]


class NoRows(InputError):
    """A file has nothing in it, or a header alone."""


class _Header(NamedTuple):
    """A row that may be the header, with the number of rows above it and of its filled cells."""

    table: str
    above: int
    rating: int
    filled: int


def open_sheet(data: Source | Sheet, request: Request, rate: Rating = header_rating) -> Sheet:
    """The rows that the request keeps, under the header that `rate` likes best."""
    if isinstance(data, Sheet):
        return data
    _check_exists(data)
    if isinstance(data, pd.DataFrame):
        sheet = open_frame(data, request)
    elif folders.is_one_file(data):
        sheet = _open_file(folders.as_paths(data)[0], request, rate)
    else:
        sheet = _open_files(data, request, rate)
    if request.sheet is not None and not any(map(parsers.is_workbook, map(Path, sheet.files))):
        sheet.notices.append("--sheet has no effect: only a workbook has sheets.")

    wishes = selection.conditions(request.where)
    folders.add_file_column(sheet, [*request.named.values(), *(wish.header for wish in wishes)])
    _empty_missing_codes(sheet)
    selection.keep_rows(sheet, wishes)
    _settle_decimal_commas(sheet)
    return sheet


def open_frame(frame: pd.DataFrame, request: Request, name: str = "The table") -> Sheet:
    """The sheet that a DataFrame would be in a spreadsheet."""
    if frame.columns.empty:
        raise InputError(f"{name} is empty. Give one with columns and answers.")
    index_holds_data = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    if index_holds_data:
        frame = frame.reset_index(allow_duplicates=True)
    return _sheet(name, request, list(map(str, frame.columns)), frame, FIRST_ROW)


def _check_exists(data: Source) -> None:
    """Refuse a name that is no file. It may be a bundled study misspelled, so list those."""
    for path in folders.as_paths(data):
        if os.path.exists(path):
            continue
        if not folders.is_one_file(data):
            raise InputError(f'"{path}" is neither a file nor a folder. Check the name.')
        bundled = listing([*datasets.cards(), *datasets.toml("fetched")], most=MOST_NAMES)
        raise InputError(
            f'"{data}" is neither a file nor a bundled study. Give a path, or {bundled}.'
        )


def _open_files(source: Source, request: Request, rate: Rating) -> Sheet:
    """Several files as one sheet. A run that was aborted before its first row is no obstacle."""
    listed = folders.list_files(source)
    opened = {}
    for label, path in listed.files.items():
        try:
            opened[label] = _open_file(path, request, rate)
        except NoRows:
            continue
        except InputError as error:
            advice = f"If {label} is no part of the study, move it away or name the other files."
            raise InputError(f"{error} {advice}") from error
        check_size(listed.name, sum(len(sheet.cells) for sheet in opened.values()))
    return folders.joined(listed, opened, request)


def _open_file(path: Path, request: Request, rate: Rating) -> Sheet:
    """A file's table from its header down."""
    name = path.name
    is_workbook = parsers.is_workbook(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{name} is larger than {MAX_BYTES // GIGABYTE} GB. Split it.")
        encoding = "utf-8" if is_workbook else parsers.encoding_of(path)
        tables = (
            parsers.workbook_tables(path) if is_workbook else parsers.text_tables(path, encoding)
        )
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the name.") from error
    if is_workbook and request.sheet is not None:
        choose(request.sheet, tables, f"a sheet of {name}")
        tables = {request.sheet: tables[request.sheet]}

    header = _best_header(name, tables, lambda row: rate(row, request), is_workbook)
    table = tables[header.table]
    grid = table.rows_from(header.above)
    sheet = _sheet(name, request, list(grid.iloc[0]), grid.iloc[1:], header.above + FIRST_ROW)
    sheet.files = {name: list(sheet.cells)}

    if any(tidy("".join(row)) for row in table.top[: header.above]):
        row = header.above + 1
        sheet.notices.insert(0, f"The header is in row {row}; the text above it was skipped.")
    if is_workbook and len(tables) > 1:
        sheet.notices.insert(0, f'Only the sheet "{header.table}" was read.')
    if not encoding.startswith("utf"):
        sheet.assumed.append(f"The text is not UTF-8, and was taken for {encoding}.")
    return sheet


def _best_header(
    name: str, tables: dict[str, Table], rate: Callable[[list[str]], int], are_sheets: bool
) -> _Header:
    """The best rating wins, then the highest row, then the split with the most cells."""
    headers = []
    for title, table in tables.items():
        for above, row in enumerate(table.top):
            if cells := list(filter(None, map(tidy, row))):
                headers.append(_Header(title, above, rate(cells), len(cells)))
    if not headers:
        raise NoRows(f"{name} is empty. Give a file with a header row and answers.")
    best = max(headers, key=lambda header: (header.rating, -header.above, header.filled))
    if not best.rating:
        start = ",".join(filter(None, tables[best.table].top[best.above]))[:QUOTED_LENGTH]
        raise InputError(
            f'{name} has no header that we know; it starts "{start}". Add one such as '
            "id,task,response, or name your columns with --column ROLE=HEADER."
        )
    as_good = dict.fromkeys(header.table for header in headers if header.rating == best.rating)
    if are_sheets and len(as_good) > 1:
        raise InputError(f"{name} has several sheets of data. Give --sheet {listing(as_good)}.")
    return best


def _sheet(
    name: str, request: Request, headers: list[str], body: pd.DataFrame, first_row: int
) -> Sheet:
    """Text under distinct labels, without empty rows and without further rows of headers."""
    check_size(name, len(body))
    columns = [as_texts(values) for _, values in body.items()]
    rows = pd.RangeIndex(first_row, first_row + len(body))
    labelled = {}
    is_filled = pd.Series(False, rows)
    is_header = pd.Series(True, rows)
    for number, (header, column) in enumerate(zip(map(tidy, headers), columns), 1):
        is_filled |= column != ""
        is_header &= column == header
        label = header or f"column {number}"
        if header or (column != "").any():
            labelled[f"{label} ({number})" if label in labelled else label] = column

    origins = pd.DataFrame({"row": rows}, rows)
    sheet = Sheet(name, pd.DataFrame(labelled, rows)[is_filled], request, origins)
    sheet.leave_out(is_header[is_filled], "repeated header rows were skipped", "repeated header")
    if not sheet.cells.empty:
        _drop_headers_of_qualtrics(sheet)
    if sheet.cells.empty:
        raise NoRows(f"{name} has a header and no rows. Add the answers below it.")
    return sheet


def _drop_headers_of_qualtrics(sheet: Sheet) -> None:
    """Qualtrics heads a column with a question's name, then its text, and then its id."""
    is_last = sheet.rows_where(sheet.cells.columns[0], lambda text: text.startswith(QUALTRICS_MARK))
    if is_last.iloc[:2].any():
        sheet.drop(is_last | is_last.shift(-1, fill_value=False), "headers of Qualtrics")


def _empty_missing_codes(sheet: Sheet) -> None:
    codes = sheet.request.missing_codes
    if not codes:
        return
    emptied = 0
    for column in sheet.cells:
        emptied += sheet.rows_where(column, lambda text: comparable(text) in codes).sum()
        sheet.translate(column, lambda text: "" if comparable(text) in codes else text)
    if emptied:
        sheet.assumed.append(f"{emptied:,} cells held a code of --missing, and were read as empty.")
    else:
        sheet.notices.append(f"--missing has no effect: no cell holds {listing(sorted(codes))}.")


def _settle_decimal_commas(sheet: Sheet) -> None:
    """If there is a button 0, then 2,0 is two buttons, unless a whole column is written so."""
    if "0" not in sheet.request.recoding.answers:
        return
    for column in sheet.cells:
        filled = [text for text in sheet.texts(column) if not is_missing(text)]
        if all(map(WHOLE_WITH_ZEROS.fullmatch, filled)):
            sheet.translate(column, lambda text: text.partition(",")[0])
