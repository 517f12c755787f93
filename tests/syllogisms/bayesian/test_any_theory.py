"""Whole fits of a theory that is not PHM, on people whose parameters are known."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import ndtr

import boundedmind as bm
from boundedmind.inference import posteriors
from boundedmind.syllogisms.bayesian.pooled import fit_pooled
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.translation import model_of_table

az = posteriors.quietly_import("arviz")
pytestmark = pytest.mark.xdist_group("general")  # one worker, so that each model is fitted once


@bm.theory(doubt=(0, 1), copy=(0, 1))
def doubting(syllogism, p):
    chances = dict.fromkeys("AIEO", (1 - p["doubt"]) * (1 - p["copy"]) / 3)
    return chances | {syllogism[0]: (1 - p["doubt"]) * p["copy"], "NVC": p["doubt"]}


@pytest.fixture(scope="module")
def trials():
    """People differ widely in their doubt, and all doubt a little more in their second sitting."""
    rng = np.random.default_rng(0)
    rows = []
    for person, score in enumerate(stats.norm.ppf(np.linspace(0.05, 0.95, 16))):
        for sitting in (0, 1):
            table = doubting({"doubt": ndtr(score + 0.4 * sitting), "copy": 0.7})
            for syllogism in SYLLOGISMS:
                answer = rng.choice(table.columns, p=table.loc[syllogism])
                rows.append((f"p{person}", sitting, "xy"[person % 2], syllogism, answer))
    return pd.DataFrame(rows, columns=["id", "sitting", "arm", "task", "response"])


@pytest.fixture(scope="module")
def fit(trials):
    with pytest.warns(bm.Notice, match="several sittings"):
        study = bm.read(trials)
    return bm.fit(study, doubting, method="hierarchical", formula="sitting", by=["arm", "sitting"])


def test_a_change_within_people_is_as_sure_as_a_paired_test_of_raw_rates(fit, trials):
    rates = (trials.response == "NVC").groupby([trials.id, trials.sitting]).mean().unstack()
    paired = stats.ttest_rel(rates[1], rates[0]).confidence_interval()
    unpaired = stats.ttest_ind(rates[1], rates[0]).confidence_interval()
    change = fit.effects().loc[("sitting = 1", "doubt")]
    assert [change.low, change.high] == pytest.approx(paired, abs=0.025)
    assert unpaired.low < 0 < change.low
    assert posteriors.complaints(fit.about["diagnostics"]) == []
    assert not any("pooled" in notice for notice in fit.notices)


def test_crossed_groups_have_their_own_means_and_likelihoods(fit, trials):
    assert list(fit.groups) == ["x, 0", "x, 1", "y, 0", "y, 1"]
    for label, rows in trials.groupby(trials.arm + ", " + trials.sitting.astype(str)):
        group = fit.groups[label]
        share = (rows.response == "NVC").mean()
        assert group.parameters["doubt"] == pytest.approx(share, abs=0.05)
        assert group.predicted.NVC.mean() == pytest.approx(share, abs=0.05)
        assert az.loo(group.idata).n_data_points == 8
        # A person's 64 answers in this group are scored, and not their 128 in all.
        chances = group.predicted.stack()[list(zip(rows.task, rows.response))]
        logs = group.arrays["log_likelihood"]["answers"].mean(("chain", "draw"))
        assert 0.7 < logs.sum() / np.log(chances).sum() < 1
    assert az.loo(fit.idata).n_data_points == 16


def test_the_result_has_effects_in_the_parameters_and_says_how_the_run_went(fit):
    result = json.loads(json.dumps(fit.to_dict(), allow_nan=False))
    assert result["model"] == "doubting"
    assert {(row["parameter"], row["term"]) for row in result["effects"]} == {
        (parameter, term)
        for parameter in ("doubt", "copy")
        for term in ("arm = y", "sitting = 1", "arm = y:sitting = 1")
    }
    assert all(row["low"] < row["mean"] < row["high"] for row in result["effects"])
    assert list(result["check"]) == list(fit.check().index) == ["means", "covariances", "effects"]
    for words in ("R-hat", "Predictive check", "Effect of sitting 1 against 0"):
        assert words in repr(fit) and words in fit._repr_html_()


def test_each_persons_own_parameter_follows_their_answers(fit, trials):
    people = fit.people().query("parameter == 'doubt'")
    assert len(people) == 32
    rates = (trials.response == "NVC").groupby(trials.id).mean()
    assert people.groupby("person")["mean"].mean().sub(rates).abs().max() < 0.05


def test_a_saved_fit_opens_without_its_theory(fit, tmp_path):
    fit.save(tmp_path / "fit.nc")
    again = bm.open_fit(tmp_path / "fit.nc")
    assert again.to_dict() == fit.to_dict()
    assert again.theory.probabilities(np.array([0.2, 0.5]))[0, 0] == pytest.approx(0.4)


def test_a_fit_saved_in_format_2_still_opens():
    saved = bm.open_fit(Path(__file__).parents[2] / "formats/fit-2.nc")
    assert saved.model == "doubting" and list(saved.groups) == ["0", "1"]
    assert saved.effects().loc[("sitting = 1", "doubt"), "mean"] > 0
    assert len(saved.people()) == 2 * 2 * saved.n_participants
    assert len(saved.check()) == 3 and len(saved.predictive()) == saved.observed.size


def test_the_check_fails_a_theory_that_misses_the_answers(trials):
    @bm.theory(doubt=(0, 1))
    def guessing(syllogism, p):
        return dict.fromkeys("AIEO", (1 - p["doubt"]) / 4) | {"NVC": p["doubt"]}

    first = trials[trials.sitting == 0]
    wrong = bm.fit(first, guessing, method="hierarchical")
    assert wrong.check().p["means"] < 0.01
    assert "fails its predictive check" in repr(wrong)


def test_the_general_posterior_of_phm_is_the_exact_one():
    study = bm.load("js78-2b")
    prior = bm.Prior(theta_I=(30, 10), max_u=1)
    exact = bm.fit(study, method="bayes", prior=prior)
    general = fit_pooled(study, model_of_table(bm.PHM().table(5), "phm"), prior=prior)
    gaps = (general.summary() - exact.summary()).div(exact.draws.std(), axis=0)
    assert gaps["mean"].abs().max() < 0.1 and gaps.abs().max(axis=None) < 0.3
    logs = [fit.arrays["log_likelihood"]["counts"].mean().item() for fit in (exact, general)]
    assert logs[0] == pytest.approx(logs[1], abs=0.01)


def test_a_pooled_posterior_is_the_conjugate_one_and_names_what_it_cannot_know(trials):
    @bm.theory(doubt=(0, 1), idle=(2, 4))
    def guessing(syllogism, p):
        return dict.fromkeys("AIEO", (1 - p["doubt"]) / 4) | {"NVC": p["doubt"]}

    few = trials[trials.sitting == 0].iloc[::16]
    fit = bm.fit(few, guessing, method="bayes", by="arm")
    for label, rows in few.groupby("arm"):
        doubts = (rows.response == "NVC").sum()
        exact = stats.beta(1 + doubts, 1 + len(rows) - doubts)
        summary = fit.groups[label].summary()
        assert summary.loc["doubt"].tolist() == pytest.approx(
            [exact.mean(), *exact.interval(0.95)], abs=0.015
        )
        assert summary.loc["idle"].tolist() == pytest.approx([3, 2.05, 3.95], abs=0.06)
        assert az.loo(fit.groups[label].idata).n_data_points == rows.task.nunique()
    assert any("cannot identify idle" in notice for notice in fit.notices)
