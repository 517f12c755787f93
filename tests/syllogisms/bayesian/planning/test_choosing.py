from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit

import boundedmind as bm
from boundedmind.syllogisms.bayesian.planning import pilots
from boundedmind.syllogisms.bayesian.planning.choosing import Chooser
from boundedmind.syllogisms.bayesian.planning.population import Population
from boundedmind.syllogisms.bayesian.planning.rehearsal import Rehearsal
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import SYLLOGISMS

HARDNESS = dict(zip(SYLLOGISMS, np.linspace(-6, 6, 64)))


@bm.theory(skill=(-np.inf, np.inf))
def rasch(syllogism, p):
    solved = expit(p["skill"] - HARDNESS[syllogism])
    return {"A": solved, "NVC": 1 - solved}


@bm.theory(skill=(-np.inf, np.inf), nerve=(-np.inf, np.inf))
def two_skills(syllogism, p):
    weight = syllogism.figure / 4
    solved = expit(weight * p["skill"] + (1 - weight) * p["nerve"] - HARDNESS[syllogism] / 2)
    return {"A": solved, "NVC": 1 - solved}


def pupils(theory):
    size = len(theory.parameters)
    return Population(theory.model(), np.zeros(size), 0.1 * np.eye(size))


def test_a_rasch_model_asks_the_items_nearest_to_peoples_skill():
    nearest = sorted(SYLLOGISMS, key=lambda syllogism: abs(HARDNESS[syllogism]))[:6]
    assert set(Chooser(pupils(rasch), ["skill"]).best(6)) == set(nearest)


def test_exchanges_find_the_best_of_all_pairs():
    chooser = Chooser(pupils(two_skills), two_skills.parameters)
    least = min(map(chooser.loss, combinations(SYLLOGISMS, 2)))
    assert chooser.loss(chooser.best(2)) == pytest.approx(least)


def test_no_single_exchange_improves_the_set():
    chooser = Chooser(pupils(two_skills), ["nerve"])
    chosen = set(chooser.best(7))
    rivals = [chosen - {old} | {new} for old in chosen for new in set(SYLLOGISMS) - chosen]
    assert min(chooser.loss(list(rival)) for rival in rivals) > chooser.loss(list(chosen)) - 1e-6


def test_equally_good_syllogisms_are_spread_over_moods_and_figures():
    chosen = Chooser(pilots.rg16().population, ["p_I"]).best(8)
    assert len({code[:2] for code in chosen}) == 5
    assert sorted(code[2] for code in chosen) == list("11223344")


@pytest.mark.parametrize(
    ("theory", "parameters", "beaten"),
    [(None, ["p_I", "p_O"], 1), (None, PARAMETERS, 0.85), (two_skills, ["skill"], 1)],
)
def test_the_chosen_sixteen_beat_random_ones_on_simulated_people(theory, parameters, beaten, rng):
    population = pupils(theory) if theory else pilots.rg16().population
    chooser = Chooser(population, parameters)
    chosen = chooser.best(16)
    rehearsal = Rehearsal.of(population, 800, rng)

    def error(syllogisms):
        return rehearsal.errors(syllogisms)[list(parameters)].mean()

    random = np.array([error(rng.choice(SYLLOGISMS, 16, replace=False)) for _ in range(20)])
    assert len(set(chosen)) == 16
    assert np.mean(error(chosen) < random) >= beaten
    assert error(chosen) == pytest.approx(chooser.loss(chosen), abs=0.08)


def test_a_rehearsal_gives_laplaces_rule_of_succession(rng):
    @bm.theory(doubt=(0, 1))
    def doubting(syllogism, p):
        return {"A": 1 - p["doubt"], "NVC": p["doubt"]}

    uniform = Population(doubting.model(), np.zeros(1), np.eye(1))
    rehearsal = Rehearsal.of(uniform, 50, rng)
    doubts = rehearsal.given[:, :10, -1].sum(axis=1)
    assert rehearsal.estimates(SYLLOGISMS[:10])[:, 0] == pytest.approx((doubts + 1) / 12, abs=1e-3)
