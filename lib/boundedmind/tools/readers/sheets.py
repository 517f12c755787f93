"""A sheet: cells of text under their headers, which can name a row in a notice or an error."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NoReturn, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, Notice, listing
from boundedmind.provenance import Provenance
from boundedmind.texts import UNCOMPUTED, as_numbers, as_text, is_missing, tidy, unwrapped
from boundedmind.tools.readers.headers import UsualHeaders, find_roles
from boundedmind.tools.readers.request import Request

MAX_TRIALS = 10_000_000

PathName: TypeAlias = str | os.PathLike[str]
# A file, a folder, several of either, or a table in memory.
Source: TypeAlias = PathName | Sequence[PathName] | pd.DataFrame
# The column that plays each role.
Roles: TypeAlias = dict[str, str]
AnyStudy = TypeVar("AnyStudy", bound=Any)


def as_texts(values: pd.Series | np.ndarray) -> pd.Categorical:
    """A column of any values as tidy text."""
    try:
        position, distinct = pd.factorize(values, use_na_sentinel=False)
    except TypeError:
        # Lists and sets, such as those of ticked answers, cannot be hashed.
        position, distinct = pd.factorize(pd.Series(values).map(as_text))
    return translated(position, distinct.tolist(), lambda value: tidy(as_text(value)))


def check_size(name: str, trials: int) -> None:
    """Refuse what is beyond the size limit."""
    if trials > MAX_TRIALS:
        raise InputError(
            f"{name} has more than {MAX_TRIALS:,} trials. Split it, or pool it into counts."
        )


def translated(
    position: np.ndarray, distinct: Iterable[Any], translate: Callable[[Any], str]
) -> pd.Categorical:
    """A column from each cell's position among distinct values, which are translated once."""
    texts = np.array([translate(value) for value in distinct], dtype=object)
    # Values that were different may have become the same.
    codes, categories = pd.factorize(texts)
    return pd.Categorical.from_codes(codes[position], pd.Index(categories, dtype=object))


