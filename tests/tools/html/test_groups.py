"""The sentences and the cross-check of a contrast, on numbers that need no fit."""

from types import SimpleNamespace

import pandas as pd
import pytest
from scipy import stats

from boundedmind.tools.html import diagnostics, groups, raw_rates, wording
from boundedmind.tools.html.page import Section

FIRST = [0.2, 0.5, 0.4, 0.7, 0.3]
SECOND = [0.4, 0.6, 0.9, 0.8, 0.35]


def people_of(first_ids, second_ids):
    rows = [("a", *pair) for pair in zip(first_ids, FIRST)]
    rows += [("b", *pair) for pair in zip(second_ids, SECOND)]
    return pd.DataFrame(rows, columns=["group", "person", "rate"]).assign(parameter="p_A")


def differences(**intervals):
    rows = {("b", "a", name): values for name, values in intervals.items()}
    return pd.DataFrame(rows, index=["mean", "low", "high"]).T


@pytest.mark.parametrize(
    ("second_ids", "test"),
    [
        ("vwxy", stats.ttest_ind(SECOND[:4], FIRST, equal_var=False)),
        ("54321", stats.ttest_rel(SECOND[::-1], FIRST)),
        ("1234z", stats.ttest_rel(SECOND[:4], FIRST[:4])),
        ("1wxyz", stats.ttest_ind(SECOND[1:], FIRST[1:], equal_var=False)),
    ],
)
def test_raw_rates_get_scipys_t_interval(second_ids, test):
    found = raw_rates.raw_differences(people_of("12345", second_ids)).loc["b", "a", "p_A"]
    assert [found.low, found.high] == pytest.approx(list(test.confidence_interval()))


def test_one_raw_rate_gives_no_interval():
    assert raw_rates.raw_differences(people_of("12345", "z")).low.isna().all()


def test_the_verdict_names_what_differs_and_counts_the_intervals():
    found = groups.verdict(differences(p_A=(-0.05, -0.074, -0.025), p_I=(0.01, -0.02, 0.04)))
    assert "Of the 2 intervals looked at, 1 excludes zero" in found
    assert "(p_A) is lower in “b” than in “a”: the difference is −0.050 [−0.074, −0.025]" in found
    assert "p_I" not in found
    assert groups.verdict(differences(p_I=(0.01, -0.02, 0.04))).startswith("No parameter")


@pytest.mark.parametrize(
    ("raw", "part"),
    [((-0.07, -0.13, -0.01), True), ((-0.1, -0.3, 0.1), True), ((-0.04, -0.1, 0.02), False)],
)
def test_the_cross_check_says_when_the_two_part(raw, part):
    found = groups.cross_check(differences(p_A=(-0.031, -0.078, 0.018)), differences(p_A=raw))
    assert ("part on 1" in found) == part


def test_each_diagnostic_has_its_own_verdict():
    about = {
        "diagnostics": {"r_hat": 1.05, "ess": 900, "divergences": 3},
        "check": {"means": {"p": 0.4}, "covariances": {"p": 0.0001}},
    }
    section = Section("A fit")
    diagnostics.add_diagnostics(section, SimpleNamespace(about=about))
    _, sentence, part = section.parts
    assert part["table"].verdict.tolist() == ["fails", "passes", "fails", "passes", "fails"]
    assert part["table"].found.iloc[-1] == "< .001"
    assert "miss how people differ" in sentence["text"]
    assert diagnostics.caution(SimpleNamespace(about=about))


def test_a_table_is_worded_and_users_labels_are_left_alone():
    row = {"group": "phm", "name": "phm", "n": 1200, "p": 0.0002}
    row |= {"mean": -0.00031, "low": -0.00052, "high": 1e-9}
    assert wording.in_words(pd.DataFrame([row]), of_changes=True).iloc[0].to_dict() == {
        "Group": "phm",
        "Model": "PHM, personal",
        "Cases": "1,200",
        "p": "< .001",
        "Mean [95% interval]": "−0.00031 [−0.00052, 0.00000]",
    }
