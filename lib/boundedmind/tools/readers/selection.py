"""`--where`: keeping the rows that are trials of the study, and setting the others aside."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from boundedmind.errors import InputError, listing
from boundedmind.texts import folded
from boundedmind.tools.readers.headers import key, named_column, tidy
from boundedmind.tools.readers.opening.grids import as_text
from boundedmind.tools.readers.sheets import Sheet, is_missing

# Conditions such as "task=test" and "block!=0", or the value (or values) to keep in each column.
Where: TypeAlias = str | Sequence[str] | Mapping[str, object] | None

# Programs write a whole number as 1.0 if its column has an empty cell.
WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,]0+")
VALUES_LISTED = 8


class Condition(NamedTuple):
    """A column's header, a value, and whether rows with that value are wanted or unwanted."""

    header: str
    value: str
    wanted: bool

    def __str__(self) -> str:
        return f"{self.header}{'=' if self.wanted else '!='}{self.value}"


def comparable(text: str) -> str:
    """A cell or a user's value, as the two are compared.

    >>> comparable(" Test"), comparable("2.0"), comparable("02")
    ('test', '2', '02')
    """
    plain = folded(tidy(text))
    whole = WHOLE_WITH_ZEROS.fullmatch(plain)
    return whole[1] if whole else plain


def conditions(where: Where) -> list[Condition]:
    """Each way of giving `where`, as a list.

    >>> conditions(["task=test", "trials.thisN!="])[1]
    Condition(header='trials.thisN', value='', wanted=False)
    """
    if isinstance(where, Mapping):
        return [
            Condition(str(header), as_text(value), wanted=True)
            for header, values in where.items()
            for value in _one_or_several(values)
        ]
    return [_condition(str(text)) for text in _one_or_several(where or ())]


def keep_rows(sheet: Sheet, wishes: Sequence[Condition], aliases: Mapping[str, str]) -> set[str]:
    """Keep the rows that meet all conditions, and return the columns that these are about.

    Several wanted values of one column are alternatives. `aliases` are other names of columns.
    """
    groups = defaultdict(list)
    for condition in wishes:
        column = named_column(sheet.name, list(sheet.cells), condition.header, aliases)
        _check_value(sheet, column, condition)
        groups[column, condition.wanted].append(condition)

    for (column, wanted), group in groups.items():
        has_value = sheet.rows_where(column, _has_any_value(group))
        flags = " ".join(f"--where {condition}" for condition in group)
        sheet.drop(~has_value if wanted else has_value, flags)
        if sheet.cells.empty:
            raise InputError(f"No row of {sheet.name} is left after {flags}. Loosen --where.")
    if wishes and not any(reason.startswith("--where") for reason in sheet.set_aside):
        sheet.notices.append("--where has no effect: every row meets it.")
    return {column for column, _ in groups}


def _has_any_value(group: Iterable[Condition]) -> Callable[[str], bool]:
    """A test of whether a cell has the value of any of some conditions."""
    values = {comparable(condition.value) for condition in group}
    return lambda text: comparable(text) in values or ("" in values and is_missing(text))


def _one_or_several(values: object) -> Iterable[object]:
    if isinstance(values, Iterable) and not isinstance(values, str):
        return values
    return [values]


def _condition(text: str) -> Condition:
    header, equals_sign, value = text.partition("=")
    header = header.strip()
    compares_sizes = header.endswith(("<", ">"))
    if not equals_sign or compares_sizes or not header.removesuffix("!"):
        raise InputError(
            f"--where {text}: write COLUMN=VALUE or COLUMN!=VALUE, as in task=test. Sizes cannot "
            "be compared; repeat --where for each value."
        )
    return Condition(header.removesuffix("!").strip(), value.strip(), not header.endswith("!"))


def _check_value(sheet: Sheet, column: str, condition: Condition) -> None:
    """A value that no row has is most likely misspelled, and so is a cell that nearly has it."""
    matches = _has_any_value([condition])
    if sheet.rows_where(column, matches).any():
        if any(character.isalpha() for character in condition.value):
            nearly = sheet.rows_where(
                column, lambda text: key(text) == key(condition.value) and not matches(text)
            )
            sheet.note(nearly, f'rows have nearly "{condition.value}", which --where did not match')
        return
    values = listing((f'"{text}"' for text in sheet.texts(column)), "and", most=VALUES_LISTED)
    problem = f'no row has "{condition.value}" under "{column}", which holds {values}.'
    if condition.wanted:
        raise InputError(f"{sheet.name}, --where {condition}: {problem} Give one of these.")
    if condition.value:
        sheet.notices.append(f"--where {condition} has no effect: {problem}")
