"""A topic model of which things occur together: the world that judgments are about."""

import json
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import rel_entr

from boundedmind import datasets
from boundedmind.errors import InputError, choose, listing
from boundedmind.files import writing
from boundedmind.released import moved_from

FORMAT_VERSION = 1


def plain(name: str) -> str:
    """A name in lower case, with single spaces."""
    return " ".join(name.lower().split())


@dataclass(frozen=True, eq=False, repr=False)
class SceneModel:
    """`weights` is P(topic) and `topics` is P(object | topic). `seen` counts scenes by object."""

    objects: tuple[str, ...]
    weights: np.ndarray
    topics: np.ndarray
    seen: np.ndarray

    def __repr__(self) -> str:
        return f"<SceneModel: {len(self.objects)} objects, {len(self.weights)} topics>"

    @cached_property
    def initials(self) -> np.ndarray:
        """Each object's first letter."""
        return np.array([name[0] for name in self.objects])

    @property
    def prior(self) -> np.ndarray:
        """P(object), before any cue."""
        return self.weights @ self.topics

    def index(self, name: str) -> int:
        """An object's position. An unknown name is refused, with the nearest known ones."""
        if plain(name) not in self.objects:
            near = listing(get_close_matches(plain(name), self.objects, n=3, cutoff=0))
            raise InputError(f'"{name}" is not an object of the scene model. Nearest: {near}.')
        return self.objects.index(plain(name))

    def topics_given(self, cue: str) -> np.ndarray:
        """P(topic | cue), by Bayes' rule (eq. 2)."""
        joint = self.weights * self.topics[:, self.index(cue)]
        return joint / joint.sum()

    def posterior(self, cue: str) -> pd.Series:
        """P(one hidden object | cue)."""
        return pd.Series(self.topics_given(cue) @ self.topics, self.objects, name=cue)

    def divergence(self, first: str, second: str, measure: str = "kl") -> float:
        """How far two cues' posteriors differ, in nats: "kl" (eq. 5) or Jensen–Shannon, "js"."""
        choose(measure, ("kl", "js"), "a divergence")
        p = self.posterior(first).to_numpy()
        q = self.posterior(second).to_numpy()
        if measure == "kl":
            return kl(p, q)
        midpoint = (p + q) / 2
        return (kl(p, midpoint) + kl(q, midpoint)) / 2

    def to_dict(self) -> dict[str, Any]:
        """The model as plain values, ready for JSON."""
        return {
            "format_version": FORMAT_VERSION,
            "objects": list(self.objects),
            "weights": self.weights.tolist(),
            "topics": self.topics.tolist(),
            "seen": self.seen.tolist(),
        }

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, which `open_scenes` reads."""
        with writing(path) as scratch:
            scratch.write_text(json.dumps(self.to_dict()), encoding="utf-8")


def kl(p: np.ndarray, q: np.ndarray) -> float:
    """The Kullback–Leibler divergence of q from p (eq. 5)."""
    return float(rel_entr(p, q).sum())


def open_scenes(path: str | Path) -> SceneModel:
    """A scene model that `SceneModel.save` wrote.

    >>> from boundedmind import datasets
    >>> open_scenes(datasets.path("scene_model.json")).posterior("car").idxmax()
    'sky'
    """
    if Path(path) == datasets.DATA / "scene_model.json":  # its place in the first release
        path = datasets.path("scene_model.json")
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
    return SceneModel(tuple(saved["objects"]), weights / weights.sum(), topics, seen)


@cache
def ade20k() -> SceneModel:
    """The bundled model, fitted to the photographs of ADE20K (Zhou et al., 2017)."""
    return open_scenes(datasets.path("scene_model.json"))


__getattr__ = moved_from(__name__)
