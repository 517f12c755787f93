import numpy as np
import pandas as pd
import pytest
from scipy.linalg import block_diag
from scipy.stats import multivariate_normal
from statsmodels.formula.api import ols

from boundedmind.sampling.experiments import accounts, designs, recovery
from boundedmind.sampling.experiments.accounts import Account
from boundedmind.sampling.experiments.analysis import Analysis
from boundedmind.sampling.experiments.participants import Bank


@pytest.fixture(scope="module")
def bank():
    return Bank.draw(np.random.default_rng(0), people=400)


def test_the_likelihood_is_one_normal_over_all_of_a_persons_answers(rng):
    trials = 5
    person = np.array([1, 0, 1, 1, 0])
    means = rng.uniform(20, 80, (2, trials))
    covariances = [np.cov(rng.normal(0, 15, (2, 4))) for _ in range(trials)]
    (variance_1, covariance), (_, variance_2) = np.transpose(covariances, (1, 2, 0))
    moments = np.array([*means, variance_1, variance_2, covariance])
    answers = rng.uniform(0, 100, (2, trials))
    p = {"gain": 0.8, "noise": 9.0, "bias": 12.0, "shared_noise": 5.0, "weight": 0.3}
    account = Account(tuple(p), moments, answers, np.zeros((2, trials), dtype=int), person)
    logs = account.log_likelihood(p, train=np.zeros(trials, dtype=bool))  # so no intercepts

    mixing = 0.8 * np.array([[1, 0], [0.3, 0.7]])
    for who in (0, 1):
        own = np.flatnonzero(person == who)
        blocks = [mixing @ covariances[t] @ mixing.T + 5**2 + 9**2 * np.eye(2) for t in own]
        whole = block_diag(*blocks) + 12**2
        gaps = (answers[:, own] - mixing @ means[:, own]).T.ravel()
        everything = multivariate_normal(cov=whole).logpdf(gaps)
        first_only = multivariate_normal(cov=whole[::2, ::2]).logpdf(gaps[::2])
        assert logs[own].sum() == pytest.approx(everything - first_only)


def test_a_persons_bias_and_a_trials_shared_noise_are_told_apart(bank, rng):
    for truth in ({"bias": 9, "shared_noise": 0}, {"bias": 0, "shared_noise": 9}):
        settings = {"gain": 0.3, "noise": 8, **truth}
        trials = recovery.simulated_study("none", settings, bank, rng, times=3)
        found = Account.of("none + bias + shared noise", trials, bank).fit()
        # A standard deviation near zero is loosely known, so variances are compared.
        for name, value in truth.items():
            assert found[name] ** 2 == pytest.approx(value**2, abs=15)


def test_a_fitted_weight_of_anchoring_is_simulated_and_found_again(bank, rng):
    settings = {"gain": 0.5, "noise": 5, "bias": 5, "weight": 0.2}
    trials = recovery.simulated_study("anchoring + bias", settings, bank, rng, times=3)
    assert Account.of("anchoring + bias", trials, bank).fit() == pytest.approx(settings, rel=0.2)


def test_a_bias_gives_a_slope_between_people_and_none_within(bank, rng):
    trials = bank.respond(designs.design(1, 300, rng), "none", rng, noise=10, gain=0, bias=10)
    analysis = Analysis(trials)
    assert analysis.slopes().slope.item() == pytest.approx(0.5, abs=0.08)
    assert analysis.slopes_within_people().slope.item() == pytest.approx(0, abs=0.08)


def test_slopes_within_people_are_those_of_a_regression_with_every_intercept():
    trials = designs.read_off(2)
    model = ols("q2 ~ q1:C(q2_relation) + C(participant) + C(item) * C(q2_relation)", trials).fit()
    for relation, found in Analysis(trials).slopes_within_people().iterrows():
        term = f"q1:C(q2_relation)[{relation}]"
        assert found.tolist() == pytest.approx([model.params[term], model.bse[term]])


def test_reuse_gains_over_a_bias_only_where_there_is_reuse(bank, rng):
    names = ("none + bias", "summary + bias")
    settings = {"gain": 0.5, "noise": 12, "bias": 10}
    without, with_reuse = (recovery.simulated_gains(n, settings, names, bank, rng) for n in names)
    assert without["summary + bias"] < 3 < 30 < with_reuse["summary + bias"]


def test_gains_are_totals_with_the_error_of_a_total():
    logs = pd.DataFrame({"none + bias": [-5.0, -6.0, -7.0], "other": [-4.0, -4.0, -4.0]})
    assert accounts.gains(logs).loc["other"].tolist() == pytest.approx([6, 3**0.5])
