"""How the library speaks up: one error for bad input, one warning for things worth knowing."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The input cannot be used. The message says where, why, and how to mend it."""


class Notice(UserWarning):
    """The result stands, but something about it should be known."""


def listing(items: Iterable[object], last: str = "or", most: int = 20) -> str:
    """Join items as a sentence would, naming no more than `most` of them.

    >>> listing("ABC")
    'A, B or C'
    >>> listing("ABCD", "and", most=2)
    'A, B and 2 more'
    """
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    if len(words) <= 1:
        return "".join(words)
    *earlier, final = words
    return f"{', '.join(earlier)} {last} {final}"


def choose(value: object, options: Collection[object], what: str) -> None:
    """Refuse a value that is not one of the options, and suggest one that is spelled like it."""
    if value in options:
        return
    message = f'"{value}" is not {what}. Use {listing(options)}.'
    similar = get_close_matches(str(value), [str(option) for option in options], n=1)
    if similar:
        message += f' Did you mean "{similar[0]}"?'
    raise InputError(message)
