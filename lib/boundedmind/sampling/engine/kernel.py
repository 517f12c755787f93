"""`metropolis` for many chains at once, compiled. It keeps counts and never the chains.

Each chain has its own random stream, so the draws do not depend on the number of threads.
"""

import numpy as np
from joblib import Parallel, cpu_count, delayed
from numba import int64, njit, uint64

from boundedmind.inference.compiled.compiler import compiler

# Below this many steps, starting threads costs more than it saves.
THREADED_FROM = 1_000_000
# A step divides by the probability of the object that leaves, so none may be zero. This stands
# in for zero: it is too small to be sampled, yet a product of `settings.MAX_HIDDEN_OBJECTS` of them
# is still a float above zero. That matters, since no later step could restore a term that is zero.
# A chain that starts at an impossible hypothesis thus heads for a possible one, where `World.walk`
# takes any step. Fitted models rule no object out, so only one made by hand can show this.
IMPOSSIBLE = 1e-14


def run_chains(
    weights: np.ndarray,
    topics: np.ndarray,
    starts: np.ndarray,
    steps: np.ndarray,
    members: np.ndarray,
    rng: np.random.Generator,
    proposal: str = "one",
    threads: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """How many samples of each chain fall in each set of `members`, and each chain's last state.

    `weights` is P(topic | cue), `topics` is topics × objects, `starts` is chains × k, and
    `members` is sets × objects. The results are chains × sets and chains × k.
    """
    states = np.array(starts, dtype=np.int64, order="C")
    steps = np.broadcast_to(steps, len(states)).astype(np.int64)
    seeds = rng.integers(2**64, size=len(states), dtype=np.uint64)
    hits = np.zeros((len(states), len(members)), dtype=np.int64)
    # Scaling each object to about 1 keeps a product of k of them in range.
    scaled = topics.T * topics.shape[1]
    table = np.ascontiguousarray(np.maximum(scaled, IMPOSSIBLE))
    change_all = proposal == "all"

    if not threads:
        threads = cpu_count() if steps.sum() > THREADED_FROM else 1
    cuts = np.linspace(0, len(states), threads + 1).astype(int)
    # Slices are views, so each thread writes straight into its part of `states` and `hits`.
    parts = [slice(start, stop) for start, stop in zip(cuts, cuts[1:])]
    Parallel(threads, backend="threading")(
        delayed(_walk)(
            weights, table, members, change_all, states[part], steps[part], seeds[part], hits[part]
        )
        for part in parts
    )
    return hits, states


@njit(inline="always")
def _random(seed: np.uint64) -> tuple[np.uint64, np.uint64]:
    """The next state and 64 random bits of SplitMix64 (Steele, Lea & Flood, 2014)."""
    seed = seed + uint64(0x9E3779B97F4A7C15)
    z = (seed ^ (seed >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return seed, z ^ (z >> uint64(31))


@njit(inline="always")
def _below(bits: np.uint64, n: int) -> int:
    """A whole number below n, from the low 32 bits."""
    return int64(((bits & uint64(0xFFFFFFFF)) * uint64(n)) >> uint64(32))


@njit(inline="always")
def _uniform(bits: np.uint64) -> float:
    """A number from 0 up to 1, from the high 53 bits, which are as many as a float holds."""
    return int64(bits >> uint64(11)) * 2.0**-53


@njit(inline="always")
def _probability(weights: np.ndarray, table: np.ndarray, h: np.ndarray, terms: np.ndarray) -> float:
    """P(h | d), which is a sum with one term for each topic. Fills `terms` with those."""
    total = 0.0
    for t in range(len(weights)):
        term = weights[t]
        for i in range(len(h)):
            term *= table[h[i], t]
        terms[t] = term
        total += term
    return total


@compiler(nogil=True, fastmath=True)
def _walk(
    weights: np.ndarray,
    table: np.ndarray,
    members: np.ndarray,
    change_all: bool,
    states: np.ndarray,
    steps: np.ndarray,
    seeds: np.ndarray,
    hits: np.ndarray,
) -> None:
    """Run each chain, add its counts to `hits`, and leave its last state in `states`.

    `h` is the current hypothesis, and `terms` holds each topic's part of its probability. To swap
    one object, each term is divided by the object that leaves and multiplied by the one that
    comes. The loops are written out, since Numba runs them faster than operations on short arrays.
    """
    objects, topics = table.shape
    k = states.shape[1]
    inverse = 1 / table
    terms = np.empty(topics)
    h = np.empty(k, np.int64)
    new = np.empty(k, np.int64)
    for chain in range(len(states)):
        for i in range(k):
            h[i] = states[chain, i]
        seed = seeds[chain]
        current = _probability(weights, table, h, terms)
        since = 0
        # One more turn than there are steps, in which the last state is counted.
        for step in range(steps[chain] + 1):
            proposed = 0.0
            if change_all:
                for i in range(k):
                    seed, bits = _random(seed)
                    new[i] = _below(bits, objects)
                proposed = _probability(weights, table, new, terms)
            else:
                seed, bits = _random(seed)
                place = _below(bits >> uint64(32), k)
                choice = _below(bits, objects)
                leaving = h[place]
                for t in range(topics):
                    proposed += terms[t] * inverse[leaving, t] * table[choice, t]
            seed, bits = _random(seed)
            last = step == steps[chain]
            if not last and _uniform(bits) * current >= proposed:
                continue
            # A state is counted when it is left, for all the steps that it lasted.
            for m in range(len(members)):
                inside = False
                for i in range(k):
                    inside |= members[m, h[i]]
                hits[chain, m] += (step - since) if inside else 0
            if last:
                break
            if change_all:
                for i in range(k):
                    h[i] = new[i]
            else:
                for t in range(topics):
                    terms[t] *= inverse[leaving, t] * table[choice, t]
                h[place] = choice
            current = proposed
            since = step
        for i in range(k):
            states[chain, i] = h[i]
