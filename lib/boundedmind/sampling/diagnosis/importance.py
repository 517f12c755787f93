"""Importance sampling, the rival to a chain: all hypotheses are drawn at once, and weighted."""

import numpy as np
from scipy.special import softmax

from boundedmind.sampling.networks import Network
from boundedmind.sampling.queries import Query
from boundedmind.sampling.settings import DEFAULT


def importance_judgments(
    network: Network,
    query: Query,
    samples: int,
    people: int,
    rng: np.random.Generator,
    scored: Query | None = None,
) -> np.ndarray:
    """Each person's judgment from hypotheses drawn from the prior and weighted by likelihood.

    Each example that the question names is one more hypothesis, as the 2017 paper suggests.
    """
    hypotheses = rng.random((people, samples, len(network.objects))) < network.prior
    if query.unpack:
        examples = np.array([[network.index(name)] for name in query.unpack])
        prompted = network.start(examples, rng, DEFAULT)
        hypotheses = np.concatenate([hypotheses, np.tile(prompted, (people, 1, 1))], axis=1)
    weights = softmax(network.log_likelihood(query.cue, hypotheses), axis=1)
    hit = network.holds(hypotheses, (scored or query).members(network))
    return (weights * hit).sum(axis=1)
