"""Charts as images. They are drawn in a process of their own, whose death loses no analysis.

vl-convert runs a JavaScript engine, which ends its whole process if it cannot reserve many
gigabytes of address space. Clusters often allow less.
"""

import json
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import gettempdir
from typing import Any

import altair as alt

from boundedmind.charts.theme import CONFIG

RENDERER = Path(__file__).with_name("renderer.py")
FLUID_CHART_WIDTH = 620
# Every JavaScript object has these properties, and Vega takes a label of the same name for one.
INHERITED_NAMES = re.compile(
    r"constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(Locale)?String|valueOf|__\w+__"
)
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def as_images(charts: Sequence[Any]) -> list[str | None]:
    """Each chart as SVG, or None if it could not be drawn."""
    if not charts:
        return []
    lines = "".join(json.dumps(_specification(chart)) + "\n" for chart in charts)
    # -P keeps this folder's modules from hiding Python's own. A crash may leave a core file.
    drawn = subprocess.run(
        [sys.executable, "-P", RENDERER],
        input=lines.encode(),
        capture_output=True,
        cwd=gettempdir(),
    )
    *finished_lines, _ = drawn.stdout.split(b"\n")
    images = [json.loads(line) for line in finished_lines]
    return images + [None] * (len(charts) - len(images))


def _specification(chart: Any) -> dict[str, Any]:
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict()
    spec["config"] = CONFIG | {"font": "sans-serif"}
    if spec.get("usermeta", {}).get("fluid"):
        spec["width"] = FLUID_CHART_WIDTH
    return dict(_drawable(spec))


def _drawable(part: Any) -> Any:
    """A part of a specification, with each text changed just enough that it can be drawn."""
    if isinstance(part, dict):
        return {name: _drawable(value) for name, value in part.items()}
    if isinstance(part, list):
        return [_drawable(value) for value in part]
    if not isinstance(part, str):
        return part
    if INHERITED_NAMES.fullmatch(part):
        return part + "\N{WORD JOINER}"
    return NOT_IN_XML.sub(lambda match: ascii(match[0]).strip("'"), part)
