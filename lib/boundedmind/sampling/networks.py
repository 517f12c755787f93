"""The world of causes and effects: a noisy-OR network, such as diseases and their symptoms.

A hypothesis is a row of flags, one for each cause, that says which causes are present.
"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.special import softmax

from boundedmind import datasets
from boundedmind.errors import InputError, listing
from boundedmind.sampling.settings import Reading
from boundedmind.sampling.world import (
    Cue,
    NoExactAnswer,
    Proposal,
    World,
    observations,
    plain,
    position,
)

# The chance of an effect when none of its causes is present, in the 2017 paper.
LEAK = 0.01
# An exact answer visits every hypothesis, and twenty causes make a million of them.
MAX_EXACT_CAUSES = 20
# A threshold compares every pair of common cues over every hypothesis, so these are few.
COMMON_CUES = 8
ABSENT = "not "
# This stands in for the log of 0, and its exponential is exactly 0. Being finite, it still tells a
# hypothesis with one impossibility from one with two. So a chain that starts at an impossible
# hypothesis heads for a possible one, just as it does when the leak is tiny.
LOG_OF_IMPOSSIBLE = -1e4


@dataclass(frozen=True, eq=False, repr=False)
class Network(World):
    """Causes that occur independently, and effects that any one of them can produce.

    objects, effects
        The names of the causes and of the effects.
    prior
        The probability of each cause.
    strengths
        Causes × effects: the chance that a cause, if present, produces an effect.
    leak
        The chance that an effect occurs for none of these reasons.
    clusters, locality
        A label for each cause. A cause is `locality` times as likely to be proposed when its
        cluster has a cause that is present. At 1, the default, all causes are alike.

    A cue lists the effects that were seen. "not cough" says that an effect was looked for and is
    absent. Effects that the cue does not name are unknown.

    >>> network = Network(("flu", "cold"), ("fever",), [0.1, 0.2], [[0.8], [0.1]])
    >>> network.posterior("fever").round(2).to_dict()
    {'flu': 0.75, 'cold': 0.34}
    """

    objects: tuple[str, ...]
    effects: tuple[str, ...]
    prior: np.ndarray
    strengths: np.ndarray
    leak: float = LEAK
    clusters: tuple[str, ...] | None = None
    locality: float = 1.0
    noun: ClassVar[str] = "cause of the network"

    def __post_init__(self) -> None:
        object.__setattr__(self, "objects", tuple(plain(name) for name in self.objects))
        object.__setattr__(self, "effects", tuple(plain(name) for name in self.effects))
        object.__setattr__(self, "prior", np.asarray(self.prior, dtype=float))
        object.__setattr__(self, "strengths", np.asarray(self.strengths, dtype=float))
        _check(self)

    def __repr__(self) -> str:
        return f"<Network: {len(self.objects)} causes, {len(self.effects)} effects>"

    def log_prior(self, hypotheses: np.ndarray) -> np.ndarray:
        """The log of P(h). Causes are present or absent independently."""
        log_odds = np.log(self.prior) - np.log1p(-self.prior)
        return np.log1p(-self.prior).sum() + hypotheses @ log_odds

    def log_likelihood(self, cue: Cue, hypotheses: np.ndarray) -> np.ndarray:
        """The log of P(cue | h) by noisy-OR: an effect is absent only if every cause fails."""
        effects, is_present = self._observed(cue)
        log_failing = _log(1 - self.strengths[:, effects])
        log_absent = np.log1p(-self.leak) + hypotheses @ log_failing
        log_present = _log(-np.expm1(log_absent))
        return np.where(is_present, log_present, log_absent).sum(axis=-1)

    def log_score(self, cue: Cue, hypotheses: np.ndarray) -> np.ndarray:
        """The log of P(cue | h) P(h)."""
        return self.log_likelihood(cue, hypotheses) + self.log_prior(hypotheses)

    def flip_chances(self, hypotheses: np.ndarray) -> np.ndarray:
        """Hypotheses × causes: the chance that the next proposal adds or removes each cause."""
        weights = np.ones(hypotheses.shape)
        if self.clusters is not None and self.locality != 1:
            labels = np.array(self.clusters)
            same_cluster = labels[:, np.newaxis] == labels
            cluster_is_active = hypotheses.astype(float) @ same_cluster > 0
            weights[cluster_is_active] = self.locality
        return weights / weights.sum(axis=1, keepdims=True)

    def propose(
        self, hypotheses: np.ndarray, rng: np.random.Generator, reading: Reading
    ) -> Proposal:
        """Add or remove one cause, or redraw them all."""
        if reading.proposal == "all":
            return Proposal(rng.random(hypotheses.shape) < 0.5)
        forward = self.flip_chances(hypotheses)
        flipped = rng.multinomial(1, forward).astype(bool)
        proposed = hypotheses ^ flipped
        backward = self.flip_chances(proposed)
        return Proposal(proposed, np.log(backward[flipped] / forward[flipped]))

    def start(self, examples: np.ndarray, rng: np.random.Generator, reading: Reading) -> np.ndarray:
        """The hypothesis that the examples are present and no other cause is."""
        hypotheses = np.zeros((len(examples), len(self.objects)), dtype=bool)
        np.put_along_axis(hypotheses, examples, True, axis=1)
        return hypotheses

    def holds(self, hypotheses: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Whether any cause that `members` marks is present."""
        return (hypotheses & members).any(axis=-1)

    def all_hypotheses(self) -> np.ndarray:
        """Every combination of causes. Row r has cause c if r has the bit of value 2^c."""
        causes = len(self.objects)
        if causes > MAX_EXACT_CAUSES:
            raise NoExactAnswer(
                f"An exact answer for {causes} causes needs 2^{causes} hypotheses. It is computed "
                f"for up to {MAX_EXACT_CAUSES} causes."
            )
        rows = np.arange(2**causes, dtype=np.int32)[:, np.newaxis]
        bits = 2 ** np.arange(causes, dtype=np.int32)
        return (rows & bits) > 0

    def beliefs(self, cue: Cue) -> np.ndarray:
        """P(h | cue) for each row of `all_hypotheses`, by Bayes' rule (eq. 2)."""
        return softmax(self.log_score(cue, self.all_hypotheses()))

    def exact(self, cue: Cue, members: np.ndarray, k: int = 0) -> float:
        """The sum over hypotheses that hold a cause in `members`. Only scenes have a use for k."""
        return float(self.beliefs(cue) @ self.holds(self.all_hypotheses(), members))

    def posterior(self, cue: Cue) -> pd.Series:
        """The probability that each cause is present. Several can be, so the sum is not 1."""
        present = self.beliefs(cue) @ self.all_hypotheses()
        return pd.Series(present, self.objects, name=", ".join(observations(cue)))

    def common_cues(self) -> list[str]:
        """The effects that the causes produce most often."""
        rates = self.prior @ self.strengths
        commonest = np.argsort(-rates)[:COMMON_CUES]
        return [self.effects[place] for place in commonest if rates[place] > 0]

    def _observed(self, cue: Cue) -> tuple[list[int], np.ndarray]:
        """The positions of the effects that a cue names, and whether each is present."""
        found: dict[int, bool] = {}
        for name in observations(cue):
            is_present = name in self.effects or not name.startswith(ABSENT)
            effect = name if is_present else name.removeprefix(ABSENT)
            place = position(effect, self.effects, "effect of the network")
            if place in found:
                raise InputError(f'The cue has "{effect}" both present and absent. Keep one.')
            found[place] = is_present
        if self.leak == 0:
            self._check_possible(found)
        return list(found), np.array(list(found.values()), dtype=bool)

    def _check_possible(self, is_present: dict[int, bool]) -> None:
        """With no leak, each effect that is present needs a cause that the absent ones allow."""
        absent = [place for place in is_present if not is_present[place]]
        is_allowed = (self.strengths[:, absent] < 1).all(axis=1)
        for place in is_present:
            if is_present[place] and not self.strengths[is_allowed, place].any():
                raise InputError(
                    f'Nothing in the network can cause "{self.effects[place]}" and fit the rest of '
                    "the cue. Give it a leak."
                )


