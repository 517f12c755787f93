"""Each estimator on a coin, whose best chance is a mean, a median or a share."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from boundedmind import Table
from boundedmind.syllogisms.fitting import estimators, solvers
from boundedmind.syllogisms.task import SYLLOGISMS

COIN = Table.from_function(lambda s, a, p: 0.1 + p["x"], ["x"], ["A", "NVC"], SYLLOGISMS[:4])


def tosses(*shares):
    return np.array([[share, 1 - share] for share in shares])


def test_both_measures_by_hand():
    observed = np.array([[0.6, 0.4], [0.2, 1.2], [0.5, 0.5], [np.nan, np.nan]])
    predicted = np.full((4, 2), 0.5)
    squares = [0.01, 0.01, 0.09, 0.49, 0, 0]
    assert estimators.rmse(predicted, observed) == pytest.approx(np.sqrt(sum(squares) / 6))
    by_row = [0.1, np.sqrt(0.29), 0]
    assert estimators.hattori_rmse(predicted, observed) == pytest.approx(sum(by_row) / 3)


@pytest.mark.parametrize(
    "estimator, chance",
    [
        (estimators.least_squares, 0.5),
        (estimators.cell_means, 0.5),
        (estimators.least_hattori, 0.4),
    ],
)
def test_least_squares_is_the_mean_and_hattoris_measure_the_median(estimator, chance):
    observed = tosses(0.2, 0.9, np.nan, 0.4)
    if estimator is estimators.cell_means:
        observed[:, 1] = np.nan
    assert estimator(COIN, observed) == pytest.approx([chance - 0.1], abs=1e-6)


@pytest.mark.parametrize("heads, tails", [(3, 7), (1, 999), (0, 5), (5, 0)])
def test_the_most_likely_chance_is_the_share_of_heads(heads, tails):
    counts = np.array([[heads, 0], [0, tails], [0, 0], [np.nan, np.nan]])
    chance = heads / (heads + tails)
    assert estimators.maximum_likelihood(COIN, counts) == pytest.approx([chance - 0.1], abs=1e-7)


def test_each_table_of_a_stack_is_fitted_and_kept_within_bounds():
    means = np.array([[0.3, 1.2, 0.6], [-0.001, 0.5, 1.0]])
    stack = np.array([[tosses(*[mean] * 4) for mean in row] for row in means])
    best = estimators.least_squares(COIN, stack)
    assert best.shape == (2, 3, 1)
    assert best[..., 0] == pytest.approx(means.clip(0, 1) - 0.1)


def test_parameters_that_only_appear_as_a_sum_are_not_identified():
    def cell(syllogism, answer, p):
        return p["x"] + p["y"] if answer == "A" else p["z"]

    table = Table.from_function(cell, ["x", "y", "z"], ["A", "I"], SYLLOGISMS[:1])
    observed = np.array([[0.6, 0.2]])
    assert list(estimators.identified(table, observed)) == [False, False, True]
    fitted = table.probabilities(estimators.least_squares(table, observed))
    assert fitted == pytest.approx(observed)


@pytest.mark.parametrize("estimator", [estimators.least_hattori, estimators.maximum_likelihood])
@pytest.mark.parametrize("x", [0.25, -0.1], ids=["inside", "on a bound"])
def test_the_gradient_given_to_the_solver_is_the_slope_of_the_loss(estimator, x, monkeypatch):
    monkeypatch.setattr(solvers, "minimise", lambda loss, limits: loss)
    loss = estimator(COIN, tosses(0.2, 0.9, 0.6, 0.4))
    _, gradient = loss(np.array([x]))
    assert gradient == pytest.approx(approx_fprime([x], lambda p: loss(p)[0]), rel=1e-4)
