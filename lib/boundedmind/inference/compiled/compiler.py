"""Compiling with Numba, wherever the library is installed."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Numba's `njit` with these options. It keeps what it compiles, if a folder can be written."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = njit(**options)(function)
        with suppress(RuntimeError):  # Numba found no such folder, so each process compiles anew
            dispatcher.enable_caching()
        return dispatcher

    return decorate
