import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from boundedmind import PHM, InputError, Notice, Prior, Study, datasets, fit, open_fit
from boundedmind.inference import posteriors
from boundedmind.syllogisms.bayesian import calibration, tree
from boundedmind.syllogisms.bayesian.people.populations import Traits
from boundedmind.syllogisms.fitting import simulation
from boundedmind.syllogisms.phm import PARAMETERS


@pytest.fixture(scope="module")
def truth():
    """Two groups of thirty, who differ in theta_I."""
    location = np.array([1, -0.6, 0, 0, -1, -1.5]) + np.outer(np.repeat([0, 1.2], 30), np.eye(6)[1])
    q = Traits(location, 0.1 * np.eye(6) + 0.1).draw(60, np.random.default_rng(1))
    return pd.DataFrame(tree.to_parameters(q, 9), columns=PARAMETERS)


@pytest.fixture(scope="module")
def study(truth):
    """Their answers, with unequal numbers of trials and one syllogism never asked."""
    trials = simulation.simulate(PHM().table(9), truth, np.random.default_rng(2)).trials
    number = trials.person.astype(int)
    trials = trials.assign(arm=np.where(number < 30, "01", "1"), age=(20 + number % 7).astype(str))
    return Study.from_trials(
        "ragged", trials[trials.syllogism != "AA1"].sample(frac=0.9, random_state=0).sort_index()
    )


@pytest.fixture(scope="module")
def trait(study):
    return fit(study, method="hierarchical", answers=9, by="arm", covariates=["age"])


@pytest.mark.parametrize("answers", [5, 9])
def test_nuts_agrees_with_the_quick_samplers(study, answers):
    one = Study.from_trials("one", study.trials[study.trials.person == "0"])
    options = {"method": "bayes", "answers": answers, "prior": Prior(u=(2, 3), v=(2, 5))}
    nuts, quick = fit(one, sampler="nuts", **options), fit(one, **options)
    assert posteriors.complaints(nuts.about["diagnostics"]) == []
    gaps = (nuts.summary() - quick.summary()).div(quick.draws.std(), axis=0)
    assert gaps["mean"].abs().max() < 0.06 and gaps.abs().max(axis=None) < 0.25


@pytest.mark.xdist_group("trait")  # one worker, so that the model is fitted once
def test_the_trait_model_recovers_groups_and_people(trait, truth):
    assert posteriors.complaints(trait.about["diagnostics"]) == []
    assert list(trait.groups) == ["01", "1"]
    assert np.allclose(trait.groups["1"].parameters, truth[30:].mean(), atol=0.07)
    effects = trait.population("effect")
    assert effects.loc[("arm = 1", "theta_I"), "low"] > 0.4
    assert effects.loc["age", "mean"].abs().max() < 0.3
    assert trait.differences().loc[("1", "01", "p_I"), "low"] > 0.1
    people = trait.people().query("parameter == 'p_I'").set_index("person")
    errors = people[["mean", "rate"]].sub(truth.p_I.rename(str), axis=0).pow(2).mean()
    assert errors["mean"] < errors["rate"]
    assert trait.check().p.min() > 0.01


@pytest.mark.filterwarnings("ignore::boundedmind.Notice")
def test_a_prior_reaches_each_person(study):
    eager = Prior(theta_O=(20_000, 200), spread=0.01)
    for options in [
        {"method": "bayes", "prior": Prior(theta_O=(200, 2))},
        {"method": "hierarchical", "population": "beta", "prior": eager, "draws": 100},
        {"method": "hierarchical", "prior": eager, "draws": 100},
    ]:
        people = fit(study, **options).people().set_index("parameter")
        assert people.loc["p_O", "mean"].mean() > people.loc["p_O", "rate"].mean() + 0.15


