"""Opening CSV and its relatives, whatever their encoding and delimiter."""

import csv
import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers import sheets
from boundedmind.tools.readers.headers import tidy
from boundedmind.tools.readers.opening.grids import (
    HEADER_WITHIN,
    has_text,
    refuse_without_header,
    sheet_from_grid,
    skipped_text_notice,
)
from boundedmind.tools.readers.opening.regular_files import parse_regular
from boundedmind.tools.readers.sheets import Knows, Sheet, check_size

# A byte order mark decides. Without one, the first of these that fits is taken.
ENCODINGS = ["utf-8", "windows-1252"]
DELIMITERS = ",;\t|"
LINE_END = "\r\n|\r|\n"
# The search for the header looks at this many characters of the file, and of each line.
SEARCHED_IN_FILE = 1_000_000
SEARCHED_IN_LINE = 100_000
# Columns beyond the header's catch a row that has too many cells, so that it can be named.
SPARE_COLUMNS = 2
# From this many bytes, a file is worth a try with the quick parser.
LARGE_FILE = 2**21


@dataclass(frozen=True)
class Header:
    """One line split at one delimiter, and how much it then looks like a header."""

    rating: int
    lines_above: int
    width: int
    delimiter: str

    @property
    def row(self) -> int:
        """The number that a spreadsheet shows for this line."""
        return self.lines_above + 1

    def merit(self) -> tuple[int, int, int, str]:
        """The best rating wins, then the earliest line, then the split with the most cells."""
        return self.rating, -self.lines_above, self.width, self.delimiter


def open_text_file(path: Path, knows: Knows) -> Sheet:
    """The sheet in a text file, from its header down."""
    if path.stat().st_size >= LARGE_FILE and (regular := _open_if_regular(path, knows)):
        return regular

    text, encoding = _decode(path)
    top_lines = _top_lines(text)
    header = _best_header(top_lines, knows)
    if not header.rating:
        refuse_without_header(path.name, top_lines)

    grid = _parse(path.name, _without_lines(text.encode(), header.lines_above), header)
    check_size(path.name, len(grid) - 1)
    Sheet(path.name, grid).refuse_any(
        has_text(grid.iloc[:, header.width :]),
        f'there are more cells than headers. Put quotes around any text with "{header.delimiter}".',
    )

    notices = []
    if any(line.strip(header.delimiter + " ") for line in top_lines[: header.lines_above]):
        notices.append(skipped_text_notice(header.row))
    sheet = sheet_from_grid(path.name, grid, notices)
    if not encoding.startswith("utf"):
        sheet.assumed.append(f"The text is not UTF-8, and was taken for {encoding}.")
    return sheet


def _open_if_regular(path: Path, knows: Knows) -> Sheet | None:
    """The sheet in a file that starts with its header and has nothing odd in it."""
    with path.open(encoding="utf-8", errors="replace") as file:
        header = _best_header(_top_lines(file.read(SEARCHED_IN_FILE)), knows)
    if not header.rating or header.lines_above:
        return None
    grid = parse_regular(path, header.width, header.delimiter)
    if grid is None:
        return None
    check_size(path.name, len(grid) - 1)
    return sheet_from_grid(path.name, grid, [])


def _top_lines(text: str) -> list[str]:
    """The lines among which the header is looked for."""
    return re.split(LINE_END, text[:SEARCHED_IN_FILE], maxsplit=HEADER_WITHIN)[:HEADER_WITHIN]


def _decode(path: Path) -> tuple[str, str]:
    """A file's text, and the name of its encoding."""
    # This takes a while to import, and a bundled study has no need of it.
    from bs4 import UnicodeDammit

    # No encoding is found for no bytes, so an empty file is read as one empty line.
    decoded = UnicodeDammit(path.read_bytes() or b"\n", user_encodings=ENCODINGS)
    text = decoded.unicode_markup
    if text is None or decoded.contains_replacement_characters or "\0" in text:
        raise InputError(f"{path.name} is not text. Save it as CSV (UTF-8) or as .xlsx.")
    return text, decoded.original_encoding or ENCODINGS[0]


def _best_header(lines: list[str], knows: Knows) -> Header:
    """Try every line with every delimiter."""
    candidates = []
    for lines_above, line in enumerate(lines):
        for delimiter in DELIMITERS:
            cells = _split(line[:SEARCHED_IN_LINE], delimiter)
            rating = knows([tidy(cell) for cell in cells])
            candidates.append(Header(rating, lines_above, len(cells), delimiter))
    return max(candidates, key=Header.merit)


def _split(line: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def _without_lines(content: bytes, count: int) -> bytes:
    """What follows the first `count` lines."""
    if count == 0:
        return content
    *_, rest = re.split(LINE_END.encode(), content, maxsplit=count)
    return rest


def _parse(name: str, content: bytes, header: Header) -> pd.DataFrame:
    """The grid of a text that starts with its header, with spare columns on the right.

    Parsing stops after the header and one row too many, which is enough to refuse the file.
    """
    try:
        grid = pd.read_csv(
            BytesIO(content),
            sep=header.delimiter,
            header=None,
            names=range(header.width + SPARE_COLUMNS),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            nrows=sheets.MAX_TRIALS + 2,
        )
    except pd.errors.ParserError as error:
        raise InputError(
            f"{_place_of(error, name, header)}: too many cells, or a quotation mark that is "
            "never closed. Mend the row."
        ) from error
    grid.index += header.row
    return grid


def _place_of(error: pd.errors.ParserError, name: str, header: Header) -> str:
    """The file, and the row if pandas names one. It counts lines from 1, and rows from 0."""
    place = re.search(r"(?P<unit>line|row) (?P<number>\d+)", str(error))
    if place is None:
        return name
    offset = header.row if place["unit"] == "row" else header.lines_above
    row = int(place["number"]) + offset
    return f"{name}, row {row}"
