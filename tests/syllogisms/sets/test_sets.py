from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.syllogisms.prediction import interface
from boundedmind.syllogisms.sets import phm, ticks
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.prediction import likelihood, shapes
from boundedmind.syllogisms.sets.prediction.habits import habits as set_habits
from boundedmind.syllogisms.sets.prediction.predictors import ENTRANTS
from boundedmind.syllogisms.sets.prediction.protocols import coverage
from boundedmind.syllogisms.sets.simulation import simulate
from boundedmind.syllogisms.task import SYLLOGISMS

TRUTH = pd.Series([0.7, 0.5, 0.4, 0.3, 0.35, 0.25, 0.08, 0.05, 0.5, 0.3], phm.PARAMETERS[9])


@pytest.fixture(scope="module")
def study():
    """Half of the people tick both directions, and the others never do."""
    people = pd.DataFrame([TRUTH] * 12).assign(p_both=[0.02, 0.98] * 6)
    return simulate(people, np.random.default_rng(0))


@pytest.mark.parametrize("n_answers", [5, 9])
def test_the_chances_of_all_sets_sum_to_one(n_answers):
    chances = np.random.default_rng(0).random((64, len(phm.PARAMETERS[n_answers])))
    assert phm.set_probabilities(np.arange(64), chances, n_answers).sum(axis=1) == pytest.approx(1)


def test_a_set_worked_out_by_hand():
    # Some is the min-quantifier, under All. Its entailment is Some … not.
    expected = 0.7 * 0.35 * 0.92**2 * 0.95 * 0.5 * (0.5 * 0.7)
    syllogism = bm.Syllogism("AI2")
    # In figure 2, attachment puts c first.
    ticked = {"Iac", "Ica", "Oca"}
    assert phm.set_probability(syllogism, ticked, TRUTH.to_dict()) == pytest.approx(expected)
    [all_chances] = phm.set_probabilities([SYLLOGISMS.index("AI2")], TRUTH.to_numpy(), 9)
    assert all_chances[ticks.all_sets().index(ticks.label(ticked))] == pytest.approx(expected)


def test_with_one_chance_of_entailment_the_rates_are_those_of_the_1999_model():
    p = {"p_A": 0.7, "p_I": 0.5, "p_E": 0.4, "p_O": 0.3, "p_ent": 0.2, "p_err": 0.05}
    for_sets = p | {"p_also": 0.2, "p_instead": 0.2, "p_mixed": 0}
    chances = np.array([for_sets[name] for name in phm.PARAMETERS[5]])
    rates = ticks.endorsement_rates(phm.set_probabilities(np.arange(64), chances, 5))
    table = bm.PHM().table(5)
    theirs = table.probabilities(np.array([p[name] for name in table.parameters]))
    assert rates[:, :4] == pytest.approx(theirs[:, :4])


def test_parameters_are_recovered():
    fitted = SetFit(simulate(pd.DataFrame([TRUTH] * 80), np.random.default_rng(0)))
    assert fitted.parameters.to_numpy() == pytest.approx(TRUTH.to_numpy(), abs=0.04)
    summary = fitted.summary()
    assert TRUTH.between(summary.low, summary.high).mean() >= 0.8


def test_the_log_likelihood_is_that_of_each_set_in_turn(rng):
    fitted = SetFit(simulate(pd.DataFrame([TRUTH] * 3), rng))
    chances = [
        phm.set_probability(
            bm.Syllogism(trial.syllogism), set(trial.ticked.split()), fitted.parameters
        )
        for trial in fitted.study.trials.itertuples()
    ]
    result = fitted.to_dict()
    assert result["log_likelihood"] == pytest.approx(np.log(chances).sum())
    assert result["aic"] == pytest.approx(2 * len(TRUTH) - 2 * np.log(chances).sum())


def test_overlaps_are_those_of_pythons_sets():
    sets = [set(label.split()) for label in ticks.all_sets(5)]
    expected = [[len(a & b) / len(a | b) for a in sets] for b in sets]
    assert ticks.overlaps(5) == pytest.approx(np.array(expected))


def test_the_best_guess_can_be_a_set_that_nobody_ticks():
    # Each of these overlaps 2/3 with all three answers, and (1 + 1/3 + 1/3) / 3 with the others.
    chances = pd.Series(1 / 3, ["I E", "I O", "E O"]).reindex(ticks.all_sets(5), fill_value=0)
    assert ticks.all_sets(5)[ticks.best_guess(chances.to_numpy())] == "I E O"


def test_moments_are_those_of_the_sets():
    statistics = shapes.statistics(9).to_numpy()
    weights = np.random.default_rng(0).normal(size=(1, statistics.shape[1]))
    odds = np.exp(statistics @ weights[0])
    found = likelihood.moments(weights, 9)
    assert found.mean[0] == pytest.approx(np.average(statistics, 0, odds), abs=1e-4)
    expected = np.cov(statistics.T, aweights=odds, bias=True)
    assert found.covariance[0] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("name", ["habits", "phm"])
def test_a_trial_is_never_predicted_from_its_own_answer(study, name):
    people = study.with_answers(5).sequences()
    fitted = ENTRANTS[name](people[1:], np.random.default_rng(0))
    one = people[:1]
    answers = one.answers.copy()
    answers[0, 30] = (answers[0, 30] + 7) % 31
    changed = replace(one, answers=answers)

    differs = abs(coverage(fitted, one) - coverage(fitted, changed)).max(axis=1) > 1e-7
    assert not differs[30] and differs[:30].any() and differs[31:].any()
    differs = abs(interface.run(fitted, one) - interface.run(fitted, changed)).max(axis=1) > 1e-7
    assert not differs[:31].any() and differs[31:].any()


def test_personal_models_learn_who_ticks_both_ways(study):
    trials = study.trials
    # One syllogism is never asked, another is asked twice, and one person stops early.
    uneven = pd.concat([trials[trials.syllogism != "AA1"], trials[trials.syllogism == "IO2"]])
    uneven = bm.SelectAll.from_trials("uneven", uneven.drop(index=range(20, 64), errors="ignore"))
    models = ["habits", "phm", "phm_pooled"]
    result = bm.compare(uneven, models, protocol="coverage", test=["0", "1", "2", "3"])
    scores = result.scores(against="phm_pooled")
    assert (scores.log_loss_gain[["habits", "phm"]] > 0.1).all()
    assert scores.jaccard_gain["phm"] > 0


def test_joining_beliefs_counts_the_population_once(rng):
    people = simulate(pd.DataFrame([TRUTH] * 3), rng).with_answers(5).sequences()
    model = set_habits(people, rng, personal=["size"])
    informed = model.start(1)
    informed.learn(np.array([0]), np.array([3]))
    joined = informed.joined(model.start(1))
    assert abs(informed.mean).max() > 0.01
    assert joined.mean == pytest.approx(informed.mean, abs=1e-5)
    assert joined.cov == pytest.approx(informed.cov, abs=1e-5)
