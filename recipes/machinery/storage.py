"""Where a recipe's files go, how they are written, and whether they are still right."""

import json
from io import StringIO
from math import isclose
from pathlib import Path

import pandas as pd

from boundedmind import datasets
from boundedmind.files import writing
from recipes import Recipe

# A recomputed number may differ by this much, plus this fraction of its size.
TOLERANCE = 1e-5


def place(file: str, recipe: Recipe) -> Path:
    """Where a file of this name lies in `data/`, or is to go if it is new."""
    try:
        return datasets.path(file)
    except FileNotFoundError:
        return datasets.DATA / recipe.folders.get(file, "computed") / file


def as_text(content: object) -> str:
    """A file's text: a table as CSV with six significant digits, and anything else as JSON."""
    if isinstance(content, pd.DataFrame):
        return str(content.to_csv(index=False, float_format="%.6g", lineterminator="\n"))
    return json.dumps(content) + "\n"


def write(path: Path, content: object) -> None:
    """Store a file whole or not at all."""
    with writing(path) as scratch:
        scratch.write_text(as_text(content), encoding="utf-8", newline="\n")


def difference(path: Path, content: object) -> str | None:
    """How a stored file differs from the recomputed content, if it does."""
    if not path.exists():
        return "it is missing"
    if not isinstance(content, pd.DataFrame):
        is_same = _is_close(json.loads(path.read_bytes()), json.loads(as_text(content)))
        return None if is_same else "its values are different"

    stored = pd.read_csv(path)
    fresh = pd.read_csv(StringIO(as_text(content)))
    try:
        pd.testing.assert_frame_equal(
            stored, fresh, check_dtype=False, atol=TOLERANCE, rtol=TOLERANCE
        )
    except AssertionError as error:
        return str(error).splitlines()[0]
    return None


def _is_close(stored: object, fresh: object) -> bool:
    """Whether two values from JSON are the same, but for the last digits of their numbers."""
    if isinstance(stored, dict) and isinstance(fresh, dict):
        return _is_close(list(map(list, stored.items())), list(map(list, fresh.items())))
    if isinstance(stored, list) and isinstance(fresh, list):
        return len(stored) == len(fresh) and all(map(_is_close, stored, fresh))
    if isinstance(stored, float) and isinstance(fresh, float):
        return isclose(stored, fresh, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    return stored == fresh
