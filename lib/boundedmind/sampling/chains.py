"""Judging a query by a few samples. What the papers leave unstated is an option of `Reading`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.sampling.engine.kernel import run_chains
from boundedmind.sampling.queries import Query
from boundedmind.sampling.scenes import SceneModel

# The number of samples that Dasgupta, Schulz & Gershman (2017) fitted to people.
SAMPLES = 230
MAX_HIDDEN_OBJECTS = 20
OPTIONS = {
    "proposal": ("one", "all"),
    "others": ("uniform", "prior"),
    "packed_start": ("prior", "uniform", "prior_in_query", "uniform_in_query"),
    "chains": ("each", "one", "together"),
}


@dataclass(frozen=True)
class Reading:
    """One way to fill the gaps in the papers' description of the sampler.

    proposal
        A step redraws "one" object or "all".
    others
        The objects that the wording does not name start "uniform" or from the "prior".
    packed_start
        What stands in for an example when there is none: any object, or one that is asked about,
        drawn from the prior or uniformly.
    chains
        "each" example starts a chain, and they share the samples; "one" example, picked at
        random, starts a single chain; or all examples start one chain "together".
    k, examples
        The number of hidden objects, and of stand-ins in a packed question.
    count_start
        Whether the starting hypothesis is itself the first sample.

    Of the readings with local steps, the default is the nearest to people's means in Dasgupta,
    Schulz & Gershman (2017).

    >>> from boundedmind import judge
    >>> judge("table", "c", reading=Reading(k=2)).exact < judge("table", "c").exact
    True
    """

    proposal: str = "one"
    others: str = "uniform"
    packed_start: str = "uniform_in_query"
    chains: str = "one"
    k: int = 6
    examples: int = 3
    count_start: bool = False

    def __post_init__(self) -> None:
        for name, options in OPTIONS.items():
            choose(getattr(self, name), options, f"an option for {name}")
        if not (1 <= self.k <= MAX_HIDDEN_OBJECTS and self.examples >= 1):
            raise InputError(
                f"Give from 1 to {MAX_HIDDEN_OBJECTS} hidden objects, and at least one example."
            )


DEFAULT = Reading()


class Run(NamedTuple):
    """What many people's chains leave behind.

    `shares` (queries × people) is the share of a person's samples that satisfy each query, which
    is their judgment of it. `last` (people × chains × k) holds the objects where each chain ended.
    """

    shares: np.ndarray
    last: np.ndarray


def starts(
    model: SceneModel,
    query: Query,
    people: int,
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
) -> np.ndarray:
    """The objects with which each chain begins, as people × chains × k."""
    # Each person has the examples in an order of their own: people × examples.
    if query.unpack:
        named = [model.index(name) for name in query.unpack]
        examples = rng.permuted(np.tile(named, (people, 1)), axis=1)
    else:
        shape = (people, reading.examples)
        examples = _draw_objects(model, query, reading.packed_start, shape, rng)

    # The examples are dealt to the chains: people × chains × examples in a chain.
    if reading.chains == "each":
        dealt = examples[:, :, np.newaxis]
    elif reading.chains == "one":
        dealt = examples[:, np.newaxis, :1]
    else:
        dealt = examples[:, np.newaxis, : reading.k]

    # Other objects fill the places that are left.
    _, chains, filled = dealt.shape
    others = _draw_objects(model, query, reading.others, (people, chains, reading.k - filled), rng)
    return np.concatenate([dealt, others], axis=-1)


def sample(
    model: SceneModel,
    query: Query,
    samples: int,
    people: int,
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
    also: Sequence[Query] = (),
    begin: np.ndarray | None = None,
) -> Run:
    """Let each of many people answer a query, and score their samples on the queries in `also`.

    The chains begin at `begin` (people × chains × k) if it is given, and otherwise at `starts`.
    """
    members = np.array([scored.members(model) for scored in (query, *also)])
    if samples < 1 or people < 1:
        raise InputError("A judgment needs at least one sample and one simulated person.")
    if not members[0].any():
        raise InputError("No object of the scene model fits the question. Ask about other letters.")
    if begin is None:
        begin = starts(model, query, people, rng, reading)

    # The compiled sampler knows nothing of people, so it gets one row for each chain.
    chains = begin.shape[1]
    first_states = begin.reshape(people * chains, reading.k)
    lengths = np.tile(_chain_lengths(samples, chains), people)
    steps = np.maximum(lengths - 1, 0) if reading.count_start else lengths
    weights = model.topics_given(query.cue)
    hits, last_states = run_chains(
        weights, model.topics, first_states, steps, members, rng, reading.proposal
    )
    if reading.count_start:
        has_samples = lengths > 0
        hits[has_samples] += _satisfied(first_states[has_samples], members)

    hits_by_person = hits.reshape(people, chains, len(members)).sum(axis=1)
    return Run(shares=hits_by_person.T / samples, last=last_states.reshape(begin.shape))


def _draw_objects(
    model: SceneModel, query: Query, how: str, shape: tuple[int, ...], rng: np.random.Generator
) -> np.ndarray:
    """Random objects, drawn as an option such as "prior" or "uniform_in_query" says."""
    weights = model.prior if how.startswith("prior") else np.ones(len(model.objects))
    if how.endswith("in_query"):
        weights = np.where(query.members(model), weights, 0)
    return rng.choice(len(weights), shape, p=weights / weights.sum())


def _chain_lengths(samples: int, chains: int) -> np.ndarray:
    """Share the samples among the chains. The first chains take what does not divide evenly."""
    each, left_over = divmod(samples, chains)
    lengths = np.full(chains, each)
    lengths[np.arange(chains) < left_over] += 1
    return lengths


def _satisfied(states: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Whether a state holds an object that a query asks about, as states × queries."""
    asked_about = members[:, states]  # queries × states × k
    return np.transpose(asked_about.any(axis=-1))
