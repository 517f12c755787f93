"""A sheet: cells of text under their headers, which can name a row in a notice or an error."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NoReturn, TypeAlias

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, Notice
from boundedmind.provenance import Provenance
from boundedmind.texts import as_numbers
from boundedmind.tools.readers.headers import UsualHeaders, find_roles

MAX_TRIALS = 10_000_000
# What people and programs write in a cell that has no value.
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "-", "–", "—", "."}
REPEATED_ROWS = "rows repeat an earlier row exactly, and were kept"
# In a sheet of several files, each file's rows are numbered from a multiple of this.
ROWS_PER_FILE = 10**10

PathName: TypeAlias = str | os.PathLike[str]
# A file, a folder, several of either, or a table in memory.
Source: TypeAlias = PathName | Sequence[PathName] | pd.DataFrame
# How much a row of cells looks like a header: 0 if not at all.
Knows = Callable[[list[str]], int]


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or says so."""
    return text.casefold() in MISSING


def first_row(rows: pd.Series) -> Any:
    """The label of the first row that is marked True."""
    return rows.idxmax()


def check_size(name: str, trials: int) -> None:
    """Refuse what is beyond the size limit."""
    if trials > MAX_TRIALS:
        raise InputError(
            f"{name} has more than {MAX_TRIALS:,} trials. Split it, or pool it into counts."
        )


def translated(cells: pd.Series, translate: Callable[[str], str]) -> pd.Categorical:
    """A column with every cell translated. Each distinct text is translated once, to save time."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        codes, old_texts = cells.array.codes, cells.array.categories
    else:
        codes, old_texts = pd.factorize(cells)
    new_texts = np.array([translate(text) for text in old_texts.tolist()], dtype=object)
    # Texts that were different may now be the same.
    new_of_old, distinct = pd.factorize(new_texts)
    if len(distinct) < len(new_texts):
        codes = new_of_old.astype(codes.dtype).take(codes)
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=object), validate=False)


@dataclass
class Sheet:
    """Cells as text under their headers, indexed by the row number that a spreadsheet shows.

    Where a method takes `rows`, that is a Series of True and False, indexed by row number.

    files
        The headers of each file that the cells come from, by the file's name.
    set_aside
        How many rows were dropped from `cells`, for each reason.
    assumed
        Sentences on what the data left open.
    """

    name: str
    cells: pd.DataFrame
    notices: list[str] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=dict)
    set_aside: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)

    def place(self, row: Any) -> str:
        """A row in words, with its file if there are several. Text is a place in words already."""
        if isinstance(row, str):
            return row
        file, number = divmod(int(row), ROWS_PER_FILE)
        if len(self.files) < 2:
            return f"row {number}"
        return f"row {number} of {list(self.files)[file]}"

    def refuse(self, row: Any, problem: str) -> NoReturn:
        """Stop, naming the place."""
        raise InputError(f"{self.name}, {self.place(row)}: {problem}")

    def refuse_any(self, rows: pd.Series, problem: str) -> None:
        """Stop at the first of the rows that have a problem, if there are any."""
        if rows.any():
            self.refuse(first_row(rows), problem)

    def note(self, rows: pd.Series, what: str) -> None:
        """Count the rows that something is true of, if there are any."""
        if not rows.any():
            return
        count = int(rows.sum())
        first = self.place(first_row(rows))
        where = first if count == 1 else f"the first is {first}"
        self.notices.append(f"{count:,} {what} ({where}).")

    def drop(self, rows: pd.Series, reason: str) -> None:
        """Set rows aside, and count them under a reason of a few words."""
        if rows.any():
            self.set_aside[reason] += int(rows.sum())
            self.cells = self.cells[~rows.to_numpy()]

    def leave_out(self, rows: pd.Series, why: str, reason: str = "left out") -> None:
        """Set aside rows that the user did not ask us to, which deserves a notice too."""
        self.note(rows, why)
        self.drop(rows, reason)

    def provenance(self, columns: Mapping[str, str], form: str) -> Provenance:
        """The record of what was read, given the column that was used for each role."""
        return Provenance(
            columns=dict(columns),
            rows=len(self.cells) + self.set_aside.total(),
            used=len(self.cells),
            set_aside=dict(self.set_aside),
            form=form,
            files=tuple(self.files),
            assumed=tuple(self.assumed),
        )

    def warn(self) -> None:
        """Give each notice as a warning, which points at the line that called the reader."""
        for notice in self.notices:
            warnings.warn(f"{self.name}: {notice}", Notice, stacklevel=3)

    def roles(self, usual: UsualHeaders, named: Mapping[str, str]) -> dict[str, str]:
        """The column that plays each role: the one named, or the first with a usual header."""
        return find_roles(self.name, list(self.cells), usual, named)

    def texts(self, column: str) -> list[str]:
        """The distinct texts in a column."""
        cells = self.cells[column].astype("category").array
        occurs = np.zeros(len(cells.categories), dtype=bool)
        occurs[cells.codes] = True
        return list(cells.categories[occurs].tolist())

    def rows_where(self, column: str, test: Callable[[str], bool]) -> pd.Series:
        """Which rows pass a test of their text in a column. Each distinct text is tested once."""
        cells = self.cells[column].astype("category").array
        passes = np.array([test(text) for text in cells.categories.tolist()], dtype=bool)
        if not passes.any():
            return pd.Series(False, self.cells.index)
        return pd.Series(passes.take(cells.codes), self.cells.index)

    def missing(self, column: str) -> pd.Series:
        """Where a column is empty, or says so."""
        return self.rows_where(column, is_missing)

    def translate(self, columns: Iterable[str], translate: Callable[[str], str]) -> None:
        """Replace every cell of these columns by its translation."""
        new = {column: translated(self.cells[column], translate) for column in columns}
        self.cells = pd.DataFrame(dict(self.cells.items()) | new, self.cells.index)

    def numbers(self, column: str) -> pd.Series:
        """A column as numbers, with a decimal point or comma and any percent sign; NaN if empty."""
        texts = self.cells[column]
        values = as_numbers(texts)
        unreadable = values.isna() & ~self.missing(column)
        if unreadable.any():
            row = first_row(unreadable)
            self.refuse(
                row, f'"{texts[row]}" under {column} is not a number. Write one such as 12.5.'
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
