import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.special import logsumexp

from boundedmind import PHM, InputError, Prior, fit, load, plan
from boundedmind.syllogisms.bayesian import calibration, conjugate, counting, likelihood, tree
from boundedmind.syllogisms.bayesian.counting import kinds_of
from boundedmind.syllogisms.bayesian.people import integrals, planning
from boundedmind.syllogisms.bayesian.people.populations import Betas, Classes, Traits
from boundedmind.syllogisms.phm import PARAMETERS

FEW = np.array([[5, 1, 1, 1], [1, 1, 0, 2], [0, 0, 2, 1], [0, 0, 0, 0]], dtype=float)


def test_reference_tallies_and_means():
    taken, passed, _ = counting.branch_counts(kinds_of(load("rg16")))
    assert list(taken) == [2602, 987, 487, 179, 1514, 659]
    assert list(passed[:4]) == [549, 920, 723, 276]
    names = ("bbj95", "jb84-3", "js78-2a", "js78-2b", "rg16")
    means = [fit(name, method="bayes").parameters["p_I"] for name in names]
    assert means == pytest.approx([0.4424, 0.4229, 0.2846, 0.1737, 0.3911], abs=5e-5)


@given(st.integers(0, 10**6), st.sampled_from([5, 9]))
def test_the_tree_has_the_likelihood_of_the_table(seed, answers):
    rng = np.random.default_rng(seed)
    q, counts = rng.random(6), rng.poisson(1, (64, answers))
    table = PHM().table(answers)(dict(zip(PARAMETERS, tree.to_parameters(q, answers))))
    expected, kinds = (counts * np.log(table)).sum(axis=None), counting.count_kinds(counts)
    assert likelihood.log_likelihood(kinds, q) == pytest.approx(expected)
    probits = stats.norm.ppf(q)[None, None]
    assert integrals.probit_log_likelihood(kinds[None], probits) == pytest.approx(expected)


def test_a_zero_count_at_zero_probability_is_finite():
    assert np.isfinite(likelihood.log_likelihood(FEW, np.array([0.5, 0.5, 0, 1, 0.5, 0.5])))


def test_the_closed_form_agrees_with_the_nested_priors_by_brute_force(rng):
    error = rng.uniform(0, 0.3, 400_000)
    entailed = rng.uniform(0, 1 - 2 * error)
    accepted = rng.uniform(0, 1 - 2 * error - entailed, (4, len(error)))
    rest = 1 - 2 * error - entailed - accepted
    logs = FEW[:, 0] @ np.log(accepted) + FEW[:, 3] @ np.log(rest)
    logs += FEW[:, 1].sum() * np.log(entailed) + FEW[:, 2].sum() * np.log(error)
    means = np.average([*accepted, entailed, error], axis=1, weights=np.exp(logs))
    assert np.allclose(conjugate.posterior_mean(FEW), means, atol=0.003)
    evidence = logsumexp(logs) - np.log(len(logs))
    assert conjugate.log_marginal_likelihood(FEW) == pytest.approx(evidence, abs=0.03)


@pytest.mark.parametrize("errors", [20, 600, 20_000])
def test_the_cut_holds_however_many_errors(errors, rng):
    kinds = FEW + [0, 0, errors, 0]
    u = conjugate.exact_draws(kinds, 4000, rng)[:, 5]
    assert u.min() > 0.5 and u.max() <= 0.6
    assert 0.6 - u.mean() == pytest.approx(0.6 - 2 * conjugate.posterior_mean(kinds)[5], rel=0.06)


@pytest.mark.parametrize("answers", [5, 9])
def test_calibration(answers, rng):
    ranks = calibration.pooled_ranks(answers, 500, rng)
    assert ranks.apply(calibration.uniformity).min() > 0.001


def test_bad_priors_are_refused():
    for bad in ({"u": (0, 1)}, {"v": 2}, {"spread": -1}, {"max_u": 2}, {"lkj": float("nan")}):
        with pytest.raises(InputError, match=next(iter(bad))):
            Prior(**bad)


def tallies_of(population, rng, people=3000):
    return counting.branch_counts(
        likelihood.simulate_kinds(population.draw(people, rng), counting.full_design(), rng)
    )[:2]


def test_betas_and_classes_are_recovered(rng):
    betas = Betas.around(np.linspace(0.8, 0.1, 6), np.full(6, 0.4))
    found = Betas.fit(*tallies_of(betas, rng))
    assert np.allclose(found.mean, betas.mean, atol=0.02)
    assert np.allclose((found.a + found.b) ** -0.5, 0.4, atol=0.06)
    classes = Classes(np.array([0.7, 0.3]), np.array([[0.8] * 4 + [0.1] * 2, [0.2] * 6]))
    found = Classes.fit(*tallies_of(classes, rng), 2, rng)
    assert np.allclose(found.q, classes.q, atol=0.03)
    assert np.allclose(found.weights, classes.weights, atol=0.03)


@pytest.mark.parametrize("answers", [5, 9])
def test_integrating_traits_out_agrees_with_brute_force(answers, rng):
    traits = Traits(np.array([1, 0, 0, 0, -1, -1.5]), 0.3 * np.eye(6) + 0.3)
    kinds = likelihood.simulate_kinds(traits.draw(4, rng), counting.full_design(answers), rng)
    q = traits.draw(200_000, rng)
    expected = [logsumexp(likelihood.log_likelihood(k, q)) - np.log(len(q)) for k in kinds]
    location = np.tile(traits.location, (1, 4, 1))
    found = integrals.trait_log_likelihood(kinds, location, traits.covariance[None])
    assert np.allclose(found[0], expected, atol=0.1)


def test_a_planned_study_has_its_power():
    people = plan("p_I", 0.15, [32])[32]
    assert planning.power("p_I", 0.15, people, 32) == pytest.approx(0.8, abs=0.04)
    assert planning.power("p_I", 0, people, 32) == pytest.approx(0.05, abs=0.02)
    with pytest.raises(InputError, match="smaller difference"):
        plan("p_A", 0.5)
