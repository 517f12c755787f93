"""Two accounts of judging from a few samples. Probabilities here run from 0 to 1.

The Bayesian sampler (Zhu, Sanborn & Chater, 2020) counts its samples correctly, and tempers the
count with a prior. Probability theory plus noise (Costello & Watts, 2014, 2016) misreads some
samples, and reports the count as it is.
"""

import numpy as np

Number = float | np.ndarray


def sampler_estimate(hits: Number, n: Number, beta: Number) -> Number:
    """The judgment after `hits` in `n` samples: the posterior mean under a Beta(β, β) prior.

    >>> sampler_estimate(hits=0, n=3, beta=1)
    0.2
    """
    return (hits + beta) / (n + 2 * beta)


def sampler_d(n: Number, beta: Number) -> Number:
    """How far the sampler's mean judgment of something impossible lies above 0."""
    return beta / (n + 2 * beta)


def mean_judgment(p: Number, d: Number) -> Number:
    """The mean judgment of a probability under either account: pulled towards a half.

    Under the noise account, `d` is the chance of misreading a sample.
    """
    return (1 - 2 * d) * p + d


def noisy_conditional(p_a: Number, p_b: Number, p_both: Number, d: Number) -> Number:
    """The noise account's judgment of A given B: of samples read as B, the share read as A."""
    read_as_both = (1 - 2 * d) ** 2 * p_both + d * (1 - 2 * d) * (p_a + p_b) + d**2
    read_as_b = mean_judgment(p_b, d)
    return read_as_both / read_as_b