@pytest.mark.xdist_group("trait")  # one worker, so that the model is fitted once
def test_a_saved_fit_works_in_a_new_process(trait, tmp_path):
    trait.save(tmp_path / "fit.nc")
    assert open_fit(tmp_path / "fit.nc").to_dict() == trait.to_dict()
    code = """
import sys, arviz as az, boundedmind as bm
from boundedmind import charts
fit = bm.open_fit(sys.argv[1])
for chart in charts.parameter_intervals, charts.predictive_check, charts.shrinkage:
    chart(fit).to_dict()
print(*fit.check().index)
for idata in fit.idata, az.from_netcdf(sys.argv[1]):
    print(az.loo(idata).n_data_points)
"""
    printed = subprocess.check_output([sys.executable, "-c", code, tmp_path / "fit.nc"], text=True)
    assert printed.split() == ["means", "covariances", "effects", "60", "60"]


def test_a_fit_saved_in_format_1_still_opens():
    saved = open_fit(Path(__file__).parents[2] / "formats/fit-1.nc")
    assert saved.parameters["p_I"] == pytest.approx(0.3911, abs=5e-5)
    assert len(saved.people()) == 139 * 6 and saved.check().p.item() == 0


def test_a_fit_with_effects_on_scores_alone_gains_them_on_the_parameters():
    saved = open_fit(Path(__file__).parents[2] / "formats/fit-1-effects.nc")
    result = saved.to_dict()
    of_arm = saved.effects().loc["arm = b"]
    assert {row["term"] for row in result["score_effects"]} == {"arm = b", "age"}
    assert [row["parameter"] for row in result["effects"]] == [*PARAMETERS] * 2
    # The groups differ by the effect of the arm, and by that of the gap between their ages.
    in_b, age = saved.arrays["constant_data"]["design"].values.T
    gap = age[in_b > 0].mean() - age[in_b < 0].mean()
    expected = of_arm["mean"] + gap * saved.effects().loc["age", "mean"]
    difference = saved.differences()["mean"]["b", "a"]
    assert difference.tolist() == pytest.approx(expected.tolist(), abs=0.02)
    assert "a step of 1 standard deviation in age" in repr(saved)


def test_a_fit_saved_in_format_3_still_opens():
    saved = open_fit(Path(__file__).parents[2] / "formats/fit-3.nc")
    assert saved.to_dict()["differences_unit"] == "people"
    assert len(saved.differences()) == 6 and len(saved.people()) == 8 * 6


def test_a_poor_run_warns_in_plain_words(study):
    with pytest.warns(Notice, match="more draws"):
        result = fit(study, method="bayes", answers=9, draws=20)
    assert "independent" in " ".join(result.to_dict()["notices"])
    assert (
        "lost its way in 3" in posteriors.complaints({"r_hat": 1, "ess": 999, "divergences": 3})[0]
    )


def test_the_predictive_check_passes_the_truth_and_fails_people(truth, rng):
    clones = simulation.simulate(PHM().table(9), truth.iloc[[0] * 40].reset_index(drop=True), rng)
    assert fit(clones, method="bayes").check().p.item() > 0.01
    assert fit("rg16", method="bayes").check().p.item() < 0.01


def test_refusals(study, tmp_path):
    for data, options, words in [
        ("co99", {"method": "hierarchical"}, "each person"),
        (study, {"method": "hierarchical", "covariates": ["height"]}, "arm"),
        (study, {"method": "rmse", "save": tmp_path / "x.nc"}, "does not apply"),
        (study, {"method": "bayes", "answers": 9, "sampler": "exact"}, "closed form"),
    ]:
        with pytest.raises(InputError, match=words):
            fit(data, **options)
    with pytest.raises(InputError, match="no saved fit"):
        open_fit(__file__)


def test_stored_runs_converged_and_are_calibrated():
    ranks = datasets.table("calibration")
    for runs in (ranks, datasets.table("hierarchy_diagnostics")):
        assert not any(posteriors.complaints(run) for run in runs.to_dict("records"))
    tests = ranks.groupby(["population", "quantity"])["rank"].agg(calibration.uniformity)
    assert tests.min() > 0.05 / len(tests)


def test_the_command_saves_and_takes_a_prior(command, tmp_path):
    result = command(
        "fit",
        "bbj95",
        "--method",
        "bayes",
        "--prior",
        "theta_I=900,100",
        "--save",
        tmp_path / "x.nc",
    )
    assert result["parameters"]["p_I"] > 0.6
    assert open_fit(tmp_path / "x.nc").to_dict() == result
