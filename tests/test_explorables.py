"""What the explorable charts hold. The browser's tests move their controls."""

import numpy as np
import pandas as pd

import boundedmind as bm
from boundedmind.charts import explorables

CHAIN = pd.DataFrame([["cow", "lamp"], ["bed", "lamp"], ["bed", "cup"], ["bed", "rug"]])


def rows(chart):
    """Every row of every table in a chart."""
    return pd.concat(map(pd.DataFrame, chart.to_dict()["datasets"].values()))


def starting_values(chart):
    return {control["name"]: control["value"] for control in chart.to_dict()["params"]}


def test_the_stepper_opens_on_the_whole_chain_and_needs_no_crowd():
    chart = explorables.chain_stepper({"cow": CHAIN}, "c", 0.4)
    assert starting_values(chart) == {"begin": "cow", "step": 4}
    assert np.allclose(rows(chart)["Judgment so far"], [1, 1 / 2, 2 / 3, 1 / 2], atol=1e-4)


def test_the_steppers_mean_includes_the_chains_that_are_not_drawn():
    hits = np.zeros((100, 4), dtype=bool)
    hits[50:, 0] = True
    lines = rows(explorables.chain_stepper({"cow": CHAIN}, "c", 0.4, {"cow": hits}))
    judgments = lines.set_index("who")["Judgment so far"]
    assert (judgments["others"] == 0).all()
    assert np.allclose(judgments["mean of all"], [1 / 2, 1 / 4, 1 / 6, 1 / 8], atol=1e-3)


def test_the_sliders_of_reuse_start_in_the_middle_or_where_they_are_told():
    carried = pd.DataFrame(
        {"n_1": [10, 20, 30], "scheme": "summary", "framing": "typical", "effect": 5, "error": 1}
    )
    assert starting_values(explorables.reuse_sliders(carried)) == {"n_1": 20, "n_2": 20}
    assert starting_values(explorables.reuse_sliders(carried, 10)) == {"n_1": 10, "n_2": 10}


def test_the_paths_through_the_heuristics_are_in_words():
    cells = rows(explorables.heuristics_path(bm.fit("rg16", answers=9)))
    paths = cells.set_index([cells.syllogism.str[:3], "answer"])["path"]
    assert paths["AI1", "Iac"] == "right order, min-quantifier"
    assert paths["AI1", "Oac"] == "right order, entailed"
    assert paths["AI1", "Eac"] == "wrong quantifier: error"
    assert paths["AI1", "Ica"] == "wrong order: error"
    assert paths["AA3", "Aca"] == "either order, min-quantifier"
