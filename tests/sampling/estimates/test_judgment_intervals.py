import numpy as np
import pandas as pd
import pytest

from boundedmind.sampling.estimates import simulation
from boundedmind.sampling.estimates.fitting.likelihood import THOROUGH, fit_samples
from boundedmind.sampling.estimates.fitting.result import fit_estimates
from boundedmind.sampling.estimates.identities import identities
from boundedmind.sampling.estimates.prediction.comparison import compare_estimates

ONE_PAIR = [("cold", "rainy")]


@pytest.mark.parametrize("account", ["bayesian_sampler", "noise"])
def test_the_interval_holds_any_number_of_samples(account):
    rng = np.random.default_rng(0)
    n = np.repeat([3, 7, 9, 12, 12, 17, 25, 60], 4)
    design = simulation.design(len(n), rng, ONE_PAIR)
    if account == "noise":
        people = simulation.noisy_counters(design, rng, 1, d=0.1, d_compound=0.2, blur=2.0)
        people.samples[:] = n[:, None]
    else:
        people = simulation.samplers(design, rng, 1, 1, beta=0.5, blur=2.0)
        people.samples[:] = np.column_stack([n, n // 2])
    found = fit_estimates(simulation.simulate(design, people, rng), account).each_person()
    # An interval that covers 95% misses more than 4 of 32 people once in 50 studies.
    assert ((n < found.n_low) | (found.n_high < n)).sum() <= 4
    assert (found.n_high[n == 3] < 7).all() and (found.n_low[n == 60] > 7).all()


def test_one_sample_is_found_behind_a_wide_blur():
    rng = np.random.default_rng(0)
    design = simulation.design(12, rng)
    people = simulation.samplers(design, rng, 1, 1, beta=0.5, blur=12.0)
    answers = simulation.simulate(design, people, rng).answers
    found = fit_samples(answers, "bayesian_sampler", THOROUGH._replace(sizes=(1, 2, 3, 4)))
    assert (found.samples == 1).all()


def test_sums_and_gains_of_eight_people_cover_those_of_many():
    rng = np.random.default_rng(0)
    design = simulation.design(8, rng, ONE_PAIR)
    sums, gains = [], []
    for _ in range(80):
        people = simulation.samplers(design, rng, 4, 2, beta=0.5, blur=8.0)
        study = simulation.simulate(design, people, rng)
        sums.append(identities(study)[["mean", "low", "high"]])
        scores = compare_estimates(study, ["everyones_mean"]).scores()
        for measure in ("rmse", "log_loss"):
            gain = scores.filter(like=f"{measure}_gain").set_axis([measure])
            gains.append(gain.set_axis(["mean", "low", "high"], axis=1))
    for found in map(pd.concat, (sums, gains)):
        truth = found["mean"].groupby(level=0).transform("mean")
        assert ((found.low < truth) & (truth < found.high)).mean() > 0.86


def test_a_fit_by_likelihood_gives_its_criteria():
    rng = np.random.default_rng(0)
    design = simulation.design(2, rng, ONE_PAIR)
    people = simulation.samplers(design, rng, 4, 2, beta=0.5, blur=4.0)
    study = simulation.simulate(design, people, rng)
    found = fit_estimates(study)
    log_likelihood, aic, bic = found.criteria
    assert len(study.trials) * np.log(1 / 101) < log_likelihood < 0
    # Each has three beliefs, beta, a blur, two numbers of samples and two shares of rounding.
    assert aic == pytest.approx(2 * 18 - 2 * log_likelihood)
    assert bic - aic == pytest.approx(18 * (np.log(len(study.trials)) - 2))
    assert "AIC" in str(found)
    assert fit_estimates(study, method="rmse").criteria is None
