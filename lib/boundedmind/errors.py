"""How the library speaks up: one error for bad input, one warning for things worth knowing."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The input cannot be used. The message says where, why, and how to mend it."""


class Notice(UserWarning):
    """The result stands, but something about it should be known."""


def listing(items: Iterable[object], last: str = "or", most: int = 20) -> str:
    """Join items as a sentence would: "A, B or C"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def choose(value: object, options: Collection[object], what: str) -> None:
    """Refuse a value that is not one of the options."""
    if value not in options:
        near = get_close_matches(str(value), [str(option) for option in options], n=1)
        hint = f' Did you mean "{near[0]}"?' if near else ""
        raise InputError(f'"{value}" is not {what}. Use {listing(options)}.{hint}')
