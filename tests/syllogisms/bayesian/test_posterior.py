"""Both fits and their result. Where NUTS would run, draws that are made by hand stand in."""

import json

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import stats
from scipy.special import ndtr

from boundedmind import PHM, InputError, Notice, Prior, Study, load, open_fit
from boundedmind.inference import nuts
from boundedmind.syllogisms.bayesian import hierarchical, mcmc, pooled, posterior, tree
from boundedmind.syllogisms.phm import PARAMETERS

UNCUT = Prior(max_u=1)


def parameters_by_hand(thetas, v, u):
    return [*((1 - u) * (1 - v) * np.array(thetas)), (1 - u) * v, u / 2]


# Laplace's rule, (taken + 1) / (taken + passed + 2), on the answers of `three_people`.
EVERYONE = parameters_by_hand([6 / 10, 1 / 4, 1 / 2, 1 / 2], v=2 / 13, u=2 / 14)
ANN = parameters_by_hand([4 / 5, 1 / 4, 1 / 2, 1 / 2], v=2 / 8, u=1 / 8)
BOB_AND_CAT = parameters_by_hand([3 / 7, 1 / 2, 1 / 2, 1 / 2], v=1 / 7, u=2 / 8)


@pytest.fixture
def by_arm(three_people):
    return pooled.fit_pooled(three_people, by="arm", prior=UNCUT)


def test_an_interval_holds_the_central_95_percent():
    described = posterior.describe(pd.DataFrame({"x": np.arange(201.0)}))
    assert described.loc["x"].tolist() == pytest.approx([100, 5, 195])


def test_the_whole_and_each_group_have_their_exact_means(by_arm):
    assert by_arm.parameters.tolist() == pytest.approx(EVERYONE)
    assert by_arm.groups["x"].parameters.tolist() == pytest.approx(ANN)
    assert by_arm.groups["y"].parameters.tolist() == pytest.approx(BOB_AND_CAT)
    assert by_arm.summary()["mean"].tolist() == pytest.approx(EVERYONE)
    assert by_arm.draws.mean().tolist() == pytest.approx(EVERYONE, abs=0.01)
    twice_p_err = 2 * np.array(by_arm.to_dict()["intervals"]["p_err"])
    assert twice_p_err == pytest.approx(stats.beta(2, 12).interval(0.95), abs=0.02)


def test_a_group_keeps_its_own_answers(by_arm):
    group = by_arm.groups["y"]
    assert (group.n_participants, group.n_trials) == (2, 6)
    assert list(group.observed.index) == list(group.predicted.index) == ["AA1"]
    assert group.observed.loc["AA1"].tolist() == pytest.approx([2 / 6, 0, 1 / 6, 0, 3 / 6])
    assert group.predicted.loc["AA1", "A"] == pytest.approx(BOB_AND_CAT[0])
    with pytest.raises(InputError, match="each person"):
        group.people()


def test_a_quantifier_that_was_never_asked_is_noticed(by_arm):
    (notice,) = by_arm.notices
    assert [name for name in PARAMETERS if name in notice] == ["p_E", "p_O"]
    assert "p_I" in by_arm.groups["y"].notices[0]


def test_a_difference_is_the_second_group_minus_the_first(by_arm):
    differences = by_arm.differences().loc[("y", "x"), "mean"]
    assert differences.tolist() == pytest.approx(np.subtract(BOB_AND_CAT, ANN), abs=0.015)
    assert len(by_arm.to_dict()["differences"]) == 6
    assert "Differences" in repr(by_arm)
    assert "Differences" not in repr(by_arm.groups["x"])
    with pytest.raises(InputError, match="two groups"):
        by_arm.groups["x"].differences()


def test_each_person_is_fitted_alone_in_any_batch(three_people, monkeypatch):
    monkeypatch.setattr(pooled, "BATCH_SIZE", 2)
    people = pooled.fit_pooled(three_people, by="arm", prior=UNCUT).people()
    assert people.groupby("person").group.first().to_dict() == {"ann": "x", "bob": "y", "cat": "y"}
    ann = people[people.person == "ann"].set_index("parameter")
    assert ann["mean"].tolist() == pytest.approx(ANN, abs=0.015)
    assert ann.rate["p_A"] == 3 / 4
    twice_p_err = 2 * ann.loc["p_err", ["low", "high"]].to_numpy(float)
    assert twice_p_err == pytest.approx(stats.beta(1, 7).interval(0.95), abs=0.03)


