"""Judging a query by a few samples: where the chains start, and what they count.

Nothing here knows what a hypothesis is. That is left to the `World`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boundedmind.errors import InputError
from boundedmind.sampling.queries import Query
from boundedmind.sampling.settings import DEFAULT, Reading
from boundedmind.sampling.world import World


class Run(NamedTuple):
    """What many people's chains leave behind.

    `shares` (queries × people) is the share of a person's samples that satisfy each query, which
    is their judgment of it. `last` (people × chains × hypothesis) is where each chain ended.
    """

    shares: np.ndarray
    last: np.ndarray


def stand_in_chances(model: World, query: Query, reading: Reading = DEFAULT) -> np.ndarray:
    """For each object, the chance that it stands in for an example in a packed question."""
    kind = reading.packed_start.removesuffix("_in_query")
    power = {"uniform": 0, "prior": 1, "tempered": reading.beta}[kind]
    weights = model.prior**power
    if reading.packed_start.endswith("_in_query"):
        weights = np.where(query.members(model), weights, 0)
    return weights / weights.sum()


def starts(
    model: World,
    query: Query,
    people: int,
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
) -> np.ndarray:
    """The hypothesis with which each chain begins, as people × chains × hypothesis."""
    # Each person has the examples in an order of their own: people × examples.
    if query.unpack:
        named = [model.index(name) for name in query.unpack]
        examples = rng.permuted(np.tile(named, (people, 1)), axis=1)
    else:
        chances = stand_in_chances(model, query, reading)
        examples = rng.choice(len(chances), (people, reading.examples), p=chances)

    # The examples are dealt to the chains, which get one row each.
    if reading.chains == "each":
        dealt = examples.reshape(-1, 1)
    elif reading.chains == "one":
        dealt = examples[:, :1]
    else:
        dealt = examples

    hypotheses = model.start(dealt, rng, reading)
    return hypotheses.reshape(people, -1, hypotheses.shape[-1])


def chain_lengths(samples: int, chains: int) -> np.ndarray:
    """Share the samples among the chains. The first chains take what does not divide evenly."""
    each, left_over = divmod(samples, chains)
    lengths = np.full(chains, each)
    lengths[:left_over] += 1
    return lengths


def sample(
    model: World,
    query: Query,
    samples: int,
    people: int,
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
    also: Sequence[Query] = (),
    begin: np.ndarray | None = None,
) -> Run:
    """Let each of many people answer a query, and score their samples on the queries in `also`.

    The chains begin at `begin` (people × chains × hypothesis) if given, and otherwise at `starts`.
    """
    members = np.array([scored.members(model) for scored in (query, *also)])
    if samples < 1 or people < 1:
        raise InputError("A judgment needs at least one sample and one simulated person.")
    if not members[0].any():
        raise InputError(f"No {model.noun} fits the question. Ask about other letters.")
    if begin is None:
        begin = starts(model, query, people, rng, reading)

    # A walk knows nothing of people, so it gets one row for each chain.
    chains = begin.shape[1]
    first = begin.reshape(people * chains, -1)
    lengths = np.tile(chain_lengths(samples, chains), people)
    steps = np.maximum(lengths - 1, 0) if reading.count_start else lengths
    hits, last = model.walk(query.cue, first, steps, members, rng, reading)
    if reading.count_start:
        has_samples = lengths > 0
        hits[has_samples] += model.satisfied(first[has_samples], members)

    hits_by_person = hits.reshape(people, chains, len(members)).sum(axis=1)
    return Run(shares=hits_by_person.T / samples, last=last.reshape(begin.shape))
