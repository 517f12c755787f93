"""The posterior without NUTS: a product of Betas for five answers, and a Gibbs sampler for nine.

Every function takes `kinds` with any leading axes, such as one for people. Throughout, `a` and
`b` are the shapes of a Beta, whose density is proportional to x^(a-1) (1-x)^(b-1).
"""

import numpy as np
from scipy.special import betainc, betaincinv, betaln, hyp2f1

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior

# A Beta's mass below the cut is about to underflow when it is smaller than this.
TINY_MASS = 1e-200
# Added to a denominator that is 0 when u is 0 and theta is 1.
NEARLY_ZERO = 1e-300
# The Gibbs chains start with every branch somewhere in this range.
STARTING_RANGE = (0.05, 0.55)

# Max-quantifiers × branches: what one NVC adds to the counts, for each way of getting there.
_PASSED_BY_REJECTION = tree.Branches(theta=np.eye(4), v=np.ones((4, 1)), u=np.ones((4, 1))).joined()
_TAKEN_BY_SPARE_ERROR = tree.Branches(
    theta=np.zeros((4, 4)), v=np.zeros((4, 1)), u=np.ones((4, 1))
).joined()


def posterior_shapes(kinds: np.ndarray, prior: Prior = UNIFORM) -> tuple[np.ndarray, np.ndarray]:
    """The shapes of each branch's Beta posterior: the prior's, plus the tallies."""
    if counting.answers_of(kinds) != 5:
        raise InputError("Only the five-answer posterior has a closed form. Use `gibbs` for nine.")
    a, b = prior.shapes
    counts = counting.branch_counts(kinds)
    return a + counts.taken, b + counts.passed


def exact_draws(
    kinds: np.ndarray, size: int, rng: np.random.Generator, prior: Prior = UNIFORM
) -> np.ndarray:
    """Independent draws of the branches from the five-answer posterior: (size, ..., 6)."""
    a, b = posterior_shapes(kinds, prior)
    shape = (size, *a.shape)
    return cut_betas(np.broadcast_to(a, shape), np.broadcast_to(b, shape), prior.max_u, rng)


def posterior_mean(kinds: np.ndarray, prior: Prior = UNIFORM) -> np.ndarray:
    """The exact mean of the six parameters. The branches are independent, so means multiply."""
    a, b = posterior_shapes(kinds, prior)
    # Multiplying a Beta's density by x raises its first shape by one.
    log_mean = _log_normalisers(a + 1, b, prior.max_u) - _log_normalisers(a, b, prior.max_u)
    return tree.to_parameters(np.exp(log_mean))


def log_marginal_likelihood(kinds: np.ndarray, prior: Prior = UNIFORM) -> np.ndarray:
    """The log probability of a sequence of answers, averaged over the prior."""
    prior_a, prior_b = prior.shapes
    a, b = posterior_shapes(kinds, prior)
    before = _log_normalisers(prior_a, prior_b, prior.max_u)
    after = _log_normalisers(a, b, prior.max_u)
    return (after - before).sum(axis=-1) + counting.within_kinds(kinds)


def gibbs(
    kinds: np.ndarray,
    size: int,
    rng: np.random.Generator,
    prior: Prior = UNIFORM,
    chains: int = 4,
    warm_up: int = 100,
) -> np.ndarray:
    """Draws of the branches, for five answers or nine: (chains, size, ..., 6).

    Given which of the unsure NVCs were spare errors, the posterior is a product of Betas again.
    So the sampler draws in turn how many were spare, and the branches.
    """
    counts = counting.branch_counts(kinds)
    whole_unsure = np.rint(counts.unsure).astype(int)
    prior_a, prior_b = prior.shapes
    # These are the shapes if no unsure NVC was spare.
    a = prior_a + counts.taken
    b = prior_b + counts.passed + counts.unsure @ _PASSED_BY_REJECTION

    q = rng.uniform(*STARTING_RANGE, (chains, *a.shape))
    draws = []
    for _ in range(warm_up + size):
        spare = rng.binomial(whole_unsure, _chance_of_spare(q))
        # A fractional count may have been rounded up.
        spare = np.minimum(spare, counts.unsure)
        a_given_spare = a + spare @ _TAKEN_BY_SPARE_ERROR
        b_given_spare = b - spare @ _PASSED_BY_REJECTION
        q = cut_betas(a_given_spare, b_given_spare, prior.max_u, rng)
        draws.append(q)
    return np.stack(draws[warm_up:], axis=1)


def cut_betas(a: np.ndarray, b: np.ndarray, max_u: float, rng: np.random.Generator) -> np.ndarray:
    """One draw for each pair of shapes, (..., 6), with the branch u held below `max_u`."""
    q = rng.beta(a, b)
    too_high = q[..., tree.U] > max_u
    if too_high.any():
        redrawn = _draw_below(a[too_high, tree.U], b[too_high, tree.U], max_u, rng)
        q[too_high, tree.U] = redrawn
    return q


def _chance_of_spare(q: np.ndarray) -> np.ndarray:
    """For each max-quantifier, the chance that an NVC in figure 3 or 4 was a spare error."""
    leaves = tree.leaf_probabilities(q)
    spare = tree.SPARE * leaves.error
    return spare / (spare + leaves.nvc + NEARLY_ZERO)


def _draw_below(a: np.ndarray, b: np.ndarray, cut: float, rng: np.random.Generator) -> np.ndarray:
    """Draws from Betas that are cut off, by inverting their distribution functions."""
    mass = betainc(a, b, cut)
    uniform = 1 - rng.random(len(a))  # never 0, whose log is taken
    inverted = betaincinv(a, b, uniform * mass)

    # Where the mass below the cut underflows, the density there is all but exponential.
    log_density_slope = (a - 1) / cut - (b - 1) / (1 - cut)
    exponential = cut + np.log(uniform) / np.maximum(log_density_slope, 1)
    return np.where(mass > TINY_MASS, inverted, exponential)


def _log_normalisers(a: np.ndarray, b: np.ndarray, max_u: float) -> np.ndarray:
    """The log integral of x^(a-1) (1-x)^(b-1) over the range of each branch."""
    cut = np.ones(a.shape)
    cut[..., tree.U] = max_u
    mass = betainc(a, b, cut)
    tiny = mass < TINY_MASS
    logs = betaln(a, b) + np.log(np.where(tiny, 1, mass))
    logs[tiny] = _log_incomplete_beta(a[tiny], b[tiny], cut[tiny])
    return logs


def _log_incomplete_beta(a: np.ndarray, b: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The log integral from 0 to x, by a hypergeometric series that does not underflow."""
    series = hyp2f1(1, 1 - b, a + 1, x / (x - 1))
    return a * np.log(x) + (b - 1) * np.log1p(-x) + np.log(series / a)
