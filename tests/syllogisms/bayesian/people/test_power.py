"""Planning a study, against the textbook formula for two groups."""

import numpy as np
import pytest
from scipy import stats

from boundedmind import InputError, plan
from boundedmind.syllogisms.bayesian import tree
from boundedmind.syllogisms.bayesian.people import planning
from boundedmind.syllogisms.bayesian.people.populations import Betas

POPULATION = Betas.around(np.array([0.8, 0.5, 0.4, 0.3, 0.25, 0.2]), np.full(6, 0.5))


def test_a_shift_moves_one_mean_and_keeps_the_spreads():
    moved = planning.shifted(POPULATION, "p_I", 0.06)
    change = tree.to_parameters(moved.mean) - tree.to_parameters(POPULATION.mean)
    assert change == pytest.approx([0, 0.06, 0, 0, 0, 0])
    assert moved.a + moved.b == pytest.approx(np.full(6, 4))


def test_a_plan_agrees_with_the_textbook():
    """Errors are beta-binomial, and the rate of p_err is their number over twice the trials."""
    before = stats.betabinom(16, 0.8, 3.2).var() / 32**2
    after = stats.betabinom(16, 0.64, 3.36).var() / 32**2
    z = stats.norm.ppf(0.975) + stats.norm.ppf(0.8)
    people = z**2 * (before + after) / 0.02**2
    needed = plan("p_err", -0.02, [16], population=POPULATION)
    assert needed[16] == pytest.approx(people, rel=0.025)


def test_a_planned_study_has_its_power():
    people = plan("p_I", 0.15, [32])[32]
    assert planning.power("p_I", 0.15, people, 32) == pytest.approx(0.8, abs=0.04)
    assert planning.power("p_I", 0, people, 32) == pytest.approx(0.05, abs=0.02)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"difference": 0.35}, "smaller difference"),
        ({"difference": -0.35}, "smaller difference"),
        ({"difference": 0}, "other than 0"),
        ({"difference": 0.1, "target": 1}, "alpha < target"),
        ({"difference": 0.1, "target": 0.05}, "alpha < target"),
        ({"difference": 0.1, "alpha": 0}, "alpha < target"),
        ({"difference": 0.1, "trials": [24]}, "multiple of 16"),
        ({"difference": 0.1, "trials": [0]}, "multiple of 16"),
    ],
)
def test_an_impossible_plan_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        plan("p_I", population=POPULATION, **options)


def test_the_test_is_welchs_which_is_cautious_with_two_people_a_group():
    """Student's test would reject 5% of the time."""
    assert planning.power("p_I", 0, 2, population=POPULATION, studies=4000) < 0.04
