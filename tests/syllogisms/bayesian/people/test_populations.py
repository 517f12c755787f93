"""The three accounts of a population, against SciPy, brute force and known truths."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import approx_fprime, minimize
from scipy.special import comb, logsumexp, ndtri

from boundedmind.inference.scores import even_scores
from boundedmind.syllogisms.bayesian import counting, likelihood
from boundedmind.syllogisms.bayesian.people.populations import Betas, Classes, Traits, _beta_loss
from recipes.machinery import integrals


def tallies_of(population, rng, people=3000):
    kinds = likelihood.simulate_kinds(population.draw(people, rng), counting.full_design(), rng)
    taken, passed, _ = counting.branch_counts(kinds)
    return taken, passed


def test_betas_from_a_mean_and_a_spread():
    betas = Betas.around(np.array([0.25]), np.array([0.25]))
    assert (betas.a, betas.b, betas.mean) == (4, 12, 0.25)
    assert betas.given(np.array([6]), np.array([3])).mean == 10 / 25


def test_betas_have_the_beta_binomial_likelihood():
    taken = np.array([[3, 0], [1, 5]])
    passed = np.array([[2, 4], [0, 2]])
    betas = Betas(np.array([2, 0.5]), np.array([3, 1.5]))
    of_counts = stats.betabinom.pmf(taken, taken + passed, betas.a, betas.b)
    of_sequences = of_counts / comb(taken + passed, taken)
    assert betas.log_likelihood(taken, passed) == pytest.approx(np.log(of_sequences).sum(axis=1))


def test_fitted_betas_are_the_most_likely(rng):
    taken = stats.betabinom.rvs(20, 2, 5, size=(60, 1), random_state=rng)

    def loss(log_shapes):
        return -stats.betabinom.logpmf(taken, 20, *np.exp(log_shapes)).sum()

    found = Betas.fit(taken, 20 - taken)
    assert [*found.a, *found.b] == pytest.approx(np.exp(minimize(loss, [0, 0]).x), rel=1e-3)


def test_betas_and_classes_are_recovered(rng):
    betas = Betas.around(np.linspace(0.8, 0.1, 6), np.full(6, 0.4))
    found = Betas.fit(*tallies_of(betas, rng))
    assert np.allclose(found.mean, betas.mean, atol=0.02)
    assert np.allclose((found.a + found.b) ** -0.5, 0.4, atol=0.06)
    classes = Classes(np.array([0.7, 0.3]), np.array([[0.8] * 4 + [0.1] * 2, [0.2] * 6]))
    found = Classes.fit(*tallies_of(classes, rng), 2, rng)
    assert np.allclose(found.q, classes.q, atol=0.03)
    assert np.allclose(found.weights, classes.weights, atol=0.03)


def test_membership_follows_bayes_rule():
    classes = Classes(np.array([0.75, 0.25]), np.array([[0.2], [0.6]]))
    taken = np.array([[2]])
    passed = np.array([[1]])
    joint = np.array([0.75 * 0.2 * 0.2 * 0.8, 0.25 * 0.6 * 0.6 * 0.4])
    assert classes.membership(taken, passed)[0] == pytest.approx(joint / joint.sum())
    assert classes.log_likelihood(taken, passed) == pytest.approx([np.log(joint.sum())])


def test_distinct_classes_get_their_rates_with_half_a_trial_added(rng):
    taken = np.array([[50], [0], [2], [1], [100], [99]])
    found = Classes.fit(taken, 100 - taken, 3, rng)
    assert found.weights == pytest.approx(np.array([3.5, 2.5, 1.5]) / 7.5)
    assert found.q.ravel() == pytest.approx([3.5 / 301, 199.5 / 201, 50.5 / 101])


def test_overlapping_classes_are_fitted_until_they_settle(rng):
    taken = rng.binomial(10, rng.choice([0.3, 0.6], (200, 1)))
    found = Classes.fit(taken, 10 - taken, 2, rng)
    joint = found.weights * stats.binom.pmf(taken, 10, found.q.ravel())
    members = joint / joint.sum(axis=1, keepdims=True)
    refitted = (taken.ravel() @ members + 0.5) / (10 * members.sum(axis=0) + 1)
    assert found.q.ravel() == pytest.approx(refitted, abs=2e-4)


def test_traits_have_their_mean_and_covariance(rng):
    traits = Traits(np.linspace(-1, 1, 6), 0.3 * np.eye(6) + 0.2)
    probits = ndtri(traits.draw(10_000, rng))
    assert probits.mean(axis=0) == pytest.approx(traits.location, abs=0.03)
    assert np.cov(probits.T) == pytest.approx(traits.covariance, abs=0.03)


@pytest.mark.parametrize("answers", [5, 9])
def test_integrating_traits_out_agrees_with_brute_force(answers, rng):
    location = np.array([1, 0, 0, 0, -1, -1.5])
    covariance = 0.3 * np.eye(6) + 0.3
    draws = [Traits(location, covariance), Traits(location + 0.2, 0.8 * covariance)]
    # With more trials the likelihood is too narrow for brute force.
    asked = counting.full_design(answers) / 2
    kinds = likelihood.simulate_kinds(draws[0].draw(3, rng), asked, rng)
    locations = np.array([np.tile(traits.location, (3, 1)) for traits in draws])
    covariances = np.array([traits.covariance for traits in draws])
    found = integrals.trait_log_likelihood(kinds, locations, covariances)
    for traits, logs in zip(draws, found):
        q = traits.at(even_scores(2**15, 6))
        expected = [logsumexp(likelihood.log_likelihood(own, q)) - np.log(len(q)) for own in kinds]
        assert logs == pytest.approx(expected, abs=0.1)


@pytest.mark.parametrize("sittings", [1, 2, 4, 20])
def test_the_integral_finds_people_far_from_the_centre(sittings, rng):
    """With independent traits it is a product of six integrals, which a grid can do."""
    q = np.array([[0.97, 0.1, 0.9, 0.5, 0.03, 0.02], [0.2, 0.9, 0.1, 0.3, 0.4, 0.3]])
    kinds = likelihood.simulate_kinds(q, sittings * counting.full_design(), rng)
    taken, passed, _ = counting.branch_counts(kinds)
    location = np.array([0.5, 0, 0, 0, -1, -1])
    grid = np.linspace(-5, 5, 501)[:, None, None]
    logs = taken * stats.norm.logcdf(grid) + passed * stats.norm.logsf(grid)
    logs += stats.norm.logpdf(grid, location, 0.6) + np.log(0.02)
    expected = logsumexp(logs, axis=0).sum(axis=1) + counting.within_kinds(kinds)
    locations = np.tile(location, (1, 2, 1))
    found = integrals.trait_log_likelihood(kinds, locations, 0.36 * np.eye(6)[None])
    assert found[0] == pytest.approx(expected, abs=0.1)


def test_no_answers_have_probability_one_however_traits_correlate():
    covariance = 0.05 * np.eye(6) + 0.95
    no_answers = np.zeros((1, 4, 4))
    found = integrals.trait_log_likelihood(no_answers, np.zeros((1, 1, 6)), covariance[None])
    assert found.item() == pytest.approx(0, abs=0.05)


def test_the_gradient_that_fits_betas_agrees_with_finite_differences(rng):
    taken, passed = rng.integers(0, 10, (2, 20, 3))
    position = rng.normal(size=6)
    _, gradient = _beta_loss(position, taken, passed)
    by_differences = approx_fprime(position, lambda x: _beta_loss(x, taken, passed)[0])
    assert gradient == pytest.approx(by_differences, abs=1e-5)
