from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr
from statsmodels.stats.power import TTestIndPower, TTestPower

import boundedmind as bm
from boundedmind.syllogisms.bayesian.planning import information, pilots, power
from boundedmind.syllogisms.bayesian.planning.population import Population
from boundedmind.syllogisms.bayesian.planning.power import Contrast

SPREAD = 0.1
ENDLESS = 10**6


@bm.theory(doubt=(0, 1))
def doubting(syllogism, p):
    return {"A": 1 - p["doubt"], "NVC": p["doubt"]}


@pytest.fixture
def coins():
    """People whose chances are so near a half that they are all but normal."""
    return Population(doubting.model(), np.zeros(1), np.array([[SPREAD**2]]))


def test_a_coins_information_is_the_probit_weight():
    scores = np.array([[-1.0], [0.0], [2.0]])
    chance = ndtr(scores.ravel())
    density = np.exp(-(scores.ravel() ** 2) / 2) / np.sqrt(2 * np.pi)
    found = information.of_syllogisms(doubting.model(), scores)
    assert found[:, 0, 0, 0] == pytest.approx(density**2 / (chance * (1 - chance)), rel=1e-6)


def test_information_about_the_mean_needs_no_inverse_of_a_persons_own():
    covariance = np.array([[2.0, 1.0], [1.0, 3.0]])
    only_the_first = np.array([[[4.0, 0], [0, 0]]])
    found = information.about_the_mean(only_the_first, covariance)
    assert found == pytest.approx(np.array([[1 / (2 + 1 / 4), 0], [0, 0]]))


@pytest.mark.parametrize("trials", [7, 100, ENDLESS])
def test_two_groups_of_coins_need_what_a_t_test_does(coins, trials):
    deviation = np.sqrt(coins.deviation("doubt") ** 2 + 0.25 / trials)
    expected = TTestIndPower().solve_power(0.02 / deviation, alpha=0.05, power=0.9)
    needed = Contrast(coins, "doubt", -0.02).people_needed(0.9, trials)
    assert needed == pytest.approx(expected, rel=0.02)


@pytest.mark.parametrize(("trials", "share"), [(500, 0), (500, 1), (ENDLESS, 0.5)])
def test_paired_coins_have_the_power_of_a_paired_t_test(coins, trials, share):
    deviation = np.sqrt((share * coins.deviation("doubt")) ** 2 + 2 * 0.25 / trials)
    expected = TTestPower().power(0.015 / deviation, nobs=15, alpha=0.05)
    contrast = Contrast(coins.changing_by(share), "doubt", 0.015, paired=True)
    assert contrast.power(15, trials) == pytest.approx(expected, abs=0.01)


def test_a_narrow_prior_costs_power(coins, monkeypatch):
    usual = Contrast(coins, "doubt", 0.05).power(20, 64)
    monkeypatch.setattr(power, "UNIFORM", replace(power.UNIFORM, effect=0.02))
    assert Contrast(coins, "doubt", 0.05).power(20, 64) < usual - 0.1


def test_the_people_needed_are_the_fewest_who_will_do():
    contrast = Contrast(pilots.rg16().population, "p_E", 0.1)
    needed = contrast.people_needed(0.8, 20)
    assert contrast.power(needed - 1, 20) < 0.8 <= contrast.power(needed, 20)


@pytest.mark.parametrize(("parameter", "difference"), [("p_I", -0.2), ("p_err", 0.03)])
def test_a_shift_moves_the_mean_of_random_people_by_the_difference(parameter, difference, rng):
    population = pilots.rg16().population
    scores = rng.multivariate_normal(population.location, population.covariance, 200_000)
    shift = population.shift_for(parameter, difference)
    change = population.model.link(scores + shift) - population.model.link(scores)
    assert np.count_nonzero(shift) == 1
    assert change[:, population.position(parameter)].mean() == pytest.approx(difference, abs=1e-3)


def test_the_usual_difference_is_a_fall_where_a_rise_has_no_room():
    nearly_sure = Population(doubting.model(), np.array([4.0]), np.array([[2.0]]))
    assert nearly_sure.usual_difference("doubt") == -nearly_sure.deviation("doubt") / 2


@pytest.mark.parametrize(("a", "b"), [(0.5, 0.7), (2, 30), (40, 20)])
def test_normal_scores_keep_a_betas_mean_and_variance(a, b, rng):
    location, variance = pilots.probit_normal(a / (a + b), (a + b) ** -0.5)
    chances = ndtr(rng.normal(location, np.sqrt(variance), 400_000))
    betas = rng.beta(a, b, 400_000)
    assert chances.mean() == pytest.approx(betas.mean(), rel=0.01)
    assert chances.var() == pytest.approx(betas.var(), rel=0.02)
