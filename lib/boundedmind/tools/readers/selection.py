"""`--where`: keeping the rows that are trials of the study, and setting the others aside."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from boundedmind.errors import InputError, listing
from boundedmind.texts import as_text, comparable, is_missing, key
from boundedmind.tools.readers.headers import OF_EACH_KIND, named_column
from boundedmind.tools.readers.request import Where, one_or_several
from boundedmind.tools.readers.sheets import Sheet

VALUES_LISTED = 8
# With this value a user says that they want every row, whatever a column marks it as.
ANY = "*"


class Condition(NamedTuple):
    """A column's header, a value, and whether rows with that value are wanted or unwanted."""

    header: str
    value: str
    wanted: bool

    def __str__(self) -> str:
        return f"{self.header}{'=' if self.wanted else '!='}{self.value}"


def conditions(where: Where) -> list[Condition]:
    """Each way of giving `where`, as a list.

    >>> conditions(["task=test", "trials.thisN!="])[1]
    Condition(header='trials.thisN', value='', wanted=False)
    """
    if isinstance(where, Mapping):
        return [
            Condition(str(header), as_text(value), wanted=True)
            for header, values in where.items()
            for value in one_or_several(values)
        ]
    return [_condition(str(text)) for text in one_or_several(where or ())]


def keep_rows(sheet: Sheet, wishes: Sequence[Condition]) -> None:
    """Keep the rows that meet all conditions. Wanted values of one column are alternatives."""
    groups = defaultdict(list)
    for condition in wishes:
        column = _column(sheet, condition.header)
        sheet.chosen[column] = condition.wanted or sheet.chosen.get(column, False)
        if condition.wanted and condition.value == ANY and ANY not in sheet.texts(column):
            continue
        _check_value(sheet, column, condition)
        groups[column, condition.wanted].append(condition)

    for (column, wanted), group in groups.items():
        has_value = sheet.rows_where(column, _has_any_value(group))
        flags = " ".join(f"--where {condition}" for condition in group)
        sheet.drop(~has_value if wanted else has_value, flags)
        if sheet.cells.empty:
            raise InputError(f"No row of {sheet.name} is left after {flags}. Loosen --where.")
    if groups and not any(reason.startswith("--where") for reason in sheet.set_aside):
        sheet.notices.append("--where has no effect: every row meets it.")


def _column(sheet: Sheet, header: str) -> str:
    """The column that a condition is about. It may go by its role, such as person."""
    named = sheet.request.named
    if header in named:
        usual = [key(named[header])]
    else:
        usual = [word for roles in OF_EACH_KIND for word in roles.get(header, ())]
    return named_column(sheet.name, list(sheet.cells), header, usual)


def _has_any_value(group: Iterable[Condition]) -> Callable[[str], bool]:
    """A test of whether a cell has the value of any of some conditions."""
    values = {comparable(condition.value) for condition in group}
    return lambda text: comparable(text) in values or ("" in values and is_missing(text))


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
