"""A topic model of which things occur together: the world that judgments are about."""

import json
from collections.abc import Iterable, Sequence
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
        p, q = self.posterior(first).to_numpy(), self.posterior(second).to_numpy()
        return kl(p, q) if measure == "kl" else (kl(p, (p + q) / 2) + kl(q, (p + q) / 2)) / 2

    def to_dict(self) -> dict[str, Any]:
        """The model as plain values, ready for JSON."""
        arrays = {name: getattr(self, name).tolist() for name in ("weights", "topics", "seen")}
        return {"format_version": FORMAT_VERSION, "objects": list(self.objects), **arrays}

    def save(self, path: str | Path) -> None:
        """Write the model as JSON, which `open_scenes` reads."""
        with writing(path) as scratch:
            scratch.write_text(json.dumps(self.to_dict()), encoding="utf-8")


def kl(p: np.ndarray, q: np.ndarray) -> float:
    """The Kullback–Leibler divergence of q from p (eq. 5)."""
    return float(rel_entr(p, q).sum())


def open_scenes(path: str | Path) -> SceneModel:
    """A scene model that `SceneModel.save` wrote.

    >>> from boundedmind.datasets import DATA
    >>> open_scenes(DATA / "scene_model.json").posterior("car").idxmax()
    'sky'
    """
    try:
        saved = json.loads(Path(path).read_text(encoding="utf-8"))
        newer = saved["format_version"] > FORMAT_VERSION
        if not newer:
            weights, topics, seen = (np.array(saved[k]) for k in ("weights", "topics", "seen"))
            topics = topics.reshape(len(weights), len(saved["objects"]))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is missing or is no scene model. Make one with `save`."
        ) from error
    if newer:
        raise InputError(f"{path} was saved by a newer boundedmind. Upgrade to open it.")
    topics = topics / topics.sum(axis=1, keepdims=True)
    return SceneModel(tuple(saved["objects"]), weights / weights.sum(), topics, seen)


@cache
def ade20k() -> SceneModel:
    """The bundled model, fitted to the photographs of ADE20K (Zhou et al., 2017)."""
    return open_scenes(datasets.DATA / "scene_model.json")


def fit_scenes(
    scenes: Iterable[Iterable[str]],
    topics: int | None = None,
    *,
    also: Sequence[str] = (),
    seed: int = 0,
) -> SceneModel:
    """Latent Dirichlet allocation on lists of things that occur together.

    Without `topics`, their number is chosen on held-out scenes. Names in `also` join the model
    even if no scene has them, with only the little probability that the prior gives.

    >>> rooms = [["bed", "pillow"], ["car", "road"]] * 20
    >>> model = fit_scenes(rooms, topics=2)
    >>> bool(model.posterior("bed")["pillow"] > 0.4)
    True
    """
    from sklearn.decomposition import LatentDirichletAllocation
    from sklearn.preprocessing import MultiLabelBinarizer

    lists = _cleaned(scenes)
    if topics is None:
        topics = int(score_topics(lists, seed=seed)["score"].idxmax())
    objects = sorted(set().union(*lists, map(plain, also)))
    present = MultiLabelBinarizer(classes=objects, sparse_output=True).fit_transform(lists)
    lda = LatentDirichletAllocation(topics, topic_word_prior=0.01, max_iter=20, random_state=seed)
    mass = lda.fit(present).components_.sum(axis=1)
    seen = np.asarray(present.sum(axis=0)).ravel()
    return SceneModel(tuple(objects), mass / mass.sum(), lda.components_ / mass[:, None], seen)


def score_topics(
    scenes: Iterable[Iterable[str]],
    candidates: Sequence[int] = (1, 2, 4, 8, 16, 32, 64),
    seed: int = 0,
) -> pd.DataFrame:
    """For each number of topics, the mean log P(object | cue) in a held-out fifth of the scenes.

    Every object of a scene serves in turn as the cue for every other.
    """
    from joblib import Parallel, delayed

    lists = _cleaned(scenes)
    held = np.random.default_rng(seed).permutation(len(lists)) % 5 == 0
    train = [scene for scene, out in zip(lists, held) if not out]
    test = [scene for scene, out in zip(lists, held) if out and len(scene) > 1]
    if not train or len(test) < 2:
        raise InputError("There are too few scenes to choose the topics. Give their number.")
    names = sorted(set().union(*lists))
    fits = (delayed(fit_scenes)(train, n, also=names, seed=seed) for n in candidates)
    scores = {}
    for model in Parallel(n_jobs=-1 if len(lists) > 2000 else 1)(fits):
        logs = np.log([model.posterior(cue) for cue in names])
        places = ([model.index(name) for name in scene] for scene in test)
        scores[len(model.weights)] = [
            logs[np.ix_(i, i)][~np.eye(len(i), dtype=bool)].mean() for i in places
        ]
    each = pd.DataFrame(scores).rename_axis(columns="topics")
    behind = each.sub(each[each.mean().idxmax()], axis=0)
    return pd.DataFrame({"score": each.mean(), "error_of_gap_to_best": behind.sem()})


def _cleaned(scenes: Iterable[Iterable[str]]) -> list[list[str]]:
    lists = []
    for number, scene in enumerate(scenes, 1):
        names = [] if isinstance(scene, str) else list(scene)
        if not names or not all(isinstance(name, str) and name.strip() for name in names):
            raise InputError(f'Scene {number} is not a list of names, such as ["bed", "lamp"].')
        lists.append(sorted(set(map(plain, names))))
    if not lists:
        raise InputError("There are no scenes. Give a list of names for each.")
    return lists
