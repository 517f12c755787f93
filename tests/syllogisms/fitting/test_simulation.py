"""Simulated people whose answers can be foreseen."""

import pandas as pd
import pytest

from boundedmind import Table
from boundedmind.syllogisms.fitting.simulation import simulate
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS


def copying(syllogism, answer, p):
    return p["copy"] if answer == syllogism[0] else 0


def test_each_person_answers_every_syllogism_in_an_order_of_their_own(rng):
    table = Table.from_function(copying, ["copy"], ANSWERS[5])
    people = pd.DataFrame({"copy": [1, 0]}, index=[7, 3])
    trials = simulate(table, people, rng).trials
    always = trials[trials.person == "7"]
    never = trials[trials.person == "3"]
    assert sorted(always.syllogism) == sorted(never.syllogism) == sorted(SYLLOGISMS)
    assert list(always.syllogism) != list(never.syllogism)
    assert list(always.answer) == [syllogism[0] for syllogism in always.syllogism]
    assert set(never.answer) == {"NVC"}


def test_without_nvc_the_conclusions_share_all_the_probability(rng):
    table = Table.from_function(lambda s, a, p: p[a], ANSWERS[4], ANSWERS[4])
    people = pd.DataFrame([{"A": 0.3, "I": 0.1, "E": 0, "O": 0.1}] * 20)
    shares = simulate(table, people, rng).proportions().mean()
    assert list(shares) == pytest.approx([0.6, 0.2, 0, 0.2, 0], abs=0.04)


def test_a_table_in_another_order_is_simulated_by_its_labels(rng):
    table = Table.from_function(copying, ["copy"], ANSWERS[5], SYLLOGISMS[::-1])
    trials = simulate(table, pd.DataFrame({"copy": [1.0]}), rng).trials
    assert list(trials.answer) == [syllogism[0] for syllogism in trials.syllogism]
