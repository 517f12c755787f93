"""A world is what the sampler explores. It gives a score, a proposal and a start.

`scenes.py` and `networks.py` are two worlds. To add another, subclass `World`. The chain,
unpacking and every scheme of reuse then work in it as they stand.

Hypotheses are passed as arrays with one row a hypothesis. What a row means is up to the world.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from itertools import permutations
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np
from scipy.special import rel_entr

from boundedmind.errors import InputError, choose, listing
from boundedmind.sampling.settings import Reading

# What has been observed: one name, or several.
Cue: TypeAlias = str | Sequence[str]


class Proposal(NamedTuple):
    """A proposed hypothesis h′ for each chain, with log φ(h | h′) − log φ(h′ | h) for eq. 4."""

    hypotheses: np.ndarray
    log_ratio: np.ndarray | float = 0.0


class World(ABC):
    """A space of hypotheses, each of which holds some of the world's `objects`.

    `prior` says how common each object is before any cue.
    """

    objects: tuple[str, ...]
    prior: np.ndarray
    # What messages call one of the objects.
    noun: ClassVar[str] = "object of this world"

    @abstractmethod
    def log_score(self, cue: Cue, hypotheses: np.ndarray) -> np.ndarray:
        """The log of P(cue | h) P(h) for each hypothesis h, up to a constant."""

    @abstractmethod
    def propose(
        self, hypotheses: np.ndarray, rng: np.random.Generator, reading: Reading
    ) -> Proposal:
        """A neighbour of each hypothesis."""

    @abstractmethod
    def start(self, examples: np.ndarray, rng: np.random.Generator, reading: Reading) -> np.ndarray:
        """For each row of positions in `objects`, a hypothesis that holds those objects."""

    @abstractmethod
    def holds(self, hypotheses: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Whether each hypothesis holds any of the objects that `members` marks."""

    def walk(
        self,
        cue: Cue,
        hypotheses: np.ndarray,
        steps: np.ndarray,
        members: np.ndarray,
        rng: np.random.Generator,
        reading: Reading,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Metropolis–Hastings (eq. 4), for many chains side by side.

        Each row of `hypotheses` takes its own number of `steps`. The results are how many of its
        samples fall in each set of `members` (chains × sets), and where it ended.
        """
        hypotheses = hypotheses.copy()
        scores = self.log_score(cue, hypotheses)
        hits = np.zeros((len(hypotheses), len(members)), dtype=int)
        for step in range(steps.max()):
            proposal = self.propose(hypotheses, rng, reading)
            proposed_scores = self.log_score(cue, proposal.hypotheses)

            # A chain that starts at an impossible hypothesis takes any way out.
            log_uniform = np.log1p(-rng.random(len(hypotheses)))
            is_accepted = log_uniform + scores <= proposed_scores + proposal.log_ratio
            is_running = step < steps
            moves = is_accepted & is_running
            hypotheses[moves] = proposal.hypotheses[moves]
            scores[moves] = proposed_scores[moves]

            hits[is_running] += self.satisfied(hypotheses[is_running], members)
        return hits, hypotheses

    def satisfied(self, hypotheses: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Whether a hypothesis holds an object that a query asks about, as hypotheses × queries."""
        return np.column_stack([self.holds(hypotheses, asked) for asked in members])

    def exact(self, cue: Cue, members: np.ndarray, k: int) -> float:
        """The true probability of any of the objects that `members` marks."""
        raise NoExactAnswer("This world has no exact answers.")

    def beliefs(self, cue: Cue) -> np.ndarray:
        """The posterior distribution by which two cues are compared."""
        raise NoExactAnswer("This world cannot compare cues, which adaptive reuse needs.")

    def common_cues(self) -> Sequence[str]:
        """Some cues that are often met, which set the scale of `threshold`."""
        raise NoExactAnswer("This world has no scale of divergences. Give a threshold.")

    @cached_property
    def initials(self) -> np.ndarray:
        """Each object's first letter."""
        return np.array([name[0] for name in self.objects])

    def index(self, name: str) -> int:
        """An object's position. An unknown name is refused, with the nearest known ones."""
        return position(name, self.objects, self.noun)

    def divergence(self, first: Cue, second: Cue, measure: str = "kl") -> float:
        """How far two cues' posteriors differ, in nats: "kl" (eq. 5) or Jensen–Shannon, "js"."""
        choose(measure, DIVERGENCES, "a divergence")
        return DIVERGENCES[measure](self.beliefs(first), self.beliefs(second))

    def threshold(self, measure: str = "kl") -> float:
        """The mean divergence between two common cues. Cues nearer than this count as similar.

        Divergences have no natural unit, since sharper worlds have larger ones. So what counts
        as similar has to be set on each world's own scale.
        """
        choose(measure, DIVERGENCES, "a divergence")
        if measure not in self._thresholds:
            beliefs = [self.beliefs(cue) for cue in self.common_cues()]
            divergences = [DIVERGENCES[measure](p, q) for p, q in permutations(beliefs, 2)]
            # A cue that rules hypotheses out is infinitely far from one that allows them.
            finite = [divergence for divergence in divergences if np.isfinite(divergence)]
            self._thresholds[measure] = float(np.mean(finite)) if finite else 0.0
        return self._thresholds[measure]

    @cached_property
    def _thresholds(self) -> dict[str, float]:
        return {}


class NoExactAnswer(InputError):
    """The exact posterior is out of reach. Sampling still works."""


def plain(name: str) -> str:
    """A name in lower case, with single spaces."""
    return " ".join(name.lower().split())


def observations(cue: Cue) -> tuple[str, ...]:
    """The plain names in a cue, each once."""
    names = [cue] if isinstance(cue, str) else cue
    return tuple(dict.fromkeys(plain(name) for name in names))


def position(name: str, names: tuple[str, ...], noun: str) -> int:
    """Where a name stands among `names`. An unknown one is refused, with the nearest."""
    if plain(name) not in names:
        near = listing(get_close_matches(plain(name), names, n=3, cutoff=0))
        article = "an" if noun[0] in "aeiou" else "a"
        raise InputError(f'"{name}" is not {article} {noun}. Nearest: {near}.')
    return names.index(plain(name))


def kl(p: np.ndarray, q: np.ndarray) -> float:
    """The Kullback–Leibler divergence of q from p (eq. 5)."""
    return float(rel_entr(p, q).sum())


def jensen_shannon(p: np.ndarray, q: np.ndarray) -> float:
    """The mean divergence of both distributions from their midpoint, which is symmetric."""
    midpoint = (p + q) / 2
    return (kl(p, midpoint) + kl(q, midpoint)) / 2


DIVERGENCES = {"kl": kl, "js": jensen_shannon}
