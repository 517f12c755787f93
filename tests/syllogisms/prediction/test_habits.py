from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from boundedmind.syllogisms.prediction import habits
from boundedmind.syllogisms.prediction.habits import Beliefs, Habits

FIRST = np.array([0])


@pytest.fixture
def one_habit():
    """Two answers. The strength favours the first in one syllogism, and nothing in another."""
    design = np.array([[[1.0], [0.0]], [[0.0], [0.0]]])
    common = np.array([[0.5, 0.0], [0.0, 0.0]])
    return Habits(("only",), common, design, covariance=np.array([[2.0]]), drift=0.0)


def test_predicting_and_learning_agree_with_integration_on_a_grid(one_habit):
    strength = np.linspace(-8, 8, 801)
    prior = stats.norm.pdf(strength, loc=0.3, scale=0.8)
    first_answer = expit(0.5 + strength)
    beliefs = Beliefs(one_habit, np.full((2, 1), 0.3), np.full((2, 1, 1), 0.8**2))
    asked = np.array([0, 0])
    predicted = np.average(first_answer, weights=prior)
    assert beliefs.predict(asked)[:, 0] == pytest.approx(predicted, abs=0.003)

    beliefs.learn(asked, np.array([0, 1]))
    for person, likelihood in enumerate([first_answer, 1 - first_answer]):
        mean = np.average(strength, weights=prior * likelihood)
        variance = np.average((strength - mean) ** 2, weights=prior * likelihood)
        assert beliefs.mean[person].item() == pytest.approx(mean, abs=0.01)
        assert beliefs.cov[person].item() == pytest.approx(variance, abs=0.01)


def test_drift_moves_a_belief_back_to_the_population(one_habit):
    beliefs = Beliefs(replace(one_habit, drift=0.25), np.array([[4.0]]), np.array([[[0.4]]]))
    telling_nothing = np.array([1])
    beliefs.learn(telling_nothing, FIRST)
    # The new strength is 3/4 of the old one, plus a fresh draw with 7/16 of the variance of 2.
    assert beliefs.mean.item() == pytest.approx(3)
    assert beliefs.cov.item() == pytest.approx(9 / 16 * 0.4 + 7 / 16 * 2)


def test_drift_leaves_a_stranger_as_the_population_is(one_habit):
    beliefs = replace(one_habit, drift=0.25).start(1)
    beliefs.learn(np.array([1]), FIRST)
    assert beliefs.mean.item() == 0
    assert beliefs.cov.item() == pytest.approx(2)


def test_by_default_half_of_a_belief_is_forgotten_in_69_trials(one_habit, people_who, rng):
    trained = habits.habits(people_who("AA1:A", answers=5), rng, personal=["atmosphere"])
    beliefs = replace(one_habit, drift=trained.drift).start(1)
    beliefs.mean += 1
    for _ in range(69):
        beliefs.learn(np.array([1]), FIRST)
    assert beliefs.mean.item() == pytest.approx(0.5, abs=0.001)


def test_only_the_named_families_are_personal(people_who, rng):
    fitted = habits.habits(people_who("AA1:A", answers=5), rng, personal=["PHM", "logic"])
    assert set(fitted.names) == {
        "logic: valid",
        "PHM: min",
        "PHM: entailment",
        "PHM: max-quantifier",
    }


@pytest.mark.parametrize(("most", "expected"), [(3, [0, 1, 2]), (2, None)])
def test_a_large_study_is_sampled_without_repeats(people_who, monkeypatch, most, expected):
    seen = []

    def fit_population(counts, design, shrinkage, rounds):
        seen.append(counts[:, 0].argmax(axis=-1).tolist())
        return Habits((), None, None, None, 0)

    monkeypatch.setattr(habits, "MAX_PEOPLE", most)
    monkeypatch.setattr(habits, "fit_population", fit_population)
    people = people_who("AA1:A", "AA1:I", "AA1:E", answers=5)
    for seed in range(10):
        habits.habits(people, np.random.default_rng(seed))
    assert all(len(set(sample)) == len(sample) == most for sample in seen)
    if expected:
        assert all(sample == expected for sample in seen)
