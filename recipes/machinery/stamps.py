"""Stamps, which vouch for results that are too slow to compute on every change.

A stamp holds what a recipe's small case gave when its files were made, and a hash of its settings,
its inputs and those files. Code is judged by what it computes and never by its text, so it may
move freely, and a change to a model shows in the small case.
"""

import hashlib
import json
import warnings
from pathlib import Path
from unittest.mock import patch

from boundedmind import datasets
from boundedmind.files import writing
from boundedmind.inference import nuts
from recipes import Files, Recipe
from recipes.machinery import steady, storage

FOLDER = Path(__file__).parents[1] / "stamps"
# Small cases rest on few data, so where a search stops depends more on the machine's rounding.
TOLERANCE = 1e-3


def record(name: str, recipe: Recipe, files: list[str]) -> None:
    """Note that a recipe, as it stands, has just made these files."""
    small = {file: storage.as_text(content) for file, content in _small_case(recipe).items()}
    stamp = {
        "files": files,
        "hash": _hash(recipe, files),
        "small": {file: text.splitlines() for file, text in small.items()},
    }
    FOLDER.mkdir(exist_ok=True)
    with writing(FOLDER / f"{name}.json") as scratch:
        scratch.write_text(json.dumps(stamp, indent=1) + "\n", encoding="utf-8", newline="\n")


def staleness(name: str, recipe: Recipe) -> str | None:
    """Why a slow recipe's stored files are out of date, if they are."""
    try:
        stamp = json.loads((FOLDER / f"{name}.json").read_bytes())
        if stamp["hash"] != _hash(recipe, stamp["files"]):
            return "its settings, inputs or files have changed"
    except FileNotFoundError:
        return "its stamp or one of its files is missing"

    fresh = _small_case(recipe)
    if fresh.keys() != stamp["small"].keys():
        return "it makes other files"
    for file, content in fresh.items():
        stored = "\n".join(stamp["small"][file])
        if fault := storage.difference(stored, content, TOLERANCE):
            return f"its small case gives another {file}: {fault}"
    return None


def _small_case(recipe: Recipe) -> Files:
    # So few people and draws bring warnings, which say nothing of the full result.
    with warnings.catch_warnings(action="ignore"), patch.object(nuts, "sample", steady.sample):
        return recipe.make(**recipe.small)


def _hash(recipe: Recipe, files: list[str]) -> str:
    texts = [json.dumps([dict(recipe.full), dict(recipe.small)], sort_keys=True)]
    texts += [datasets.toml("sources")[source]["sha256"] for source in recipe.sources]
    texts += [datasets.path(file).read_text(encoding="utf-8") for file in (*recipe.inputs, *files)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()
