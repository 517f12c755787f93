"""The small tables that ship with the library, and their data cards."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds data/ inside the package; a checkout holds it beside lib/.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"


def table(name: str) -> pd.DataFrame:
    """One table of `data/`, by its name without ".csv"."""
    return pd.read_csv(DATA / f"{name}.csv")


@cache
def toml(name: str) -> dict[str, Any]:
    """One TOML file of `data/`, by its name without ".toml"."""
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def cards() -> dict[str, dict[str, Any]]:
    """Each bundled study's source, credit, licence, size and known faults."""
    return toml("cards")["studies"]