def test_people_are_known_from_tallies_but_not_from_a_table(monkeypatch):
    monkeypatch.setattr(pooled, "PERSON_DRAWS", 4)
    assert len(pooled.fit_pooled(load("rg16"), draws=2).people()) == 139 * 6
    assert "people" not in pooled.fit_pooled(load("bbj95"), draws=2).arrays


def test_the_log_likelihood_of_a_syllogism_is_multinomial(by_arm):
    logs = by_arm.arrays["log_likelihood"]["counts"].isel(chain=0, draw=0)
    table = PHM().table(5)(by_arm.draws.iloc[0])
    for syllogism, counts in {"AA1": [5, 1, 1, 0, 3], "II3": [0, 0, 0, 0, 2]}.items():
        expected = stats.multinomial.logpmf(counts, sum(counts), table.loc[syllogism])
        assert logs.sel(syllogism=syllogism).item() == pytest.approx(expected)


def test_nine_answers_are_drawn_by_gibbs_and_diagnosed(three_people, monkeypatch):
    monkeypatch.setattr(pooled, "PERSON_DRAWS", 200)
    with pytest.warns(Notice, match="more draws"):
        fit = pooled.fit_pooled(three_people, answers=9, draws=30)
    assert fit.about["sampler"] == "gibbs"
    assert len(fit.draws) == 4 * 30
    assert fit.parameters.tolist() == pytest.approx(fit.draws.mean().tolist())
    assert any("more draws" in notice for notice in fit.notices)
    # Cat gave two min-answers and no error, so u is Beta(1, 3), cut at 0.6 and shared by six.
    u = stats.beta(1, 3).expect(lb=0, ub=0.6, conditional=True)
    people = fit.people().set_index(["person", "parameter"])
    assert people.loc[("cat", "p_err"), "mean"] == pytest.approx(u / 6, abs=0.006)


def test_the_divergences_of_every_group_count(three_people, monkeypatch):
    def one_divergence(counts, prior, seed, draws, progress):
        diverging = np.zeros((4, draws), bool)
        diverging[0, 0] = True
        q = xr.DataArray(np.random.default_rng(seed).random((4, draws, 6)))
        return nuts.Run(
            None, {"q": q}, xr.Dataset({"diverging": (("chain", "draw"), diverging)}), {}
        )

    monkeypatch.setattr(mcmc, "sample_branches", one_divergence)
    with pytest.warns(Notice):
        fit = pooled.fit_pooled(three_people, by="arm", sampler="nuts", draws=10)
    assert fit.about["diagnostics"]["divergences"] == 3
    assert fit.arrays["sample_stats"]["diverging"].sum() == 1


def test_the_check_has_the_deviance_of_a_g_test():
    """A firm prior fixes every branch at a half, and so each answer's chance."""
    firm = Prior(**dict.fromkeys(tree.BRANCHES, (1e9, 1e9)))
    chances = np.array([1 / 8, 1 / 4, 1 / 4, 1 / 4, 1 / 8])
    counts = pd.DataFrame([[62, 85, 100, 110, 43]], ["AA1"], ["A", "I", "E", "O", "NVC"])
    fit = pooled.fit_pooled(Study.from_counts("one row", counts), prior=firm)

    g_test = stats.power_divergence(counts.iloc[0], 400 * chances, lambda_="log-likelihood")
    check = fit.check().loc["deviance"]
    assert check.observed == pytest.approx(g_test.statistic, rel=1e-3)
    assert check.expected == pytest.approx(4, abs=0.3)
    assert check.p == pytest.approx(g_test.pvalue, abs=0.035)

    predictive = fit.predictive().loc["AA1"]
    assert predictive.observed.tolist() == pytest.approx(counts.iloc[0] / 400)
    assert predictive["mean"].tolist() == pytest.approx(chances, abs=0.003)
    assert predictive.high.tolist() == pytest.approx(
        stats.binom.ppf(0.975, 400, chances) / 400, abs=0.006
    )


