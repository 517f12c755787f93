from dataclasses import replace

import pandas as pd
import pytest
from scipy import stats

import boundedmind as bm
from boundedmind.tools.html import findings
from boundedmind.tools.html.bootstrap import bootstrap_intervals

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


def study_of(answers):
    """Each person answers AA1 once, so that least squares makes p_A the share of "All"."""
    people = [f"person {number}" for number in range(len(answers))]
    trials = pd.DataFrame({"person": people, "syllogism": "AA1", "answer": answers})
    return bm.Study.from_trials("a study", trials)


@pytest.mark.parametrize("answers", [5, 9])
def test_the_bootstrap_of_a_share_follows_a_beta(answers):
    # Under uniform Dirichlet weights, 60 of 200 people together weigh Beta(60, 140) (Rubin, 1981).
    study = study_of(["Aac"] * 60 + ["NVC"] * 140)
    found = bootstrap_intervals(study, bm.fit(study, answers=answers), seed=0)
    assert list(found.columns) == ["low", "high"]
    levels = stats.beta(60, 140).cdf(found.loc["p_A"].to_numpy())
    assert levels == pytest.approx([0.025, 0.975], abs=0.015)
    assert found.loc[["p_I", "p_E", "p_O"]].isna().all(axis=None)


def test_the_bootstrap_of_few_people_is_as_wide_as_students_interval():
    copies = [30, 38, 44, 48, 52, 56, 62, 70]
    answers = [["Aac"] * n + ["NVC"] * (100 - n) for n in copies]
    trials = pd.DataFrame({"person": copies, "syllogism": "AA1", "answer": answers})
    study = bm.Study.from_trials("a study", trials.explode("answer"))
    found = bootstrap_intervals(study, bm.fit(study), seed=0)
    students = stats.ttest_1samp(copies, 0).confidence_interval()
    assert (100 * found.loc["p_A"]).tolist() == pytest.approx(students, abs=1.5)


def in_arms(arms):
    study = study_of(["Aac"] * len(arms))
    return replace(study, trials=study.trials.assign(arm=list(arms)))


def test_five_people_get_every_analysis_and_each_notice_once():
    study = study_of(["Aac", "NVC", "NVC", "Iac", "Aac"]).with_notices("Of the study.")
    found = findings.analyse(study, 9, "bayes", None, ["guessing"], seed=3)
    assert found.bootstrap.low.notna().any()
    assert found.comparison.settings["seed"] == 3
    for fit in (found.pooled, found.hierarchical):
        assert (fit.about["seed"], len(fit.observed.columns)) == (3, 9)
    assert found.notices.count("Of the study.") == 1


def test_a_hierarchical_fit_goes_on_without_groups_that_it_cannot_compare():
    found = findings.analyse(in_arms("aaa"), 5, None, "arm", ["guessing"], 0)
    assert found.contrast is None
    assert "one group" in found.no_contrast
    assert found.hierarchical.groups == {}


def test_a_wrong_formula_is_refused_before_the_comparison():
    def never(train, rng):
        raise AssertionError("The comparison has started.")

    with pytest.raises(bm.InputError, match='no column "age"'):
        findings.analyse(
            in_arms("aabb"), 5, None, None, {"never": bm.AsPredictor(never)}, 0, formula="age"
        )


def test_a_theory_does_not_displace_a_built_in_model_of_its_name():
    def logic(syllogism, p):
        return {"I": 1 - p["sure"], "NVC": p["sure"]}

    found = findings.analyse(
        in_arms("ab"), 5, None, None, ["logic"], 0, bm.theory(sure=(0, 1))(logic)
    )
    assert found.comparison.models == ("logic", "logic (yours)")


def test_one_person_or_pooled_counts_get_only_the_pooled_posterior():
    for study in (study_of(["Aac"]), bm.load("co99")):
        found = findings.analyse(study, 5, None, None, None, seed=0)
        assert found.pooled is not None
        assert [found.hierarchical, found.comparison, found.bootstrap] == [None] * 3


def test_data_without_counts_get_no_posterior_unless_one_is_asked_for():
    study = replace(bm.load("co99"), asked=None)
    assert findings.analyse(study, 5, None, None, None, seed=0).pooled is None
    with pytest.raises(bm.InputError, match="each person"):
        findings.analyse(study, 5, "hierarchical", None, None, seed=0)
