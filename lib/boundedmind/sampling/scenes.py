"""The world of scenes: which things occur together in a photograph.

A scene has one *topic*, such as a bedroom or a street, and all its objects are drawn from that
topic. A hypothesis lists the positions in `objects` of the k objects that are hidden.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.special import logsumexp, softmax

from boundedmind import datasets
from boundedmind.errors import InputError
from boundedmind.files import writing
from boundedmind.sampling.settings import Reading
from boundedmind.sampling.world import Cue, Proposal, World, observations, plain

FORMAT_VERSION = 1
COMMON_CUES = 30


@dataclass(frozen=True, eq=False, repr=False)
class SceneModel(World):
    """`weights` is P(topic) and `topics` is P(object | topic). `seen` counts scenes by object.

    `synonyms` maps other names to names in `objects`.
    """

    objects: tuple[str, ...]
    weights: np.ndarray
    topics: np.ndarray
    seen: np.ndarray
    synonyms: Mapping[str, str] = field(default_factory=dict)
    noun: ClassVar[str] = "object of the scene model"

    def __init_subclass__(cls) -> None:
        """The compiled walk knows only this world's own score and proposal."""
        if "walk" not in vars(cls):
            cls.walk = World.walk  # type: ignore[method-assign]

    def __repr__(self) -> str:
        return f"<SceneModel: {len(self.objects)} objects, {len(self.weights)} topics>"

    @cached_property
    def prior(self) -> np.ndarray:  # type: ignore[override]
        """P(object), before any cue."""
        return self.weights @ self.topics

    def index(self, name: str) -> int:
        """An object's position. An unknown name is refused, with the nearest known ones."""
        return super().index(self.synonyms.get(plain(name), name))

    def topics_given(self, cue: Cue) -> np.ndarray:
        """P(topic | the objects seen), by Bayes' rule (eq. 2)."""
        seen = sorted({self.index(name) for name in observations(cue)})
        with np.errstate(divide="ignore"):  # a topic may rule an object out
            log_joint = np.log(self.weights) + np.log(self.topics[:, seen]).sum(axis=1)
        if np.isneginf(log_joint).all():
            raise InputError("No topic of the scene model has all these cues. Leave one out.")
        return softmax(log_joint)

    def posterior(self, cue: Cue) -> pd.Series:
        """P(one hidden object | cue)."""
        return pd.Series(self.beliefs(cue), self.objects, name=", ".join(observations(cue)))

    def beliefs(self, cue: Cue) -> np.ndarray:
        """Cues are compared by what they say about one hidden object."""
        return self.topics_given(cue) @ self.topics

    def common_cues(self) -> list[str]:
        """The objects with the highest prior."""
        commonest = np.argsort(-self.prior)[:COMMON_CUES]
        return [self.objects[place] for place in commonest]

    def exact(self, cue: Cue, members: np.ndarray, k: int) -> float:
        """One minus the chance that all k hidden objects lie outside `members`."""
        inside = self.topics @ members
        return float(1 - self.topics_given(cue) @ (1 - inside) ** k)

    def log_score(self, cue: Cue, hypotheses: np.ndarray) -> np.ndarray:
        """The log probability of each row of objects, summed over the topics that it may have."""
        with np.errstate(divide="ignore"):
            by_topic = np.log(self.topics.T[hypotheses]).sum(axis=1)
        return logsumexp(by_topic, b=self.topics_given(cue), axis=1)

    def propose(
        self, hypotheses: np.ndarray, rng: np.random.Generator, reading: Reading
    ) -> Proposal:
        """Swap one object, or all, for any other. Every object is as likely to be proposed."""
        redrawn = rng.integers(len(self.objects), size=hypotheses.shape)
        if reading.proposal == "all":
            return Proposal(redrawn)
        chains, k = hypotheses.shape
        place = rng.integers(k, size=(chains, 1))
        return Proposal(np.where(np.arange(k) == place, redrawn, hypotheses))

    def walk(
        self,
        cue: Cue,
        hypotheses: np.ndarray,
        steps: np.ndarray,
        members: np.ndarray,
        rng: np.random.Generator,
        reading: Reading,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The same walk as any world's, compiled. Tests hold both to one distribution."""
        from boundedmind.sampling.engine.kernel import run_chains  # Numba is slow to import

        weights = self.topics_given(cue)
        return run_chains(weights, self.topics, hypotheses, steps, members, rng, reading.proposal)

    def start(self, examples: np.ndarray, rng: np.random.Generator, reading: Reading) -> np.ndarray:
        """The examples, with random objects in the places that are left."""
        named = examples[:, : reading.k]
        weights = self.prior if reading.others == "prior" else np.ones(len(self.objects))
        shape = (len(named), reading.k - named.shape[1])
        others = rng.choice(len(self.objects), shape, p=weights / weights.sum())
        return np.hstack([named, others])

    def holds(self, hypotheses: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Whether any hidden object is one that `members` marks."""
        return members[hypotheses].any(axis=-1)

    def to_dict(self) -> dict[str, Any]:
        """The model as plain values, ready for JSON."""
        saved = {
            "format_version": FORMAT_VERSION,
            "objects": list(self.objects),
            "weights": self.weights.tolist(),
            "topics": self.topics.tolist(),
            "seen": self.seen.tolist(),
        }
        if self.synonyms:
            saved["synonyms"] = dict(self.synonyms)
        return saved

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, which `open_scenes` reads."""
        with writing(path) as scratch:
            scratch.write_text(json.dumps(self.to_dict()), encoding="utf-8")


def open_scenes(path: str | Path) -> SceneModel:
    """A scene model that `SceneModel.save` wrote.

    >>> from boundedmind import datasets
    >>> beside_a_car = open_scenes(datasets.path("scene_model.json")).posterior("car")
    >>> bool(beside_a_car["road"] > beside_a_car["bed"])
    True
    """
    try:
        saved = json.loads(Path(path).read_text(encoding="utf-8"))
        newer = saved["format_version"] > FORMAT_VERSION
        if not newer:
            weights = np.array(saved["weights"])
            topics = np.array(saved["topics"]).reshape(len(weights), len(saved["objects"]))
            seen = np.array(saved["seen"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is missing or is no scene model. Make one with `save`."
        ) from error
    if newer:
        raise InputError(f"{path} was saved by a newer boundedmind. Upgrade to open it.")
    # Saved probabilities may be rounded, so they are made to sum to 1 again.
    topics = topics / topics.sum(axis=1, keepdims=True)
    weights = weights / weights.sum()
    return SceneModel(tuple(saved["objects"]), weights, topics, seen, saved.get("synonyms", {}))


@cache
def ade20k() -> SceneModel:
    """The bundled model, fitted to the photographs of ADE20K (Zhou et al., 2017)."""
    return open_scenes(datasets.path("scene_model.json"))
