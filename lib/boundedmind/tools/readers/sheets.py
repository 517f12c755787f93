"""A sheet: cells of text under their headers, which can name a row in a notice or an error."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NoReturn, TypeAlias

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, Notice, choose, listing
from boundedmind.released import moved_from
from boundedmind.syllogisms.statements import folded

MAX_TRIALS = 10_000_000
# A byte order mark, a space of no width, and the mark that ends an old Windows file.
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
# What people and programs write in a cell that has no value.
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "-", "–", "—", "."}
REPEATED_ROWS = "rows repeat an earlier row exactly, and were kept"

Source: TypeAlias = str | Path | pd.DataFrame
# How much a row of cells looks like a header: 0 if not at all.
Knows = Callable[[list[str]], int]
# The usual headers for each role, as `key` writes them, the likeliest first.
UsualHeaders = Mapping[str, Sequence[str]]


def tidy(text: str) -> str:
    """Text with one form for each accent, single spaces, and no invisible marks."""
    composed = unicodedata.normalize("NFC", text)
    visible = INVISIBLE.sub("", composed)
    return " ".join(visible.split())


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """A header without its case, spaces, punctuation and any unit in brackets.

    >>> key("Q1 response (%)")
    'q1response'
    """
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", folded(header))


def first_row(rows: pd.Series) -> int:
    """The number of the first row that is marked True."""
    return int(rows.idxmax())


def count_roles(cells: list[str], usual: UsualHeaders, named: Mapping[str, str] | None) -> int:
    """For how many roles a row of cells has a header, usual or named."""
    keys = {key(cell) for cell in cells}
    wanted = _wanted_headers(usual, named or {})
    return len([role for role, headers in wanted.items() if keys.intersection(headers)])


def check_size(name: str, trials: int) -> None:
    """Refuse what is beyond the size limit."""
    if trials > MAX_TRIALS:
        raise InputError(
            f"{name} has more than {MAX_TRIALS:,} trials. Split it, or pool it into counts."
        )


@dataclass
class Sheet:
    """Cells as text under their headers, indexed by the row number that a spreadsheet shows.

    Where a method takes `rows`, that is a Series of True and False, indexed by row number.
    """

    name: str
    cells: pd.DataFrame
    notices: list[str] = field(default_factory=list)

    def refuse(self, row: object, problem: str) -> NoReturn:
        """Stop, naming the place."""
        raise InputError(f"{self.name}, row {row}: {problem}")

    def refuse_any(self, rows: pd.Series, problem: str) -> None:
        """Stop at the first of the rows that have a problem, if there are any."""
        if rows.any():
            self.refuse(first_row(rows), problem)

    def note(self, rows: pd.Series, what: str) -> None:
        """Count the rows that something is true of, if there are any."""
        if not rows.any():
            return
        count = int(rows.sum())
        first = first_row(rows)
        where = f"row {first}" if count == 1 else f"the first is row {first}"
        self.notices.append(f"{count:,} {what} ({where}).")

    def leave_out(self, rows: pd.Series, why: str) -> None:
        """Drop rows from the sheet, and count them in a notice."""
        self.note(rows, why)
        self.cells = self.cells[~rows.to_numpy()]

    def warn(self) -> None:
        """Give each notice as a warning, which points at the line that called the reader."""
        for notice in self.notices:
            warnings.warn(f"{self.name}: {notice}", Notice, stacklevel=3)

    def roles(self, usual: UsualHeaders, named: Mapping[str, str]) -> dict[str, str]:
        """The column that plays each role: the one named, or the first with a usual header."""
        self._check_named(usual, named)
        wanted = _wanted_headers(usual, named)
        # Named roles choose first, so that no other role takes their column for its usual header.
        named_first = sorted(usual, key=lambda role: role not in named)
        found: dict[str, str] = {}
        for role in named_first:
            free = [column for column in self.cells if column not in found.values()]
            column = self._likeliest_column(free, wanted[role])
            if column is not None:
                found[role] = column
        return found

    def missing(self, column: str) -> pd.Series:
        """Where a column is empty, or says so."""
        values = self.cells[column]
        blanks = [text for text in values.unique() if text.casefold() in MISSING]
        return values.isin(blanks)

    def numbers(self, column: str) -> pd.Series:
        """A column as numbers, with a decimal point or comma and any percent sign; NaN if empty."""
        text = self.cells[column].astype(str).str.normalize("NFKC")
        plain = text.str.replace("[% ]", "", regex=True)
        plain = plain.str.replace("\N{MINUS SIGN}", "-")
        plain = plain.str.replace(",", ".")
        values = pd.to_numeric(plain, errors="coerce").astype(float)

        unreadable = ~np.isfinite(values) & ~self.missing(column)
        if unreadable.any():
            row = first_row(unreadable)
            self.refuse(
                row, f'"{text[row]}" under {column} is not a number. Write one such as 12.5.'
            )
        return values

    def codes(self, column: str, read: Callable[[str], str]) -> pd.Series:
        """A column as `read` understands each cell. An error of `read` gains the cell's row."""
        codes = {}
        for row, text in self.cells[column].items():
            try:
                codes[row] = read(text)
            except InputError as error:
                self.refuse(row, str(error))
        return pd.Series(codes)

    def _check_named(self, usual: UsualHeaders, named: Mapping[str, str]) -> None:
        """Refuse a role or a header that the user named and that does not exist."""
        keys = {key(column) for column in self.cells}
        for role, header in named.items():
            choose(role, usual, "a role for a column")
            if key(header) not in keys:
                headers = listing(self.cells, "and")
                raise InputError(f'{self.name} has no column "{header}". It has {headers}.')

    def _likeliest_column(self, columns: list[str], wanted: Sequence[str]) -> str | None:
        """The column that has the earliest of the wanted headers, if any has one."""
        for header in wanted:
            matches = [column for column in columns if key(column) == header]
            if len(matches) > 1:
                raise InputError(f'{self.name} has two columns "{matches[0]}". Rename one.')
            if matches:
                return matches[0]
        return None


def _wanted_headers(usual: UsualHeaders, named: Mapping[str, str]) -> UsualHeaders:
    """The headers to look for. One that the user named replaces the usual ones of its role."""
    wanted = dict(usual)
    for role, header in named.items():
        wanted[role] = [key(header)]
    return wanted


__getattr__ = moved_from(__name__)
