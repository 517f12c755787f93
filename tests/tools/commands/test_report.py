import base64
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.sampling.experiments import designs
from boundedmind.sampling.experiments.analysis import Analysis
from boundedmind.tools.html import page

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


def test_a_report_is_whole_and_keeps_text_as_text(coded, tmp_path):
    hostile = ["=1+1", "<script>alert(1)</script>", "{{ 7*7 }}", 'it\'s "x" \\']
    table = coded.assign(arm=np.repeat(hostile, 128), id="@" + coded.id)
    result = bm.report(
        table, tmp_path / "r.html", tables=tmp_path / "csv", by="arm", models=["phm", "logic"]
    )
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<script" not in html and "&lt;script&gt;" in html and "{{ 7*7 }}" in html
    assert all(link.startswith("data:") for link in re.findall(r'(?:src|href)="(.*?)"', html))
    images = [base64.b64decode(code) for code in re.findall(r"svg\+xml;base64,(.*?)\"", html)]
    words = {node.text for image in images for node in ElementTree.fromstring(image).iter()}
    assert set(hostile) <= words and not any(b"NaN" in image for image in images)
    assert "0.6154" in html and "Elflein, L., &amp; Ragni, M. (2018)" in html and "Seed: 0" in html
    saved = {path.stem: pd.read_csv(path) for path in (tmp_path / "csv").iterdir()}
    assert set(saved) == set(result.tables)
    assert saved["groups"].group[0] == "'=1+1" and saved["people"].person[0].startswith("'@")
    squares = saved["parameters"].query("method == 'least squares'")
    assert ((squares.low < squares.estimate) & (squares.estimate < squares.high)).all()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("counts.csv", "the data are pooled"),
        ("percent_semicolon.csv", "--n"),
        ("only_a_premises.csv", "cannot identify"),
    ],
)
def test_a_report_says_what_it_leaves_out(command, inputs, tmp_path, name, words):
    command("report", inputs / name, "-o", tmp_path / "r.html")
    assert words in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_judgments_get_the_papers_analyses(tmp_path):
    trials = designs.read_off(1)
    table = trials[["participant", "item", "framing", "q1"]].assign(q2=trials.q2 - trials.q2.min())
    table = table.assign(q2=table.q2 * 100 / table.q2.max(), framing=table.framing.str.title())
    table.to_csv(tmp_path / "q.csv", sep=";", decimal=",", index=False)
    found = bm.report(tmp_path / "q.csv", tmp_path / "r.html").tables["paired_tests"]
    assert np.allclose(found.t, Analysis(trials).paired_tests().t)


def test_a_failed_report_changes_no_file(refusal, inputs, tmp_path, monkeypatch):
    old = tmp_path / "r.html"
    old.write_bytes((inputs / "counts.csv").read_bytes())
    assert "holds the data" in refusal("report", old, "-o", old)
    assert "does not exist" in refusal("report", old, "-o", tmp_path / "no/r.html")
    monkeypatch.setattr(page, "as_images", lambda charts: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        bm.report("co99", old)
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_bytes() == (inputs / "counts.csv").read_bytes()


def test_a_table_never_replaces_the_data(refusal, inputs, tmp_path):
    data = tmp_path / "data.csv"
    data.write_bytes((inputs / "percent_semicolon.csv").read_bytes())
    message = refusal("report", data, "-o", tmp_path / "r.html", "--tables", tmp_path)
    assert "holds the data" in message
    assert list(tmp_path.iterdir()) == [data]
