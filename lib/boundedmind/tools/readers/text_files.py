"""Opening CSV and its relatives, whatever their encoding and delimiter."""

import csv
import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

import pandas as pd
from charset_normalizer import CharsetMatch, from_bytes

from boundedmind.errors import InputError
from boundedmind.tools.readers.grids import (
    HEADER_WITHIN,
    has_text,
    refuse_without_header,
    sheet_from_grid,
    skipped_text_notice,
)
from boundedmind.tools.readers.sheets import Knows, Sheet, check_size, tidy

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = ",;\t|"
LINE_END = "\r\n|\r|\n"
# The search for the header looks at this many characters of the file, and of each line.
SEARCHED_IN_FILE = 1_000_000
SEARCHED_IN_LINE = 100_000
# Columns beyond the header's catch a row that has too many cells, so that it can be named.
SPARE_COLUMNS = 2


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
    raw = path.read_bytes()
    lines_below_header = raw.count(b"\n") - 1
    check_size(path.name, lines_below_header)
    decoded = _decode(path.name, raw)

    top_lines = re.split(LINE_END, str(decoded)[:SEARCHED_IN_FILE])[:HEADER_WITHIN]
    header = _best_header(top_lines, knows)
    if not header.rating:
        refuse_without_header(path.name, top_lines)

    grid = _parse(path.name, _without_lines(decoded.output(), header.lines_above), header)
    Sheet(path.name, grid).refuse_any(
        has_text(grid.iloc[:, header.width :]),
        f'there are more cells than headers. Put quotes around any text with "{header.delimiter}".',
    )

    notices = []
    if any(line.strip(header.delimiter + " ") for line in top_lines[: header.lines_above]):
        notices.append(skipped_text_notice(header.row))
    return sheet_from_grid(path.name, grid, notices)


def _decode(name: str, raw: bytes) -> CharsetMatch:
    """The likeliest decoding. Its `str` is the text, and its `output()` is that text in UTF-8."""
    # A table of codes looks nothing like prose, so no decoding is rejected for looking messy.
    decoded = from_bytes(raw, cp_isolation=ENCODINGS, threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{name} is not text. Save it as CSV (UTF-8) or as .xlsx.")
    return decoded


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
    """The grid of a text that starts with its header, with spare columns on the right."""
    try:
        grid = pd.read_csv(
            BytesIO(content),
            sep=header.delimiter,
            header=None,
            names=range(header.width + SPARE_COLUMNS),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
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
