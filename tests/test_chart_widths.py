"""A chart as wide as its container freezes JupyterLab's tab, so only the site may ask for that."""

import re
from pathlib import Path

import pandas as pd
import pytest

from boundedmind import charts
from boundedmind.charts.basic import guide

ROOT = Path(__file__).parents[1]
TABLE = pd.DataFrame({"x": [0.1, 0.2, 0.4, 0.8], "y": [1.0, 2.0, 3.0, 4.0], "group": list("aabb")})
KINDS = [
    (charts.curves, ["x", "y"]),
    (charts.histogram, ["x"]),
    (charts.intervals, ["x", "group"]),
    (charts.scatter, ["x", "y"]),
]


@pytest.mark.parametrize(("draw", "columns"), KINDS)
def test_a_single_chart_has_a_fixed_width_and_stays_fluid_when_layered(draw, columns):
    chart = draw(TABLE, *columns, "A description.")
    for shown in (chart, chart + guide(x=0.5)):
        spec = shown.to_dict()
        assert isinstance(spec["width"], int)
        assert spec["usermeta"] == {"fluid": True}


@pytest.mark.parametrize(("draw", "columns"), KINDS)
def test_panels_have_fixed_widths_and_are_not_fluid(draw, columns):
    spec = draw(TABLE, *columns, "A description.", panel="group").to_dict()
    assert all(isinstance(panel["width"], int) for panel in spec["concat"])
    assert "usermeta" not in spec


@pytest.mark.parametrize("pattern", ["lib/**/*.py", "book/*.md", "chapters/**/*.md"])
def test_no_code_asks_for_the_size_of_its_container(pattern):
    asks = re.compile(r"""(width|height)["']?\s*[=:]\s*["']container["']""")
    paths = list(ROOT.glob(pattern))
    assert paths
    assert not [path for path in paths if asks.search(path.read_text(encoding="utf-8"))]
