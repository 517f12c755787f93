"""Stamps, which vouch for results that are too slow to compute on every change.

A stamp is a hash of the code that a recipe reaches, the files that it reads and the files that it
made. `data/computed/stamps.json` holds the stamp of each slow recipe's last run.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import boundedmind
import recipes
from boundedmind import datasets
from boundedmind.files import writing
from recipes import Recipe
from recipes.machinery.reach import reached_code

PACKAGES = (Path(boundedmind.__file__).parent, Path(recipes.__file__).parent)
# These refuse bad input, write files safely, stop on Ctrl-C, show progress, say what was read and
# lay out tables. None can change a number.
LEFT_OUT = (
    "boundedmind.errors",
    "boundedmind.files",
    "boundedmind.interrupts",
    "boundedmind.progress",
    "boundedmind.provenance",
    "boundedmind.syllogisms.bayesian.presentation",
    "boundedmind.tables",
)


def stamp(recipe: Recipe, files: list[str]) -> str:
    """The hash of a recipe as it stands, with the `files` that it made."""
    start = f"{recipe.make.__module__}.{recipe.make.__name__}"
    texts = list(reached_code(start, PACKAGES, LEFT_OUT).values())
    for file in (*recipe.inputs, *files):
        texts.append(datasets.path(file).read_text(encoding="utf-8"))
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def is_current(name: str, recipe: Recipe) -> bool:
    """Whether a stamp vouches for a recipe's stored files. Only slow recipes have stamps."""
    last_run = _stored().get(name)
    if not recipe.slow or last_run is None:
        return False
    try:
        return bool(last_run["hash"] == stamp(recipe, last_run["files"]))
    except FileNotFoundError:
        return False


def record(name: str, recipe: Recipe, files: list[str]) -> None:
    """Note that a recipe, as it stands, has just made these files."""
    this_run = {"files": files, "hash": stamp(recipe, files)}
    stamps = _stored() | {name: this_run}
    with writing(_path()) as scratch:
        scratch.write_text(json.dumps(stamps, indent=2, sort_keys=True) + "\n", encoding="utf-8")


def _path() -> Path:
    return datasets.DATA / "computed" / "stamps.json"


def _stored() -> dict[str, Any]:
    if not _path().exists():
        return {}
    return dict(json.loads(_path().read_text(encoding="utf-8")))
