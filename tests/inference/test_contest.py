"""Scores and gains, against sums by hand."""

import pandas as pd
import pytest
from scipy import stats

from boundedmind.inference.contest import LOG_LOSS, Contest, RootMeanSquare


class OfErrors(Contest):
    BASELINE = "other"
    MEASURES = (RootMeanSquare("rmse", "error"), LOG_LOSS)

    def _heading(self):
        return "errors"


def results_of(errors, losses):
    return pd.DataFrame({"person": list("aabb"), "error": errors, "log_loss": losses})


@pytest.fixture
def contest():
    own = results_of([1.0, -1, 7, -7], [1.0, 1, 2, 4])
    other = results_of([17.0, 17, 7, -7], [2.0, 4, 3, 5])
    return OfErrors(None, ("own",), {"own": own, "other": other}, {})


def test_a_gain_in_rmse_is_the_difference_of_the_two_roots(contest):
    scores = contest.scores().loc["own"]
    assert (scores.rmse, scores.rmse_gain) == pytest.approx((5, 13 - 5))
    assert contest.each_person().rmse["own"].tolist() == [1, 7]


def test_a_gain_has_the_t_interval_of_peoples_own_gains(contest):
    scores = contest.scores().loc["own"]
    expected = stats.ttest_1samp([2, 1], 0).confidence_interval()
    assert (scores.log_loss_gain_low, scores.log_loss_gain_high) == pytest.approx(expected)
