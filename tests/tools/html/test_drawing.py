"""A report is written whatever becomes of its charts."""

import json
import re
import subprocess
import sys
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

import boundedmind as bm

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

CAP = 6_000_000 * 1024


def texts_in_charts(html):
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)"', html)
    return {text for image in images for text in ElementTree.XML(b64decode(image)).itertext()}


def test_any_label_is_drawn(coded, tmp_path):
    labels = ["constructor", "__proto__", "bell\x07", "</svg>"]
    # Groups of one person are drawn too, and need no hierarchical fit.
    table = coded.head(256).assign(arm=np.repeat(labels, 64))
    result = bm.report(table, tmp_path / "report.html", by="arm", models="guessing")
    drawn = {text.rstrip("\N{WORD JOINER}") for text in texts_in_charts(result.path.read_text())}
    assert {"constructor", "__proto__", "bell\\x07", "</svg>"} <= drawn
    assert result.tables["groups"].group.unique().tolist() == labels


@pytest.mark.skipif(sys.platform != "linux", reason="caps the address space as Linux does")
def test_a_cap_on_address_space_costs_the_charts_at_most(tmp_path):
    capped = f"import resource, runpy; resource.setrlimit(resource.RLIMIT_AS, ({CAP}, {CAP})); "
    program = capped + "runpy.run_module('boundedmind', run_name='__main__')"
    command = [sys.executable, "-c", program, "report", "co99", "--json"]
    result = json.loads(subprocess.check_output(command, cwd=tmp_path))
    html = (tmp_path / "report.html").read_text()
    assert 'id="parameters"' in html
    says_why = any("ulimit" in notice for notice in result["notices"]) and "ulimit" in html
    assert says_why != ("<img" in html)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_two_people_with_a_trial_each_get_no_interval_of_zero_width(inputs, tmp_path):
    result = bm.report(inputs / "lab" / "labels_utf8.csv", tmp_path / "report.html")
    parameters = result.tables["parameters"]
    assert not (parameters.high - parameters.low < 0.01).any()
    scores = result.tables["scores"].query("name != 'most_frequent'")
    assert not (scores.log_loss_gain_high - scores.log_loss_gain_low < 1e-6).any()
    assert "bootstrap replicates" not in result.path.read_text()