def _log(chances: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(chances).clip(min=LOG_OF_IMPOSSIBLE))


def _check(network: Network) -> None:
    """Refuse a network whose parts do not fit together, or are no probabilities."""
    causes = len(network.objects)
    effects = len(network.effects)
    if not causes or not effects:
        raise InputError("A network needs at least one cause and one effect.")
    for names in (network.objects, network.effects):
        repeated = sorted({f'"{name}"' for name in names if names.count(name) > 1})
        if repeated:
            raise InputError(f"The network has {listing(repeated, 'and')} twice. Rename one.")
        if "" in names:
            raise InputError("A cause or an effect of the network has no name. Give it one.")
    if network.prior.shape != (causes,) or network.strengths.shape != (causes, effects):
        raise InputError(f"Give {causes} priors, and strengths of the shape {causes} × {effects}.")
    if not np.all((network.prior > 0) & (network.prior < 1)):
        raise InputError("Give each cause a prior above 0 and below 1.")
    if not np.all((network.strengths >= 0) & (network.strengths <= 1)):
        raise InputError("A strength is a probability. Give each from 0 to 1.")
    if not 0 <= network.leak < 1:
        raise InputError("The leak is a probability. Give one from 0 up to, but not including, 1.")
    if network.clusters is not None and len(network.clusters) != causes:
        raise InputError(f"Give a cluster for each of the {causes} causes, or none.")
    if not 0 < network.locality < np.inf:
        raise InputError("Give a locality above 0.")


@cache
def diseases() -> Network:
    """The invented diseases and symptoms of Dasgupta, Schulz & Gershman (2017)."""
    table = datasets.table("diseases_2017").set_index("disease")
    strengths = table.drop(columns=["cluster", "prior"])
    return Network(
        objects=tuple(table.index),
        effects=tuple(strengths.columns),
        prior=table["prior"].to_numpy(),
        strengths=strengths.to_numpy(),
        clusters=tuple(table["cluster"]),
    )
