"""What one answer leaves behind for the next. A scheme maps a `Pair` to the second judgments."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress

import numpy as np

from boundedmind.sampling.chains import Run, sample
from boundedmind.sampling.queries import Query
from boundedmind.sampling.settings import DEFAULT, SAMPLES, Reading
from boundedmind.sampling.world import World, observations


@dataclass(frozen=True, eq=False)
class Pair:
    """Many people answering two questions in a row. Every scheme sees the same draws."""

    model: World
    first: Query
    second: Query
    rng: np.random.Generator = field(repr=False)
    n_1: int = SAMPLES
    n_2: int = SAMPLES
    people: int = 1000
    reading: Reading = DEFAULT

    @cached_property
    def memory(self) -> Run:
        """The samples of the first question, scored on both."""
        return sample(
            self.model, self.first, self.n_1, self.people, self.rng, self.reading, [self.second]
        )

    @property
    def answer(self) -> np.ndarray:
        """The first judgments."""
        return self.memory.shares[0]

    @cached_property
    def fresh(self) -> np.ndarray:
        """The second judgments, from new samples only."""
        return self.judge(self.second)

    @cached_property
    def remainder(self) -> np.ndarray | None:
        """Judgments of what the second question adds, or None if it does not contain the first."""
        old = self.first.members(self.model)
        new = self.second.members(self.model)
        if (old & ~new).any():
            return None
        added = tuple(compress(self.model.objects, new & ~old))
        return self.judge(Query(self.second.cue, objects=added)) if added else np.zeros(self.people)

    def judge(self, query: Query, begin: np.ndarray | None = None) -> np.ndarray:
        """Spend the second question's samples on a query."""
        run = sample(self.model, query, self.n_2, self.people, self.rng, self.reading, begin=begin)
        return run.shares[0]


Scheme = Callable[[Pair], np.ndarray]


def no_reuse(pair: Pair) -> np.ndarray:
    """Answer the second question from scratch."""
    return pair.fresh


def reuse_samples(pair: Pair) -> np.ndarray:
    """Pool the old samples with the new, whatever the cue (the paper's Appendix)."""
    return (pair.n_1 * pair.memory.shares[1] + pair.n_2 * pair.fresh) / (pair.n_1 + pair.n_2)


def reuse_summary(pair: Pair) -> np.ndarray:
    """Add the old answer to a judgment of the rest, whatever the cue (the paper's Appendix).

    The sum can exceed 1. Where the old answer is no part of the new one, nothing is reused.
    """
    return pair.fresh if pair.remainder is None else pair.answer + pair.remainder


def noisy_or(pair: Pair) -> np.ndarray:
    """As `reuse_summary`, but combine the two as independent events."""
    return pair.fresh if pair.remainder is None else 1 - (1 - pair.answer) * (1 - pair.remainder)


def adaptive(
    pair: Pair, scheme: Scheme = reuse_summary, measure: str = "kl", threshold: float | None = None
) -> np.ndarray:
    """Reuse only if the two cues give similar posteriors (eq. 5).

    The paper gives no `threshold`. By default it is the world's own: see `World.threshold`.
    """
    if set(observations(pair.first.cue)) == set(observations(pair.second.cue)):
        return scheme(pair)
    distance = pair.model.divergence(pair.first.cue, pair.second.cue, measure)
    limit = pair.model.threshold(measure) if threshold is None else threshold
    return scheme(pair) if distance <= limit else pair.fresh


def anchoring(pair: Pair, weight: float = 0.5) -> np.ndarray:
    """Move towards the old number, whatever it was the answer to."""
    return (1 - weight) * pair.fresh + weight * pair.answer


def continue_chain(pair: Pair) -> np.ndarray:
    """Start where the first question's chains ended, and count only the new samples."""
    return pair.judge(replace(pair.second, unpack=()), begin=pair.memory.last)


SCHEMES: dict[str, Scheme] = {
    "none": no_reuse,
    "samples": reuse_samples,
    "summary": reuse_summary,
    "noisy_or": noisy_or,
    "adaptive": adaptive,
    "adaptive_samples": partial(adaptive, scheme=reuse_samples),
    "anchoring": anchoring,
    "continue": continue_chain,
}
