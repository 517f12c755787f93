import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.tools.kinds.labels import on_labels

pytestmark = pytest.mark.filterwarnings("ignore:The table")


def trials(arms):
    columns = {"id": list("abcd"), "task": "AA1", "response": ["Aac", "NVC"] * 2}
    return pd.DataFrame(columns | {"arm": arms, "age": ["20", "20.", "30", "40"]})


@pytest.mark.parametrize("slip", ["CONTROL", "control."])
def test_a_label_spelled_in_two_ways_is_pointed_out(slip):
    table = trials(["control", slip, "taught", "taught"])
    expected = f'In "arm", "control" and "{slip}" count as different groups.'
    assert any(expected in notice for notice in bm.fit(table, by="arm").notices)
    study = bm.read(table)
    for covariates, formula in (["arm"], None), ([], "age * C(Arm)"):
        (notice,) = on_labels(study, [], covariates, formula)
        assert expected in notice


def test_other_labels_numbers_and_unused_columns_get_no_notice():
    assert on_labels(bm.read(trials(["a", "a", "b", "b"])), ["arm"], ["age"], None) == []
    assert on_labels(bm.read(trials(["a", "A", "b", "b"])), [], [], "age + warmth") == []
