"""Point fits of a function, against the exact fits of the same theory as a table."""

import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import boundedmind as bm
from boundedmind.syllogisms import phm
from boundedmind.syllogisms.fitting.simulation import simulate

ANY = (-math.inf, math.inf)


@bm.theory(**dict.fromkeys(["A", "I", "E", "O", "v", "u"], (0, 1)))
def as_a_tree(syllogism, branch):
    p = {f"p_{q}": (1 - branch["u"]) * (1 - branch["v"]) * branch[q] for q in "AIEO"}
    p |= {"p_ent": (1 - branch["u"]) * branch["v"], "p_err": branch["u"] / 2}
    chances = [phm.quantifier_probability(syllogism, q, p) for q in "AIEO"]
    return [*chances, 1 - sum(chances)]


@pytest.mark.parametrize("method", ["rmse", "hattori", "mle", "rmse_without_nvc"])
def test_the_general_search_finds_what_the_affine_fits_do(method):
    general = bm.fit("rg16", as_a_tree, method=method)
    exact = bm.fit("rg16", method=method)
    assert general.predicted.to_numpy() == pytest.approx(exact.predicted.to_numpy(), abs=1e-5)
    assert (general.model, general.notices) == ("as_a_tree", ())


def test_an_estimate_at_the_end_of_its_range_is_said_to_be():
    assert bm.fit("js78-2b", as_a_tree).on_bound == ("O",)


def test_a_softmax_has_the_estimates_of_logistic_regression():
    @bm.theory(doubt=ANY, figure=ANY)
    def logistic(syllogism, p):
        concluding, doubting = softmax([0, p["doubt"] + p["figure"] * syllogism.figure])
        return [concluding / 4] * 4 + [doubting]

    counts = bm.load("rg16").counts()
    figures = [[int(code[2])] for code in counts.index]
    weights = [*counts.NVC, *counts.drop(columns="NVC").sum(axis=1)]
    regression = LogisticRegression(C=1e12, tol=1e-10)
    regression.fit(figures * 2, [1] * 64 + [0] * 64, sample_weight=weights)
    expected = [regression.intercept_.item(), regression.coef_.item()]
    assert bm.fit("rg16", logistic, method="mle").parameters.tolist() == pytest.approx(
        expected, abs=1e-4
    )


def doubt_of(chance):
    return dict.fromkeys("AIEO", (1 - chance) / 4) | {"NVC": chance}


def test_parameters_that_only_act_together_get_no_estimate():
    def product(syllogism, p):
        return doubt_of(p["a"] * p["b"] if syllogism.figure == 1 else p["c"])

    fit = bm.fit("rg16", bm.Theory(product, dict.fromkeys("abc", (0, 1))), method="mle")
    shares = fit.observed.NVC
    assert fit.parameters.isna().tolist() == [True, True, False]
    assert "cannot identify a and b" in fit.notices[0]
    assert fit.predicted.NVC["AA1"] == pytest.approx(shares.filter(like="1").mean(), abs=1e-6)


def test_two_estimates_that_fit_equally_well_are_noticed():
    squared = bm.Theory(lambda syllogism, p: doubt_of(p["x"] ** 2), {"x": (-1, 1)})
    assert "Quite other values of x" in bm.fit("rg16", squared, method="mle").notices[0]


def test_a_function_that_cannot_be_recorded_has_point_fits_and_no_posterior():
    def deciding(syllogism, p):
        return doubt_of(p["x"] if p["x"] < 0.5 else 0.5)

    theory = bm.Theory(deciding, {"x": (0, 1)})
    fit = bm.fit("rg16", theory, method="mle")
    assert fit.parameters["x"] == pytest.approx(fit.observed.NVC.mean(), abs=1e-5)
    with pytest.raises(bm.InputError, match="decides something"):
        bm.fit("rg16", theory, method="bayes")


@pytest.mark.parametrize("method", ["mle", "bayes", "hierarchical"])
def test_a_theory_that_rules_out_a_given_answer_is_told_to_allow_guessing(method):
    strict = bm.Theory(lambda syllogism, p: {"A": p["x"], "NVC": 1 - p["x"]}, {"x": (0, 1)})
    trials = pd.DataFrame({"id": ["a", "b"], "task": "AA1", "response": ["Aac", "Iac"]})
    with pytest.raises(bm.InputError, match="such as I to AA1.*guessing"), pytest.warns(bm.Notice):
        bm.fit(trials, strict, method=method)


def test_a_theory_predicts_held_out_people_and_learns_who_they_are(rng):
    theory = bm.Theory(lambda syllogism, p: doubt_of(p["x"]), {"x": (0, 1)}, "mine")
    doubts = np.linspace(0.1, 0.9, 30)
    study = simulate(theory, pd.DataFrame({"x": doubts}), rng)
    comparison = bm.compare(study, [theory])

    def entropy(chance):
        return -chance * np.log(chance) - (1 - chance) * np.log((1 - chance) / 4)

    assert comparison.scores(adapt=False).log_loss["mine"] == pytest.approx(entropy(0.5), abs=0.03)
    assert comparison.scores().log_loss["mine"] == pytest.approx(
        entropy(doubts).mean() + 0.02, abs=0.04
    )