def test_predicted_shares_sum_to_one_however_often_a_syllogism_was_asked(by_arm):
    assert by_arm.predictive()["mean"].groupby("syllogism").sum().tolist() == pytest.approx([1, 1])


def test_a_lone_group_with_a_lone_answer(three_people):
    study = Study.from_trials("lone", three_people.trials[:1])
    fit = pooled.fit_pooled(study, by="arm", draws=10)
    assert list(fit.groups["x"].observed.index) == ["AA1"]
    assert "differences" not in fit.to_dict()
    assert fit.predictive()["mean"].sum() == pytest.approx(1)


def test_a_saved_fit_opens_the_same_unless_it_is_newer(by_arm, tmp_path):
    by_arm.save(tmp_path / "fit.nc")
    assert open_fit(tmp_path / "fit.nc").to_dict() == by_arm.to_dict()
    newer = xr.Dataset(attrs={"boundedmind": json.dumps({"format_version": 99})})
    newer.to_netcdf(tmp_path / "newer.nc")
    with pytest.raises(InputError, match="newer"):
        open_fit(tmp_path / "newer.nc")


@pytest.fixture
def fit_with_draws(monkeypatch):
    """A fit of the beta population whose sampler gives these draws."""

    def fit(study, draws, **options):
        run = nuts.Run(None, draws, xr.Dataset(), {"r_hat": 1, "ess": 1000, "divergences": 0})
        monkeypatch.setattr(nuts, "sample", lambda *arguments: run)
        return hierarchical.fit_hierarchical(study, population="beta", **options)

    return fit


def test_an_effect_moves_the_groups_apart(three_people, fake_posterior, fit_with_draws):
    effect = np.zeros((4, 1, 6))
    effect[:, 0, 0] = 0.9
    halves = np.full((4, 6), 0.5)
    draws = fake_posterior(chains=4, centre=halves, spread=halves, effect=effect)
    fit = fit_with_draws(three_people, draws, by="arm")

    # Centred, the indicator of arm y is -2/3 for Ann and 1/3 for the other two.
    in_x, in_y = ndtr([-0.6, 0.3]) / 4
    assert fit.groups["x"].parameters["p_A"] == pytest.approx(in_x)
    assert fit.groups["y"].parameters["p_A"] == pytest.approx(in_y)
    assert fit.parameters["p_A"] == pytest.approx((in_x + 2 * in_y) / 3)
    assert fit.population("effect").loc[(0, "theta_A"), "mean"] == pytest.approx(0.9)
    assert len(fit.to_dict()["effects"]) == 6
    assert "Effects" not in repr(fit)
    assert list(fit.check().index) == ["means", "covariances"]
    with pytest.raises(InputError, match='no "correlation"'):
        fit.population("correlation")


def test_a_pooled_group_has_a_likelihood_of_its_own(by_arm):
    group = by_arm.groups["y"]
    logs = group.idata["log_likelihood"]["counts"].isel(chain=0, draw=0)
    chances = PHM().table(5)(group.draws.iloc[0]).loc["AA1"]
    assert logs.item() == pytest.approx(stats.multinomial.logpmf([2, 0, 1, 0, 3], 6, chances))


def test_a_simulated_study_that_ties_with_the_real_one_counts_towards_p():
    """The one answer given is the rarest, at 1/16, so nothing but itself fits as badly."""
    firm = Prior(**dict.fromkeys(tree.BRANCHES, (1e9, 1e9)) | {"theta_A": (1e9, 3e9)})
    counts = pd.DataFrame([[1, 0, 0, 0, 0]], ["AA1"], ["A", "I", "E", "O", "NVC"])
    fit = pooled.fit_pooled(Study.from_counts("one answer", counts), prior=firm, draws=250)
    assert fit.check().p["deviance"] == pytest.approx(1 / 16, abs=0.025)
