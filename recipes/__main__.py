"""Recompute `data/` from the sources, or check that it is what they give."""

import argparse
import ast
import hashlib
import importlib
import json
import sys
import time
from io import StringIO
from pathlib import Path

import grimp
import pandas as pd

from boundedmind.datasets import DATA
from boundedmind.files import writing
from recipes import Recipe

# In order: a recipe may read what an earlier one wrote.
NAMES = ["tables", "resampling", "contest", "hierarchies", "calibration", "scenes", "recovery"]
STAMPS = DATA / "stamps.json"
TOLERANCE = 1e-5


def as_text(content: object) -> str:
    """A file's text, with six significant digits."""
    if isinstance(content, pd.DataFrame):
        return str(content.to_csv(index=False, float_format="%.6g", lineterminator="\n"))
    return json.dumps(content) + "\n"


def code_of(module: str) -> str:
    """A module's code without its comments, docstrings and layout."""
    spec = importlib.util.find_spec(module)
    assert spec and spec.origin
    tree = ast.parse(Path(spec.origin).read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            node.value.value = ""
    return ast.unparse(tree)


def stamp(name: str, recipe: Recipe, files: list[str]) -> str:
    """A hash of a recipe, all the code that it imports, its inputs, and the files that it made."""
    graph = grimp.build_graph("boundedmind", "recipes", cache_dir=None)
    modules = sorted({f"recipes.{name}"} | graph.find_upstream_modules(f"recipes.{name}"))
    texts = [code_of(module) for module in modules]
    texts += [(DATA / file).read_text(encoding="utf-8") for file in (*recipe.inputs, *files)]
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()


def difference(file: str, content: object) -> str | None:
    """How a stored table differs from the recomputed one, if it does."""
    if not (DATA / file).exists():
        return "it is missing"
    stored, fresh = pd.read_csv(DATA / file), pd.read_csv(StringIO(as_text(content)))
    try:
        pd.testing.assert_frame_equal(stored, fresh, check_dtype=False, atol=TOLERANCE, rtol=1e-5)
    except AssertionError as error:
        return str(error).splitlines()[0]
    return None


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m recipes", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(NAMES)}; by default all")
    parser.add_argument("--check", action="store_true", help="compare and write nothing")
    parser.add_argument("--stale", action="store_true", help="skip slow recipes that are current")
    options = parser.parse_args()
    stamps = json.loads(STAMPS.read_text()) if STAMPS.exists() else {}
    faults = []
    for name in options.names or NAMES:
        recipe: Recipe = importlib.import_module(f"recipes.{name}").RECIPE
        started, known = time.perf_counter(), stamps.get(name)
        current = recipe.slow and known and known["hash"] == stamp(name, recipe, known["files"])
        if options.check and recipe.slow:
            faults += [] if current else [f"{name}: its code, inputs or files have changed"]
        elif options.check:
            found = {file: difference(file, content) for file, content in recipe.make().items()}
            faults += [f"data/{file}: {fault}" for file, fault in found.items() if fault]
        elif not (current and options.stale):
            files = recipe.make()
            for file, content in files.items():
                with writing(DATA / file) as scratch:
                    scratch.write_text(as_text(content), encoding="utf-8", newline="\n")
            if recipe.slow:
                stamps = json.loads(STAMPS.read_text()) if STAMPS.exists() else {}
                stamps[name] = {"files": list(files), "hash": stamp(name, recipe, list(files))}
                STAMPS.write_text(json.dumps(stamps, indent=2, sort_keys=True) + "\n")
        print(f"{name}: {time.perf_counter() - started:.0f} s", flush=True)
    for fault in faults:
        print(f"{fault}. Run `make data`.", file=sys.stderr)
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