@dataclass
class Sheet:
    """Cells as categories of text. Where a method takes `rows`, that is True or False for each.

    origins
        For each label of the cells' index: the `row` that a spreadsheet shows, its `file` if there
        are several, and the header that it stood `under` if a person's row was unfolded.
    files
        The headers of each file that the cells come from, by the file's name.
    set_aside
        How many rows were dropped from `cells`, for each reason.
    assumed
        Sentences on what the data left open.
    chosen
        The columns that `--where` has used, and whether it named the values to keep.
    """

    name: str
    cells: pd.DataFrame
    request: Request
    origins: pd.DataFrame
    files: dict[str, list[str]] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    set_aside: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)
    chosen: dict[str, bool] = field(default_factory=dict)

    def place(self, row: Any) -> str:
        """A row in words. Text is a place in words already."""
        if isinstance(row, str):
            return row
        origin = self.origins.loc[row]
        file = f" of {origin['file']}" if "file" in origin else ""
        header = f", under {origin['under']}" if "under" in origin else ""
        return f"row {origin['row']}{file}{header}"

    def refuse(self, row: Any, problem: str) -> NoReturn:
        """Stop, naming the place."""
        raise InputError(f"{self.name}, {self.place(row)}: {problem}")

    def refuse_any(self, rows: pd.Series, problem: str | Callable[[Any], str]) -> None:
        """Stop at the first of these rows, if there are any. The words may depend on the row."""
        if rows.any():
            row = rows.idxmax()
            self.refuse(row, problem if isinstance(problem, str) else problem(row))

    def note(self, rows: pd.Series, what: str) -> None:
        """Count the rows that something is true of, if there are any."""
        if rows.any():
            first = self.place(rows.idxmax())
            where = first if rows.sum() == 1 else f"the first is {first}"
            self.notices.append(f"{rows.sum():,} {what} ({where}).")

    def drop(self, rows: pd.Series, reason: str) -> None:
        """Set rows aside, and count them under a reason of a few words."""
        if rows.any():
            self.set_aside[reason] += int(rows.sum())
            self.cells = self.cells[~rows.to_numpy()]

    def leave_out(self, rows: pd.Series, why: str, reason: str) -> None:
        """Set aside rows that the user did not ask us to, which deserves a notice too."""
        self.note(rows, why)
        self.drop(rows, reason)

    def roles(self, usual: UsualHeaders) -> Roles:
        """The column that plays each role: the one named, or the first with a usual header."""
        return find_roles(self.name, list(self.cells), usual, self.request.named)

    def require(self, roles: Roles, *needed: str) -> None:
        """Refuse a sheet that lacks a column for one of these roles."""
        for role in needed:
            if role not in roles:
                each_file = ", or person=file if each file is a person" if role == "person" else ""
                raise InputError(
                    f"{self.name} has no column for the {role}; it has {listing(self.cells, 'and')}"
                    f". Name the right one with --column {role}=HEADER{each_file}."
                )

    def check_computed(self, columns: Iterable[str]) -> None:
        """Refuse a formula without a result, which would pass for an empty cell."""
        for column in columns:
            self.refuse_any(
                self.cells[column] == UNCOMPUTED,
                "a formula has no stored value, as when a program wrote the workbook. Open it in a "
                "spreadsheet program, and save it again.",
            )

    def texts(self, column: str) -> list[str]:
        """The distinct texts in a column."""
        return list(self.cells[column].unique())

    def rows_where(self, column: str, test: Callable[[str], object]) -> pd.Series:
        """Which rows pass a test of their text in a column. Each distinct text is tested once."""
        cells = self.cells[column].array
        passes = np.array([bool(test(text)) for text in cells.categories.tolist()], dtype=bool)
        return pd.Series(passes[cells.codes], self.cells.index)

    def missing(self, column: str) -> pd.Series:
        """Where a column has no value."""
        return self.rows_where(column, lambda text: is_missing(unwrapped(text)))

    def translate(self, column: str, translate: Callable[[str], str]) -> None:
        """Replace every cell of a column by its translation."""
        cells = self.cells[column].array
        self.cells = self.cells.copy(deep=False)
        self.cells[column] = translated(cells.codes, cells.categories, translate)

    def numbers(self, column: str) -> pd.Series:
        """A column as numbers, with a decimal point or comma and any percent sign; NaN if empty."""
        self.check_computed([column])
        values = as_numbers(self.read_each([column], unwrapped))
        self.refuse_any(
            values.isna() & ~self.missing(column),
            lambda row: (
                f'"{self.cells[column][row]}" under {column} is not a number. Write one '
                "such as 12.5, or name a code for no value with --missing."
            ),
        )
        return values

    def numbered(self, columns: Iterable[str]) -> pd.Series:
        """A number for each row, from 0 up, which rows share if these columns have equal texts."""
        numbers = np.zeros(len(self.cells), dtype=np.int64)
        for column in columns:
            cells = self.cells[column].array
            if numbers.max(initial=0) > MAX_TRIALS:
                # Numbering them afresh keeps the next product within 64 bits.
                numbers, _ = pd.factorize(numbers)
            numbers = numbers * len(cells.categories) + cells.codes
        is_rising = (numbers[1:] > numbers[:-1]).all()
        in_turn = np.arange(len(numbers)) if is_rising else pd.factorize(numbers)[0]
        return pd.Series(in_turn, self.cells.index)

    def repeats(self, columns: Iterable[str]) -> pd.Series:
        """Which rows have the same texts in these columns as an earlier row."""
        numbers = self.numbered(columns)
        return numbers <= numbers.cummax().shift(fill_value=-1)

    def read_each(
        self, columns: list[str], read: Callable[..., str], advice: str = ""
    ) -> pd.Series:
        """What `read` makes of each row's cells. An error gains the first row that has them."""
        numbers = self.numbered(columns)
        distinct = self.cells.loc[~numbers.duplicated(), columns]
        results = []
        for row, texts in zip(distinct.index, distinct.to_numpy(object)):
            try:
                results.append(read(*texts))
            except InputError as error:
                self.refuse(row, f"{error} {advice}".strip())
        return pd.Series(translated(numbers.to_numpy(), results, str), self.cells.index)

    def finished(self, study: AnyStudy, roles: Roles, form: str) -> AnyStudy:
        """A study with the record of its reading. Warnings point at the reader's caller."""
        for notice in self.notices:
            warnings.warn(f"{self.name}: {notice}", Notice, stacklevel=3)
        provenance = Provenance(
            columns=dict(roles),
            rows=len(self.cells) + self.set_aside.total(),
            used=len(self.cells),
            set_aside=dict(self.set_aside),
            form=form,
            files=tuple(self.files),
            assumed=tuple(self.assumed),
        )
        return replace(study, notices=tuple(self.notices), provenance=provenance)
