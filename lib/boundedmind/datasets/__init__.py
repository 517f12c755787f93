"""The small tables that ship with the library, and their data cards."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds data/ inside the package; a checkout holds it beside lib/.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parents[1] / "data"


def path(file: str) -> Path:
    """Where a file of `data/` lies, by its name alone. The folders sort files by their origin."""
    files = {found.name: found for found in DATA.glob("*/*")}
    if file not in files:
        raise FileNotFoundError(f"{DATA} has no file {file}.")
    return files[file]


def table(name: str) -> pd.DataFrame:
    """One table of `data/`, by its name without ".csv"."""
    return pd.read_csv(path(f"{name}.csv"))


@cache
def toml(name: str) -> dict[str, Any]:
    """One TOML file of `data/`, by its name without ".toml". "claims" joins those of all papers."""
    if name == "claims":
        papers = [toml(f"claims/{file.stem}") for file in sorted(DATA.glob("claims/*.toml"))]
        return {"claim": [claim for paper in papers for claim in paper["claim"]]}
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def cards() -> dict[str, dict[str, Any]]:
    """Each bundled study's source, credit, licence, size and known faults."""
    return toml("cards")["studies"]
