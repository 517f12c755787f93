"""The posterior without NUTS: a product of Betas for five answers, and a Gibbs sampler for nine.

Every function takes `kinds` with any leading axes, such as one for people.
"""

import numpy as np
from scipy.special import betainc, betaincinv, betaln, hyp2f1

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior


def posterior_shapes(kinds: np.ndarray, prior: Prior = UNIFORM) -> tuple[np.ndarray, np.ndarray]:
    """The shapes of each branch's Beta posterior: the prior's, plus the tallies."""
    if counting.answers_of(kinds) != 5:
        raise InputError("Only the five-answer posterior has a closed form. Use `gibbs` for nine.")
    taken, passed, _ = counting.branch_counts(kinds)
    return prior.shapes[0] + taken, prior.shapes[1] + passed


def exact_draws(
    kinds: np.ndarray, size: int, rng: np.random.Generator, prior: Prior = UNIFORM
) -> np.ndarray:
    """Independent draws of the branches from the five-answer posterior."""
    a, b = (np.broadcast_to(x, (size, *x.shape)) for x in posterior_shapes(kinds, prior))
    return cut_betas(a, b, prior.max_u, rng)


def posterior_mean(kinds: np.ndarray, prior: Prior = UNIFORM) -> np.ndarray:
    """The exact mean of the six parameters. The branches are independent, so means multiply."""
    a, b = posterior_shapes(kinds, prior)
    mean = np.exp(_log_normalisers(a + 1, b, prior.max_u) - _log_normalisers(a, b, prior.max_u))
    return tree.to_parameters(mean)


def log_marginal_likelihood(kinds: np.ndarray, prior: Prior = UNIFORM) -> np.ndarray:
    """The log probability of a sequence of answers, averaged over the prior."""
    after = _log_normalisers(*posterior_shapes(kinds, prior), prior.max_u)
    before = _log_normalisers(prior.shapes[0], prior.shapes[1], prior.max_u)
    return (after - before).sum(axis=-1) + counting.within_kinds(kinds)


def gibbs(
    kinds: np.ndarray,
    size: int,
    rng: np.random.Generator,
    prior: Prior = UNIFORM,
    chains: int = 4,
    warm_up: int = 100,
) -> np.ndarray:
    """Chains × draws of the branches, for five answers or nine.

    Given which of the unsure NVCs were spare errors, the posterior is a product of Betas again.
    """
    taken, passed, unsure = counting.branch_counts(kinds)
    whole = np.rint(unsure).astype(int)
    q, draws = rng.uniform(0.05, 0.55, (chains, *taken.shape)), []
    # What one NVC that took the long path, or was spare, adds to the tallies.
    long, spare_path = np.hstack([np.eye(4), np.ones((4, 2))]), np.tile(np.eye(6)[5], (4, 1))
    a, b = prior.shapes[0] + taken, prior.shapes[1] + passed + unsure @ long
    for _ in range(warm_up + size):
        theta, v, u = q[..., :4], q[..., 4:5], q[..., 5:]
        share = tree.SPARE * u / (tree.SPARE * u + (1 - u) * (1 - v) * (1 - theta) + 1e-300)
        spare = np.minimum(rng.binomial(whole, share), unsure)
        q = cut_betas(a + spare @ spare_path, b - spare @ long, prior.max_u, rng)
        draws.append(q)
    return np.stack(draws[warm_up:], axis=1)


def cut_betas(a: np.ndarray, b: np.ndarray, max_u: float, rng: np.random.Generator) -> np.ndarray:
    """One draw for each pair of shapes, with the last branch, u, held below `max_u`."""
    q = rng.beta(a, b)
    if (over := q[..., 5] > max_u).any():
        a, b = a[..., 5][over], b[..., 5][over]
        mass, uniform = betainc(a, b, max_u), 1 - rng.random(len(a))
        # Where the mass below the cut underflows, the density there is all but exponential.
        slope = np.maximum((a - 1) / max_u - (b - 1) / (1 - max_u), 1)
        near = max_u + np.log(uniform) / slope
        q[..., 5][over] = np.where(mass > 1e-200, betaincinv(a, b, uniform * mass), near)
    return q


def _log_normalisers(a: np.ndarray, b: np.ndarray, max_u: float) -> np.ndarray:
    """The log integral of x^(a-1) (1-x)^(b-1) over the range of each branch."""
    cut = np.broadcast_to([1, 1, 1, 1, 1, max_u], a.shape)
    mass = betainc(a, b, cut)
    tiny = mass < 1e-200
    logs = betaln(a, b) + np.log(np.where(tiny, 1, mass))
    a, b, x = a[tiny], b[tiny], cut[tiny]
    series = hyp2f1(1, 1 - b, a + 1, x / (x - 1))
    logs[tiny] = a * np.log(x) + (b - 1) * np.log1p(-x) + np.log(series / a)
    return logs
