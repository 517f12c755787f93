"""Headers as people write them, and which column plays which role, such as the answer's."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from boundedmind.errors import InputError, choose, listing
from boundedmind.texts import folded

# A byte order mark, a space of no width, and the mark that ends an old Windows file.
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
PERSON = ("id", "participant", "participantid", "subject", "subjectid", "person", "personid", "pid")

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


def count_roles(cells: list[str], usual: UsualHeaders, named: Mapping[str, str] | None) -> int:
    """For how many roles a row of cells has a header, usual or named."""
    keys = {key(cell) for cell in cells if cell}
    wanted = dict(usual) | {role: [key(str(header))] for role, header in (named or {}).items()}
    return len([role for role, headers in wanted.items() if keys.intersection(headers)])


def named_column(
    name: str, columns: Sequence[str], header: str, aliases: Mapping[str, str] | None = None
) -> str:
    """The column of the sheet `name` that a user means: spelled so, or nearly, or by an alias."""
    written = tidy(header)
    for plain in (str, folded, key):
        wanted = plain(written)
        matches = [column for column in columns if wanted and plain(column) == wanted]
        if len(matches) > 1:
            choices = listing(f'"{match}"' for match in matches)
            raise InputError(f'In {name}, "{header}" could mean {choices}. Write it exactly.')
        if matches:
            return matches[0]
    if aliases and written in aliases:
        return aliases[written]
    raise InputError(f'{name} has no column "{header}". It has {listing(columns, "and")}.')


def find_roles(
    name: str, columns: Sequence[str], usual: UsualHeaders, named: Mapping[str, str]
) -> dict[str, str]:
    """The column of the sheet `name` for each role: the one named, or one with a usual header."""
    found: dict[str, str] = {}
    for role, header in named.items():
        choose(role, usual, "a role for a column")
        column = named_column(name, columns, str(header))
        if column in found.values():
            raise InputError(f'--column names "{column}" for two roles. Give each its own column.')
        found[role] = column

    for role, headers in usual.items():
        free = [column for column in columns if column not in found.values()]
        matches = [] if role in found else _likeliest_columns(free, headers)
        if len(matches) > 1:
            first, second, *_ = matches
            raise InputError(
                f'{name} has two columns "{first}" and "{second}". Choose one with '
                f"--column {role}=HEADER."
            )
        if matches:
            found[role] = matches[0]
    return {role: found[role] for role in usual if role in found}


def _likeliest_columns(columns: list[str], wanted: Sequence[str]) -> list[str]:
    """The columns that have the earliest of the wanted headers, if any has one."""
    for header in wanted:
        matches = [column for column in columns if key(column) == header]
        if matches:
            return matches
    return []
