"""The closed form and the Gibbs sampler, against brute force and numerical integration."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import betaln, logsumexp, softmax

from boundedmind import InputError, Prior, load
from boundedmind.syllogisms.bayesian import calibration, conjugate, counting, likelihood, tree

FEW = np.array([[5, 1, 1, 1], [1, 1, 0, 2], [0, 0, 2, 1], [0, 0, 0, 0]], dtype=float)


def test_reference_means():
    names = ("bbj95", "jb84-3", "js78-2a", "js78-2b", "rg16")
    p_i = [conjugate.posterior_mean(counting.kinds_of(load(name)))[1] for name in names]
    assert p_i == pytest.approx([0.4424, 0.4229, 0.2846, 0.1737, 0.3911], abs=5e-5)


def test_the_posterior_adds_the_tallies_to_the_prior():
    a, b = conjugate.posterior_shapes(FEW, Prior(theta_I=(10, 20), u=(2, 3)))
    assert a.tolist() == [6, 11, 1, 1, 3, 5]
    assert b.tolist() == [2, 22, 2, 1, 11, 15]
    with pytest.raises(InputError, match="closed form"):
        conjugate.posterior_shapes(np.vstack([FEW, FEW]))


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


@pytest.mark.parametrize(("errors", "entailments"), [(20, 10), (600, 10), (3000, 400)])
def test_the_cut_holds_however_many_errors(errors, entailments, rng):
    """In the last case, the mass below the cut is too small for a float."""
    kinds = np.zeros((4, 4))
    kinds[0] = [0, entailments, errors, 0]
    edges = np.linspace(0, 0.6, 50_001)
    grid = (edges[:-1] + edges[1:]) / 2
    log_density = errors * np.log(grid) + entailments * np.log1p(-grid)
    gap = 0.6 - softmax(log_density) @ grid
    assert 0.6 - 2 * conjugate.posterior_mean(kinds)[5] == pytest.approx(gap, rel=1e-3)

    # Beside u's, the factors are 1 / (n + 1) for v, and a half for each error's two answers.
    evidence = logsumexp(log_density) - np.log(len(grid) * (entailments + 1)) - errors * np.log(2)
    assert conjugate.log_marginal_likelihood(kinds) == pytest.approx(evidence, abs=1e-3)

    u = conjugate.exact_draws(kinds, 4000, rng)[:, tree.U]
    assert u.max() <= 0.6
    assert 0.6 - u.mean() == pytest.approx(gap, rel=0.06)


def test_draws_follow_the_prior_that_was_asked_for(rng):
    prior = Prior(v=(2, 5), u=(3, 2), max_u=0.4)
    q = conjugate.exact_draws(np.zeros((4, 4)), 2000, rng, prior)
    assert stats.kstest(q[:, tree.V], stats.beta(2, 5).cdf).pvalue > 0.01
    uncut = stats.beta(3, 2)
    assert stats.kstest(uncut.cdf(q[:, tree.U]) / uncut.cdf(0.4), "uniform").pvalue > 0.01


def test_gibbs_agrees_with_weighing_draws_from_the_prior(rng):
    late_figures = [[1, 0, 0, 4], [1, 1, 0, 0], [0, 0, 1, 3], [0, 0, 0, 1]]
    kinds = np.vstack([FEW, late_figures])
    q = rng.uniform(0, [1, 1, 1, 1, 1, 0.6], (60_000, 6))
    expected = softmax(likelihood.log_likelihood(kinds, q)) @ q
    draws = conjugate.gibbs(kinds, 50, rng, chains=200, warm_up=20)
    assert draws.shape == (200, 50, 6)
    assert draws.mean(axis=(0, 1)) == pytest.approx(expected, abs=0.015)


def test_gibbs_takes_fractional_counts(rng):
    kinds = np.zeros((8, 4))
    kinds[4, tree.KINDS.index("nvc")] = 0.6
    draws = conjugate.gibbs(kinds, 20, rng, Prior(theta_A=(1, 0.1)), warm_up=0)
    assert ((draws >= 0) & (draws <= 1)).all()


@pytest.mark.parametrize("answers", [5, 9])
def test_calibration(answers, rng):
    ranks = calibration.pooled_ranks(answers, 500, rng)
    assert ranks.apply(calibration.uniformity).min() > 0.001


def test_bad_priors_are_refused():
    for bad in ({"u": (0, 1)}, {"v": 2}, {"spread": -1}, {"max_u": 2}, {"lkj": float("nan")}):
        with pytest.raises(InputError, match=next(iter(bad))):
            Prior(**bad)


def test_the_series_for_tiny_masses_agrees_with_scipy_where_both_work():
    expected = stats.beta(9, 4).logcdf(0.3) + betaln(9, 4)
    assert conjugate._log_incomplete_beta(9, 4, 0.3) == pytest.approx(expected)
