"""From a file or a DataFrame to a sheet of text, with its header found and its rows numbered."""

import csv
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from typing import NoReturn, TypeAlias
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes

from boundedmind.errors import InputError, choose, listing

MAX_TRIALS, MAX_BYTES = 10_000_000, 4 * 2**30
HEADER_WITHIN = 50
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "-", "–", "—", "."}

Source: TypeAlias = str | Path | pd.DataFrame
# How much a row of cells looks like a header: 0 if not at all.
Knows = Callable[[list[str]], int]


def tidy(text: str) -> str:
    """Text with one form for each accent, single spaces, and no invisible marks."""
    return " ".join(INVISIBLE.sub("", unicodedata.normalize("NFC", text)).split())


def folded(text: str) -> str:
    """Text for comparing: in lower case, and with full-width letters as plain ones."""
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=2**12)
def key(header: str) -> str:
    """A header without its case, spaces, punctuation and any unit in brackets."""
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", folded(header))


@dataclass
class Sheet:
    """Cells as text under their headers, indexed by the row number that a spreadsheet shows."""

    name: str
    cells: pd.DataFrame
    notices: list[str] = field(default_factory=list)

    def refuse(self, row: object, problem: str) -> NoReturn:
        """Stop, naming the place."""
        raise InputError(f"{self.name}, row {row}: {problem}")

    def note(self, rows: pd.Series, what: str) -> None:
        """Count the rows that something is true of, if there are any."""
        if rows.any():
            n, first = int(rows.sum()), rows.idxmax()
            where = f"row {first}" if n == 1 else f"the first is row {first}"
            self.notices.append(f"{n:,} {what} ({where}).")

    def roles(self, usual: Mapping[str, Sequence[str]], named: Mapping[str, str]) -> dict[str, str]:
        """The column that plays each role: the one named, or the first with a usual header."""
        for role, header in named.items():
            choose(role, usual, "a role for a column")
            if key(header) not in map(key, self.cells):
                headers = listing(self.cells, "and")
                raise InputError(f'{self.name} has no column "{header}". It has {headers}.')
        found: dict[str, str] = {}
        for role in sorted(usual, key=lambda role: role not in named):
            wanted = [key(named[role])] if role in named else usual[role]
            free = [column for column in self.cells if column not in found.values()]
            if matches := next((m for w in wanted if (m := [c for c in free if key(c) == w])), []):
                if len(matches) > 1:
                    raise InputError(f'{self.name} has two columns "{matches[0]}". Rename one.')
                found[role] = matches[0]
        return found

    def missing(self, column: str) -> pd.Series:
        """Where a column is empty, or says so."""
        values = self.cells[column]
        return values.isin([text for text in values.unique() if text.casefold() in MISSING])

    def numbers(self, column: str) -> pd.Series:
        """A column as numbers, with a decimal point or comma and any percent sign; NaN if empty."""
        text = self.cells[column].astype(str).str.normalize("NFKC")
        plain = text.str.replace("[% ]", "", regex=True).str.replace("−", "-").str.replace(",", ".")
        values = pd.to_numeric(plain, errors="coerce").astype(float)
        if (bad := ~np.isfinite(values) & ~self.missing(column)).any():
            row = bad.idxmax()
            self.refuse(
                row, f'"{text[row]}" under {column} is not a number. Write one such as 12.5.'
            )
        return values


def count_roles(
    cells: list[str], usual: Mapping[str, Sequence[str]], named: Mapping[str, str] | None
) -> int:
    """For how many roles a row of cells has a header, usual or named."""
    names = {**usual, **{role: [key(header)] for role, header in (named or {}).items()}}
    keys = set(map(key, cells))
    return sum(not keys.isdisjoint(headers) for headers in names.values())


def open_sheet(source: Source, knows: Knows, sheet: str | None = None) -> Sheet:
    """Read a table whose header is the first of the rows that `knows` rates highest."""
    if isinstance(source, pd.DataFrame):
        check_size("The table", len(source))
        return _sheet("The table", _frame_as_text(source), [])
    path = Path(source)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // 2**30} GB. Split it.")
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            return _workbook(path, knows, sheet)
        return _text(path, knows)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the name.") from error


def check_size(name: str, trials: int) -> None:
    """Refuse what is beyond the size limit."""
    if trials > MAX_TRIALS:
        raise InputError(
            f"{name} has more than {MAX_TRIALS:,} trials. Split it, or pool it into counts."
        )


