from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from boundedmind.sampling.experiments.analysis import Analysis, correlation, one_sample
from boundedmind.sampling.experiments.designs import FRAMINGS


@pytest.fixture
def trials(rng):
    """Four people who each meet two items in every framing."""
    rows = product(range(4), range(2), FRAMINGS)
    trials = pd.DataFrame(rows, columns=["participant", "item", "framing"])
    q1 = rng.normal(50, 10, len(trials)) + 20 * trials["item"]
    q2 = q1 / 2 + rng.normal(0, 5, len(trials))
    return trials.assign(q2_relation="partial_overlap", q1=q1, q2=q2)


def cube(answers):
    """The answers as people × items × framings."""
    return answers.to_numpy().reshape(4, 2, 3)


def test_a_t_test_worked_by_hand():
    # With one degree of freedom, t follows the Cauchy distribution.
    p = 1 - 2 * np.arctan(2) / np.pi
    expected = {"effect": 1, "error": 0.5, "t": 2, "p": p, "n": 2}
    assert one_sample(pd.Series([0.5, np.nan, 1.5])) == pytest.approx(expected)
    assert np.isnan(one_sample(pd.Series([3.0, 3.0]))["t"])


def test_a_correlation_needs_three_points_that_vary():
    x = pd.Series([0, 1, 2])
    assert correlation(x, pd.Series([0, 0, 1]))["r"] == pytest.approx(np.sqrt(3) / 2)
    assert np.isnan(correlation(x, pd.Series([0, np.nan, 1]))["r"])
    assert np.isnan(correlation(x, pd.Series([1, 1, 1]))["r"])


def test_where_keeps_the_trials_that_match_every_value(trials):
    means = Analysis(trials).where(item=1, participant=2).means()
    assert means.q1[list(FRAMINGS)].tolist() == pytest.approx(cube(trials.q1)[2, 1])


def test_only_q2_is_centred_within_its_relation(trials):
    analysis = Analysis(trials.assign(q2_relation=trials.participant))
    q1 = cube(trials.q1)
    q2 = cube(trials.q2)
    assert np.allclose(cube(analysis.centred("q1")), q1 - q1[..., :1].mean(axis=0))
    assert np.allclose(cube(analysis.centred("q2")), q2 - q2[..., :1])


def test_carry_over_is_tested_over_people(trials):
    q2 = cube(trials.q2)
    gaps = q2[..., 1:].mean(axis=1) - q2[..., 0].mean()
    found = Analysis(trials).carry_over()
    assert np.allclose(found.effect, gaps.mean(axis=0))
    assert np.allclose(found.error, gaps.std(axis=0, ddof=1) / np.sqrt(4))


def test_correlations_agree_with_numpy(trials):
    def r(x, y):
        return np.corrcoef(x.ravel(), y.ravel())[0, 1]

    q1, q2 = (cube(trials[q]) - cube(trials[q]).mean((0, 2), keepdims=True) for q in ("q1", "q2"))
    on_q1, on_q2 = ((q[..., 1:] - q[..., :1]).mean(axis=1) for q in (q1, q2))
    expected = {
        "trials": r(q1, q2),
        "trials, typical": r(q1[..., 1], q2[..., 1]),
        "within people": np.mean([r(*own) for own in zip(q1, q2)]),
        "effects": r(on_q1, on_q2),
        "effects, atypical": r(on_q1[:, 1], on_q2[:, 1]),
    }
    assert Analysis(trials).correlations().r[list(expected)].to_dict() == pytest.approx(expected)


def test_slopes_agree_with_a_regression_on_item_dummies(trials):
    design = np.column_stack([trials.q1, np.eye(2)[trials["item"]]])
    coefficients, squares, *_ = np.linalg.lstsq(design, trials.q2)
    variance = squares[0] / (len(trials) - 3) * np.linalg.inv(design.T @ design)[0, 0]
    found = Analysis(trials).slopes().iloc[0]
    assert found.tolist() == pytest.approx([coefficients[0], np.sqrt(variance)])


def test_a_slope_needs_three_trials_in_which_q1_varies(trials):
    line = stats.linregress(trials.q1[:3], trials.q2[:3])
    found = Analysis(trials[:3]).slopes().iloc[0]
    assert found.tolist() == pytest.approx([line.slope, line.stderr])
    assert Analysis(trials[:2]).slopes().empty
    assert Analysis(trials.assign(q1=50)).slopes().empty


def test_in_a_balanced_design_the_mixed_model_gives_differences_of_means(trials):
    # People differ, and so do the items' unpacked answers, so that both variances are above zero.
    unpacked = trials.framing != "packed"
    trials["q1"] += 15 * trials.participant + np.where(unpacked, 30 * trials["item"], 0)
    means = cube(trials.q1).mean(axis=(0, 1))
    analysis = Analysis(trials)
    assert np.allclose(analysis.mixed_model("q1").effect, means[1:] - means[0])
    assert np.allclose(analysis.mixed_model("q1", "sum").effect, means[1:] - means.mean())
    found = analysis.mixed_model("q2")
    assert np.allclose(stats.t.isf(found.p / 2, df=3), (found.effect / found.error).abs())
    assert analysis.where(item=0).mixed_model("q1").isna().all(axis=None)


@pytest.mark.parametrize("baseline", ["packed", "sum", "all"])
def test_a_tiny_study_gives_a_table_and_no_error(trials, baseline):
    for seed in range(3):
        tiny = trials[trials.participant < 2]
        tiny = tiny.assign(q1=np.random.default_rng(seed).normal(50, 10, len(tiny)))
        assert Analysis(tiny).mixed_model("q1", baseline).shape == (2, 3)
