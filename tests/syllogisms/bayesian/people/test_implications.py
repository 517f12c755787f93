"""What a hierarchical model's draws imply, and its checks, on draws that are made by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import ndtr

from boundedmind import Prior
from boundedmind.syllogisms.bayesian import checks, conjugate, counting, likelihood, tree
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bayesian.people.populations import Betas
from recipes.machinery.integrals import trait_log_likelihood

CENTRE = np.array([0.8, 0.5, 0.4, 0.3, 0.25, 0.1])
SPREAD = np.full(6, 0.5)


def no_covariates(people):
    return np.zeros((people, 0))


def test_covariances_scale_correlations_by_both_spreads(fake_posterior):
    correlation = 0.5 * np.eye(6) + 0.5
    posterior = fake_posterior(spread=[np.arange(1, 7)], correlation=[correlation])
    (covariance,) = implications.covariances(posterior)
    assert np.diag(covariance).tolist() == [1, 4, 9, 16, 25, 36]
    assert covariance[1, 4] == covariance[4, 1] == 0.5 * 2 * 5


def test_the_mean_of_a_population_of_traits(fake_posterior):
    """A normal trait with mean m and deviation s gives a branch the mean Φ(m / √(1 + s²))."""
    posterior = fake_posterior(
        centre=[CENTRE], spread=[SPREAD], correlation=[np.eye(6)], effect=np.full((1, 1, 6), 0.4)
    )
    design = np.array([[-1.0], [0.5], [0.5]])
    mean_q = ndtr((stats.norm.ppf(CENTRE) + 0.4 * design) / np.sqrt(1.25))
    expected = tree.to_parameters(mean_q, 9).mean(axis=0)
    assert implications.population_means(posterior, design, 9)[0] == pytest.approx(
        expected, abs=0.002
    )


def test_a_beta_population_is_a_prior_for_each_person(fake_posterior, rng):
    kinds = likelihood.simulate_kinds(np.tile(CENTRE, (2, 1)), counting.full_design(), rng)
    shapes = zip(4 * CENTRE, 4 * (1 - CENTRE))
    prior = Prior(**dict(zip(tree.BRANCHES, shapes)), max_u=1)
    posterior = fake_posterior(chains=2, centre=[CENTRE] * 400, spread=[SPREAD] * 400)

    logs = implications.beta_log_likelihood(posterior, no_covariates(2), kinds)
    assert logs.shape == (400, 2)
    assert logs[0] == pytest.approx(conjugate.log_marginal_likelihood(kinds, prior))
    q = implications.beta_people(posterior, no_covariates(2), kinds, rng)
    means = tree.to_parameters(q).mean(axis=0)
    assert means == pytest.approx(conjugate.posterior_mean(kinds, prior), abs=0.02)


def test_traits_that_hardly_vary_have_the_likelihood_of_their_centre(fake_posterior, rng):
    kinds = likelihood.simulate_kinds(np.tile(CENTRE, (2, 1)), counting.full_design(9), rng)
    posterior = fake_posterior(centre=[CENTRE], spread=[SPREAD / 1000], correlation=[np.eye(6)])
    locations = implications.locations(posterior, no_covariates(2))
    (logs,) = trait_log_likelihood(kinds, locations, implications.covariances(posterior))
    assert logs == pytest.approx(likelihood.log_likelihood(kinds, CENTRE), abs=0.05)


def test_effects_are_changes_in_the_parameters_themselves(fake_posterior):
    """Only u moves, and p_err is half of it."""
    on_u = np.eye(6)[-1]
    posterior = fake_posterior(centre=[[0.5] * 6], spread=[SPREAD], effect=[[on_u, 0.2 * on_u]])
    design = pd.DataFrame({"arm = b": [-0.5, 0.5], "age": [0.0, 0.0]})
    changes, words = implications.changes(posterior, design, 5, {"age": 10})
    of_arm, of_age = changes.sel(parameter="p_err").values.ravel()
    assert of_arm == pytest.approx((stats.norm.cdf(0.5) - stats.norm.cdf(-0.5)) / 2)
    assert of_age == pytest.approx(stats.norm.pdf(0.5) * 0.2 / 10 / 2, rel=1e-3)
    assert words["age"] == "a step of 1 in age"


@pytest.fixture
def check(fake_posterior, rng):
    """Check a study of some population against draws that all say CENTRE and SPREAD."""

    def run(centre, spread, asked):
        kinds = likelihood.simulate_kinds(Betas.around(centre, spread).draw(60, rng), asked, rng)
        posterior = fake_posterior(centre=[CENTRE] * 60, spread=[SPREAD] * 60)
        return checks.check_population(posterior, no_covariates(60), kinds, rng)

    return run


def test_the_true_population_passes_its_check(check):
    found = check(CENTRE, SPREAD, asked=[28, 20, 12, 4])
    assert found.p.min() > 0.01
    # A squared standard score has mean 1, and ten tallies have 55 distinct covariances.
    assert found.expected.tolist() == pytest.approx([10, 55])


def test_a_quantifier_that_was_not_asked_is_left_out_of_the_check(check):
    assert check(CENTRE, SPREAD, asked=[28, 20, 12, 0]).expected.tolist() == pytest.approx([8, 36])


def test_a_wrong_centre_fails_on_means_and_a_wrong_spread_on_covariances(check):
    assert check(CENTRE + 0.15, SPREAD, asked=[28, 20, 12, 4]).p["means"] == 0
    assert check(CENTRE, 4 * SPREAD, asked=[28, 20, 12, 4]).p["covariances"] == 0


def test_a_study_that_ties_with_every_simulated_one_passes_its_check(check):
    assert check(CENTRE, SPREAD, asked=[0, 0, 0, 0]).p.tolist() == [1, 1]
