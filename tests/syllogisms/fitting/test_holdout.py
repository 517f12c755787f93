"""Folds, held-out scores and their intervals, against hand calculation and statsmodels."""

import numpy as np
import pytest
from statsmodels.stats.weightstats import DescrStatsW

from boundedmind import InputError, Table
from boundedmind.syllogisms.fitting import holdout
from boundedmind.syllogisms.task import SYLLOGISMS

COIN = Table.from_function(lambda s, a, p: p["x"], ["x"], ["A", "NVC"], SYLLOGISMS[:2])


def test_folds_are_even_and_shuffled(rng):
    fold = holdout.folds(23, rng)
    assert list(np.bincount(fold)) == [3, 3, 3, 2, 2, 2, 2, 2, 2, 2]
    assert not np.array_equal(fold, holdout.folds(23, rng))
    assert list(np.bincount(holdout.folds(7, rng, k=3))) == [3, 2, 2]


def test_two_people_are_two_folds_and_one_is_too_few(rng):
    assert sorted(holdout.folds(2, rng)) == [0, 1]
    with pytest.raises(InputError, match="at least two"):
        holdout.folds(1, rng)


def test_each_person_is_scored_by_the_share_in_the_other_folds():
    counts = np.array([[[2, 1], [1, 0]], [[1, 2], [0, 2]], [[0, 0], [4, 0]]])
    # The first and last person see 1 head in 5, and the second sees 7 in 8.
    expected = [
        -(3 * np.log(1 / 5) + np.log(4 / 5)) / 4,
        -(np.log(7 / 8) + 4 * np.log(1 / 8)) / 5,
        -np.log(1 / 5),
    ]
    assert holdout.held_out_log_loss(COIN, counts, np.array([0, 1, 0])) == pytest.approx(expected)


def test_with_three_folds_each_is_predicted_from_the_other_two():
    counts = np.array([[[3, 1], [0, 0]], [[1, 3], [0, 0]], [[2, 2], [0, 0]]])
    loss = holdout.held_out_log_loss(COIN, counts, np.array([0, 1, 2]))
    # The others gave 3, 5 and 4 heads in 8. The first two people mirror each other.
    mirrored = -(3 * np.log(3 / 8) + np.log(5 / 8)) / 4
    assert loss == pytest.approx([mirrored, mirrored, np.log(2)])


def test_an_answer_that_nobody_gives_costs_nothing():
    counts = np.array([[[2, 0], [1, 0]]] * 2)
    loss = holdout.held_out_log_loss(COIN, counts, np.array([0, 1]))
    assert loss == pytest.approx([0, 0], abs=1e-9)


def test_the_interval_by_hand():
    # The standard error is 2 / √3, and printed tables give t = 4.303 for 2 degrees of freedom.
    margin = 4.303 * 2 / np.sqrt(3)
    expected = {"mean": 5, "low": 5 - margin, "high": 5 + margin}
    assert holdout.mean_interval(np.array([3, 5, 7])) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("n_people", [2, 10, 139])
def test_the_interval_agrees_with_statsmodels(n_people, rng):
    values = rng.exponential(size=n_people)
    low, high = DescrStatsW(values).tconfint_mean(alpha=0.05)
    expected = {"mean": sum(values) / n_people, "low": low, "high": high}
    assert holdout.mean_interval(values) == pytest.approx(expected)


def test_equal_values_have_an_interval_of_no_width():
    assert holdout.mean_interval(np.zeros(4)) == {"mean": 0, "low": 0, "high": 0}
