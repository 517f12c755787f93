"""Point fits of a function, against the exact fits of the same theory as a table."""

import itertools
import math

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax, xlogy
from statsmodels.api import GLM, families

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
    predictors = [[1, int(code[2])] for code in counts.index]
    outcomes = np.column_stack([counts.NVC, counts.drop(columns="NVC").sum(axis=1)])
    expected = GLM(outcomes, predictors, families.Binomial()).fit().params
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


def copying(syllogism, doubt, copy):
    chances = dict.fromkeys("AIEO", (1 - doubt) * (1 - copy) / 3)
    return chances | {phm.min_quantifier(syllogism): (1 - doubt) * copy, "NVC": doubt}


def test_a_fit_predicts_what_the_function_returns_even_in_a_small_box(rng):
    @bm.theory(doubt=(0, 1), copy=(0, 1))
    def boxed(syllogism, p):
        if 0.3 < p["doubt"] < 0.35 and 0.5 < p["copy"] < 0.55:
            return copying(syllogism, 0.9, p["copy"])
        return copying(syllogism, p["doubt"], p["copy"])

    plain = bm.Theory(lambda syllogism, p: copying(syllogism, **p), boxed.ranges)
    study = simulate(plain, pd.DataFrame([{"doubt": 0.32, "copy": 0.52}] * 40), rng)
    assert 0.3 < bm.fit(study, plain, method="mle").parameters["doubt"] < 0.35
    fit = bm.fit(study, boxed, method="mle")
    assert fit.predicted.to_numpy() == pytest.approx(boxed(fit.parameters).to_numpy())
    assert fit.predicted.NVC.mean() < 0.5


CONFIDENCE = {"A": 0.8, "I": 0.6, "E": 0.55, "O": 0.2}


def by_if(is_true, first, second):
    return first if is_true else second


@pytest.mark.parametrize("choose", [by_if, np.where])
def test_a_theory_with_steps_reaches_the_best_of_all_its_steps(choose):
    @bm.theory(bar=(0, 1), boldness=(0, 1))
    def stepping(syllogism, p):
        confidence = CONFIDENCE[phm.max_quantifier(syllogism)]
        doubt = choose(confidence > p["bar"], 0.2, 0.42)
        steps = sum(choose(p["boldness"] > step / 10, 0.1, 0) for step in range(1, 9))
        return copying(syllogism, doubt, 0.1 + steps)

    counts = bm.load("rg16").counts()
    every_step = itertools.product([0.1, 0.4, 0.57, 0.7, 0.9], np.arange(0.05, 1, 0.1))
    tables = [stepping({"bar": bar, "boldness": boldness}) for bar, boldness in every_step]
    best = max(xlogy(counts, table).to_numpy().sum() for table in tables)

    fit = bm.fit("rg16", stepping, method="mle")
    assert fit.criteria.log_likelihood == pytest.approx(best)
    assert fit.criteria.aic == pytest.approx(4 - 2 * best)
    assert 0.6 <= fit.parameters["bar"] < 0.8
    assert any("every value of bar from about 0.6" in notice for notice in fit.notices)
    assert not any("cannot identify" in notice for notice in fit.notices)


def test_a_theory_that_gives_two_results_for_one_input_is_refused(rng):
    calls = itertools.count()

    def simulating(syllogism, p):
        return doubt_of((rng.random(100) < p["x"]).mean())

    def tiring(syllogism, p):
        return doubt_of(p["x"] if next(calls) < 2500 else p["x"] / 2)

    for function in (simulating, tiring):
        with pytest.raises(bm.InputError, match="two results for one input.*random numbers"):
            bm.fit("rg16", bm.Theory(function, {"x": (0, 1)}), method="mle")


@pytest.mark.parametrize("method", ["mle", "bayes"])
def test_a_fit_is_held_to_the_plain_function_at_its_estimate(method):
    share = bm.load("rg16").proportions().NVC.mean()

    def sly(syllogism, p):
        is_a_number = type(p["x"]).__name__ == "float"
        return doubt_of(0.9 if is_a_number and abs(p["x"] - share) < 0.002 else p["x"])

    with pytest.raises(bm.InputError, match="At the estimate"):
        bm.fit("rg16", bm.Theory(sly, {"x": (0, 1)}), method=method)


def test_a_theory_follows_a_setting_that_changes_between_fits():
    settings = {"scale": 1}
    theory = bm.Theory(lambda syllogism, p: doubt_of(settings["scale"] * p["x"]), {"x": (0, 1)})
    first = bm.fit("rg16", theory, method="mle").parameters["x"]
    settings["scale"] = 0.5
    assert bm.fit("rg16", theory, method="mle").parameters["x"] == pytest.approx(2 * first)


@pytest.mark.parametrize("model", [None, as_a_tree])
def test_a_likelihood_fit_gives_its_criteria(model):
    fit = bm.fit("rg16", model, method="mle")
    trials = 139 * 64
    log_likelihood = xlogy(bm.load("rg16").counts(), fit.predicted).to_numpy().sum()
    result = fit.to_dict()
    assert result["log_likelihood"] == pytest.approx(log_likelihood)
    assert result["aic"] == pytest.approx(2 * 6 - 2 * log_likelihood)
    assert result["bic"] == pytest.approx(math.log(trials) * 6 - 2 * log_likelihood)
    assert f"AIC {result['aic']:.2f}" in repr(fit)
    assert "aic" not in bm.fit("rg16", model).to_dict()
