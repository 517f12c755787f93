from dataclasses import replace
from unittest.mock import Mock

import pandas as pd
import pytest
from scipy import stats

import boundedmind as bm
from boundedmind.tools.html import findings

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


def study_of(answers):
    """Each person answers AA1 once, so that least squares makes p_A the share of "All"."""
    people = [f"person {number}" for number in range(len(answers))]
    trials = pd.DataFrame({"person": people, "syllogism": "AA1", "answer": answers})
    return bm.Study.from_trials("a study", trials)


@pytest.fixture
def stand_ins(monkeypatch):
    """Record which analyses are run, in place of running them."""
    calls = Mock()
    for name in ("fit", "compare", "bootstrap_intervals"):
        monkeypatch.setattr(findings, name, getattr(calls, name))
    return calls


@pytest.fixture
def many_replicates(monkeypatch):
    """With so many, the level of a 2.5% quantile has a standard error of 0.0016."""
    monkeypatch.setattr(findings, "REPLICATES", 10_000)


@pytest.mark.parametrize("answers", [5, 9])
def test_the_bootstrap_of_a_share_follows_a_beta(many_replicates, answers):
    # Under uniform Dirichlet weights, 60 of 200 people together weigh Beta(60, 140) (Rubin, 1981).
    study = study_of(["Aac"] * 60 + ["NVC"] * 140)
    found = findings.bootstrap_intervals(study, bm.fit(study, answers=answers), seed=0)
    assert list(found.columns) == ["low", "high"]
    levels = stats.beta(60, 140).cdf(found.loc["p_A"].to_numpy())
    assert levels == pytest.approx([0.025, 0.975], abs=0.005)
    assert found.loc[["p_I", "p_E", "p_O"]].isna().all(axis=None)


def test_the_bootstrap_of_few_people_is_as_wide_as_students_interval(many_replicates):
    copies = [30, 38, 44, 48, 52, 56, 62, 70]
    answers = [["Aac"] * n + ["NVC"] * (100 - n) for n in copies]
    trials = pd.DataFrame({"person": copies, "syllogism": "AA1", "answer": answers})
    study = bm.Study.from_trials("a study", trials.explode("answer"))
    found = findings.bootstrap_intervals(study, bm.fit(study), seed=0)
    students = stats.ttest_1samp(copies, 0).confidence_interval()
    assert (100 * found.loc["p_A"]).tolist() == pytest.approx(students, abs=0.6)


def test_five_people_get_every_analysis(stand_ins):
    study = study_of(["Aac", "NVC", "NVC", "Iac", "Aac"])
    findings.analyse(study, 9, "bayes", None, None, seed=3)
    phm = bm.PHM()
    stand_ins.compare.assert_called_once_with(study, None, answers=None, seed=3)
    stand_ins.fit.assert_any_call(study, phm, answers=9, by=None)
    stand_ins.fit.assert_any_call(study, phm, answers=9, method="bayes", seed=3, progress=True)
    assert len(hierarchical_calls(stand_ins)) == 1
    stand_ins.bootstrap_intervals.assert_called_once_with(study, stand_ins.fit.return_value, 3, phm)


def in_arms(arms):
    study = study_of(["Aac"] * len(arms))
    return replace(study, trials=study.trials.assign(arm=list(arms)))


def hierarchical_calls(stand_ins):
    calls = stand_ins.fit.call_args_list
    return [call.kwargs for call in calls if call.kwargs.get("method") == "hierarchical"]


@pytest.mark.parametrize(
    ("method", "formula"), [("bayes", None), ("hierarchical", None), ("bayes", "arm")]
)
def test_groups_get_one_hierarchical_fit_whatever_the_method(stand_ins, method, formula):
    findings.analyse(in_arms("aabb"), None, method, "arm", None, 3, formula=formula)
    settings = {"method": "hierarchical", "answers": 5, "seed": 3, "progress": True}
    assert hierarchical_calls(stand_ins) == [settings | {"by": ["arm"], "formula": formula}]


@pytest.mark.parametrize(("arms", "reason"), [("aab", "one person in “b”"), ("aa", "one group")])
def test_a_hierarchical_fit_goes_on_without_groups_that_it_cannot_compare(stand_ins, arms, reason):
    found = findings.analyse(in_arms(arms), 5, "hierarchical", "arm", None, 0)
    assert found.contrast is None
    assert reason in found.no_contrast
    assert [call.get("by") for call in hierarchical_calls(stand_ins)] == [None]


def test_a_wrong_formula_is_refused_before_the_comparison(stand_ins):
    with pytest.raises(bm.InputError, match='no column "age"'):
        findings.analyse(in_arms("aabb"), 5, "bayes", None, None, 0, formula="age")
    stand_ins.compare.assert_not_called()


def test_a_theory_does_not_displace_a_built_in_model_of_its_name(stand_ins):
    def logic(syllogism, p):
        return {"A": p["sure"], "NVC": 1 - p["sure"]}

    theory = bm.theory(sure=(0, 1))(logic)
    findings.analyse(in_arms("ab"), 5, "bayes", None, ["logic"], 0, theory)
    assert stand_ins.compare.call_args.args[1] == {"logic": "logic", "logic (yours)": theory}


def test_one_person_or_pooled_counts_get_only_the_posterior(stand_ins):
    for study in (study_of(["Aac"]), bm.load("co99")):
        found = findings.analyse(study, 5, None, None, None, seed=0)
        assert found.pooled is not None
        assert found.hierarchical is None
        assert found.comparison is None
        assert found.bootstrap is None


def test_data_without_counts_get_only_what_is_asked_for_by_name(stand_ins):
    study = replace(bm.load("rg16"), asked=None)
    assert findings.analyse(study, 5, "bayes", None, None, seed=0).pooled is None
    found = findings.analyse(study, 5, "hierarchical", None, ["phm"], seed=0)
    assert found.hierarchical is not None
    assert found.comparison is not None


def test_each_notice_is_given_once():
    found = findings.Findings(
        study=Mock(),
        least_squares=Mock(notices=("b", "a")),
        bootstrap=None,
        comparison=Mock(notices=("a", "c")),
    )
    assert found.notices == ("b", "a", "c")