def _text(path: Path, knows: Knows) -> Sheet:
    raw = path.read_bytes()
    check_size(path.name, raw.count(b"\n") - 1)
    decoded = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path.name} is not text. Save it as CSV (UTF-8) or as .xlsx.")
    lines = re.split("\r\n|\r|\n", str(decoded)[:1_000_000])[:HEADER_WITHIN]
    options = [
        (knows(list(map(tidy, cells))), -number, len(cells), mark)
        for number, line in enumerate(lines)
        for mark in ",;\t|"
        for cells in csv.reader([line[:100_000]], delimiter=mark, skipinitialspace=True)
    ]
    known, skip, width, mark = max(options)
    if not known:
        _no_header(path.name, lines)
    body = (
        re.split(b"\r\n|\r|\n", decoded.output(), maxsplit=-skip)[-1] if skip else decoded.output()
    )
    try:
        # Spare columns catch a row that has too many cells, so that it can be named.
        grid = pd.read_csv(
            BytesIO(body),
            sep=mark,
            header=None,
            names=range(width + 2),
            dtype="category",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        line = re.search(r"(line|row) (\d+)", str(error))
        row = f", row {int(line[2]) - skip + (line[1] == 'row')}" if line else ""
        raise InputError(
            f"{path.name}{row}: too many cells, or a quotation mark that is never closed. "
            "Mend the row."
        ) from error
    grid.index += 1 - skip
    if (long := grid.iloc[:, width:].ne("").any(axis=1)).any():
        Sheet(path.name, grid).refuse(
            long.idxmax(),
            f'there are more cells than headers. Put quotes around any text with "{mark}".',
        )
    above = sum(bool(line.strip(mark + " ")) for line in lines[:-skip])
    return _sheet(path.name, grid, _above(above, 1 - skip))


def _workbook(path: Path, knows: Knows, sheet: str | None) -> Sheet:
    try:
        grids = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="openpyxl"
        )
    except (BadZipFile, KeyError, ValueError) as error:
        raise InputError(
            f"{path.name} is no Excel workbook. Save it again as .xlsx or CSV."
        ) from error
    if sheet is not None:
        choose(sheet, grids, f"a sheet of {path.name}")
    known = {
        name: [
            knows([tidy(str(cell)) for cell in row]) for row in grid.head(HEADER_WITHIN).to_numpy()
        ]
        for name, grid in grids.items()
        if sheet in (None, name)
    }
    best = max(max(counts, default=0) for counts in known.values())
    if not best:
        _no_header(
            path.name,
            [", ".join(map(str, row)) for row in grids[next(iter(known))].head().to_numpy()],
        )
    names = [name for name, counts in known.items() if best in counts]
    if len(names) > 1:
        raise InputError(f"{path.name} has several sheets of data. Give --sheet {listing(names)}.")
    grid, skip = grids[names[0]].map(_as_text), known[names[0]].index(best)
    check_size(path.name, len(grid) - skip - 1)
    grid.index += 1
    notices = [f'Only the sheet "{names[0]}" was read.'] if len(known) > 1 else []
    above = int(grid.iloc[:skip].ne("").any(axis=1).sum())
    return _sheet(path.name, grid.iloc[skip:], notices + _above(above, skip + 1))


def _above(lines: int, header: int) -> list[str]:
    return [f"The header is in row {header}; the text above it was skipped."] if lines else []


def _no_header(name: str, lines: list[str]) -> NoReturn:
    first = next((line for line in lines if line.strip()), None)
    if first is None:
        raise InputError(f"{name} is empty. Give a file with a header row and answers.")
    raise InputError(
        f'{name} has no header that we know; it starts "{first[:80]}". Add one such as '
        "id,task,response, or name your columns with --column ROLE=HEADER."
    )


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if pd.isna(value) else str(value)


def _frame_as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame as it would be saved, so that its first row of data is row 2."""
    if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
        frame = frame.reset_index(allow_duplicates=True)
    columns = {}
    for i, (header, values) in enumerate(frame.items()):
        codes, distinct = pd.factorize(values.astype(object), use_na_sentinel=False)
        columns[i] = np.array([*map(_as_text, distinct), str(header)], dtype=object)[
            np.r_[-1, codes]
        ]
    return pd.DataFrame(columns, pd.RangeIndex(1, len(frame) + 2))


def _sheet(name: str, grid: pd.DataFrame, notices: list[str]) -> Sheet:
    """Take the first row as the header, tidy every cell, and drop what is empty."""
    headers, columns = [tidy(header) for header in grid.iloc[0]], {}
    for i, (header, (_, values)) in enumerate(zip(headers, grid.iloc[1:].items()), 1):
        codes, distinct = pd.factorize(values)
        merged, clean = pd.factorize(
            np.array([tidy(text) for text in distinct.tolist()], dtype=object)
        )
        if header or clean.any():
            label = header or f"column {i}"
            label += f" ({i})" if label in columns else ""
            columns[label] = pd.Categorical.from_codes(merged[codes], pd.Index(clean, dtype=object))
    cells = pd.DataFrame(columns, grid.index[1:])
    sheet = Sheet(name, cells[cells.ne("").any(axis=1)], notices)
    again = (sheet.cells == [c if c in headers else "" for c in sheet.cells]).all(axis=1)
    sheet.note(again, "repeated header rows were skipped")
    sheet.cells = sheet.cells[~again]
    if sheet.cells.empty:
        raise InputError(f"{name} has a header and no rows. Add the answers below it.")
    return sheet
