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
    "Prior": "syllogisms.conjugate",
    "Reading": "sampling.chains",
    "Study": "syllogisms.study",
    "Syllogism": "syllogisms.task",
    "Table": "syllogisms.table",
    "compare": "tools.comparing",
    "fit": "tools.fitting",
    "fit_scenes": "sampling.scenes",
    "judge": "tools.judging",
    "load": "syllogisms.studies",
    "open_fit": "syllogisms.posterior",
    "open_scenes": "sampling.scenes",
    "plan": "syllogisms.planning",
    "read": "tools.reading.studies",
    "read_judgments": "tools.reading.judgments",
    "report": "tools.reporting",
    "to_ccobra": "tools.ccobra_files",
    "write_benchmark": "tools.ccobra_files",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
