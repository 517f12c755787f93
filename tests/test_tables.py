import re

import numpy as np
import pandas as pd

import boundedmind as bm
from boundedmind import tables


def cells(html):
    return re.findall(r"<td[^>]*>(.*?)</td>", html)


def test_counts_rounded_values_and_p_values_are_written_as_a_reader_expects():
    table = pd.DataFrame(
        {
            "people": [139.0, 1200.0],
            "share": [0.12345, np.nan],
            "rounded": [0.25, -0.5],
            "points": [12.345, -0.01],
            "p": [0.00002, 0.0312],
        }
    )
    assert cells(tables.as_html(table)) == [
        *["139", "0.123", "0.25", "12.3", "&lt; .001"],
        *["1,200", "–", "-0.50", "0.0", ".031"],
    ]


def test_text_stays_text_and_is_marked():
    table = pd.DataFrame({"n": [1], "label": ["<td><b>"]}, index=["row"])
    html = tables.as_html(table, caption="<i>")
    assert '<td class="text">&lt;td&gt;&lt;b&gt;</td>' in html and "<td>1</td>" in html
    assert '<th class="text">label</th>' in html and "<th>n</th>" in html
    assert "<caption>&lt;i&gt;</caption>" in html


def test_fits_and_comparisons_show_as_small_tables_in_words():
    point = bm.fit("rg16")._repr_html_()
    assert "139 people" in point and "Least squares" in point and "Copy, given Some (p_I)" in point
    assert cells(point) == ["0.642", "0.390", "0.307", "0.291", "0.170", "0.037"]

    answers = ["Aac", "NVC", "Iac", "NVC"] * 32
    trials = pd.DataFrame({"id": np.repeat(["a", "b"], 64), "response": answers})
    trials = trials.assign(task=list(bm.PHM().table().syllogisms) * 2, arm=trials.id + "<")
    posterior = bm.fit(trials, method="bayes", by="arm", draws=50)._repr_html_()
    assert "b&lt; minus a&lt;" in posterior and "97.5%" in posterior
    compared = bm.compare(trials, ["guessing"])._repr_html_()
    assert cells(compared)[:2] == [f"{1 / 9:.3f}", f"{np.log(9):.3f}"]


def test_a_column_of_counts_may_have_none():
    table = pd.DataFrame({"people": pd.array([None, None], dtype="Int64")})
    assert cells(tables.as_html(table)) == ["–", "–"]
