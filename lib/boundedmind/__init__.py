"""Executable papers on how people reason with bounded resources.

Each name below is imported when it is first used, so that starting up stays quick.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "InputError": "errors",
    "Notice": "errors",
    "PHM": "syllogisms.variants",
    "Study": "syllogisms.study",
    "Syllogism": "syllogisms.task",
    "Table": "syllogisms.table",
    "fit": "tools.fitting",
    "load": "syllogisms.studies",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
