"""Judging a query by a few samples. What the papers leave unstated is an option of `Reading`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.sampling.engine.kernel import run_chains
from boundedmind.sampling.queries import Query
from boundedmind.sampling.scenes import SceneModel

SAMPLES = 230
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
        if not (1 <= self.k <= 20 and self.examples >= 1):
            raise InputError("Give from 1 to 20 hidden objects, and at least one example.")


DEFAULT = Reading()


class Run(NamedTuple):
    """Sets × people: the share of samples in each set. People × chains × k: the last states."""

    shares: np.ndarray
    last: np.ndarray


def starts(
    model: SceneModel,
    query: Query,
    people: int,
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
) -> np.ndarray:
    """People × chains × k: where each chain begins."""

    def draw(how: str, shape: tuple[int, ...]) -> np.ndarray:
        p = model.prior if how.startswith("prior") else np.ones(len(model.objects))
        p = p * query.members(model) if how.endswith("in_query") else p
        return rng.choice(len(p), shape, p=p / p.sum())

    if query.unpack:
        named = np.tile([model.index(name) for name in query.unpack], (people, 1))
        named = rng.permuted(named, axis=1)
    else:
        named = draw(reading.packed_start, (people, reading.examples))
    seeds = {
        "each": named[..., None],
        "one": named[:, :1, None],
        "together": named[:, None, : reading.k],
    }
    first = seeds[reading.chains]
    others = draw(reading.others, (*first.shape[:2], reading.k - first.shape[2]))
    return np.concatenate([first, others], axis=-1)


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
    """Let each of many people answer a query, and score their samples on the queries in `also`."""
    members = np.array([q.members(model) for q in (query, *also)])
    if samples < 1 or people < 1:
        raise InputError("A judgment needs at least one sample and one simulated person.")
    if not members[0].any():
        raise InputError("No object of the scene model fits the question. Ask about other letters.")
    begin = starts(model, query, people, rng, reading) if begin is None else begin
    chains, flat = begin.shape[1], begin.reshape(-1, reading.k)
    lengths = np.tile(samples // chains + (np.arange(chains) < samples % chains), people)
    counted = (lengths > 0) & reading.count_start
    weights = model.topics_given(query.cue)
    hits, last = run_chains(
        weights, model.topics, flat, lengths - counted, members, rng, reading.proposal
    )
    if reading.count_start:
        hits += (members[:, flat].any(axis=-1) & counted).T
    return Run(hits.reshape(people, chains, -1).sum(axis=1).T / samples, last.reshape(begin.shape))
