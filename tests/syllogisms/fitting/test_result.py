"""What a fit prints and what it gives as JSON."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from boundedmind.syllogisms.fitting.result import Fit

# One row is exact and the other is off by .2 in both cells.
FIT = Fit(
    name="tiny",
    method="rmse",
    parameters=pd.Series({"x": 0.5, "y": np.nan}),
    observed=pd.DataFrame([[0.5, 0.5], [0.7, 0.3]]),
    predicted=pd.DataFrame([[0.5, 0.5], [0.5, 0.5]]),
    n_participants=20,
    n_trials=1280,
    on_bound=("x",),
    notices=("Take care.",),
)


def test_plain_values():
    assert FIT.to_dict() == {
        "format_version": 1,
        "data": "tiny",
        "method": "rmse",
        "model": "phm",
        "answers": 2,
        "parameters": {"x": 0.5, "y": None},
        "rmse": pytest.approx(0.2 / np.sqrt(2)),
        "hattori_rmse": pytest.approx(0.1),
        "n_participants": 20,
        "n_trials": 1280,
        "on_bound": ["x"],
        "notices": ["Take care."],
    }


def test_the_printed_form():
    heading, table, note = repr(FIT).split("\n\n")
    assert heading == "tiny: 20 people, 1,280 trials, 2 answers, method rmse"
    title, *rows = table.splitlines()
    assert title == "Least squares: RMSE 0.1414"
    assert [row.split() for row in rows] == [["estimate"], ["x", "0.5000"], ["y", "-"]]
    assert note == "Note: Take care."


def test_groups_follow_the_whole_and_unknown_sizes_are_left_out():
    group = replace(FIT, name="old", n_participants=None, n_trials=None)
    whole = replace(FIT, groups={"old": group})
    assert whole.to_dict()["groups"]["old"]["data"] == "old"
    assert "Take care.\n\nold: 2 answers, method rmse\n" in repr(whole)
