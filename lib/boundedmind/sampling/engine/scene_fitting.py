"""Fitting a scene model to lists of things that occur together."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from boundedmind.errors import InputError
from boundedmind.sampling.engine.mixtures import fit_mixture
from boundedmind.sampling.scenes import SceneModel
from boundedmind.sampling.world import observations, plain

HOLD_OUT_ONE_IN = 5
# Up to this many scenes, starting processes costs more than it saves.
PARALLEL_ABOVE = 2000


def fit_scenes(
    scenes: Iterable[Iterable[str]],
    topics: int | None = None,
    *,
    also: Sequence[str] = (),
    seed: int = 0,
) -> SceneModel:
    """A scene model for lists of things that occur together, in which each list has one topic.

    Without `topics`, their number is chosen on held-out scenes. Names in `also` join the model
    even if no scene has them, with only a trace of probability.

    >>> rooms = [["bed", "pillow"], ["car", "road"]] * 20
    >>> model = fit_scenes(rooms, topics=2)
    >>> bool(model.posterior("bed")["pillow"] > 0.4)
    True
    """
    lists = _cleaned(scenes)
    if topics is None:
        topics = int(score_topics(lists, seed=seed)["score"].idxmax())
    if topics < 1:
        raise InputError("Give at least one topic.")
    objects = sorted(set().union(*lists, observations(also)))
    present = _presence(lists, objects)
    fitted = fit_mixture(present, topics, np.random.default_rng(seed))
    return SceneModel(
        objects=tuple(objects),
        weights=fitted.weights,
        topics=fitted.objects,
        seen=np.bincount(present.indices, minlength=len(objects)),
    )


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
    held = np.random.default_rng(seed).permutation(len(lists)) % HOLD_OUT_ONE_IN == 0
    train = [scene for scene, out in zip(lists, held) if not out]
    test = [scene for scene, out in zip(lists, held) if out and len(scene) > 1]
    if not train or len(test) < 2:
        raise InputError("There are too few scenes to choose the topics. Give their number.")
    names = sorted(set().union(*lists))
    fits = (delayed(fit_scenes)(train, n, also=names, seed=seed) for n in candidates)
    models = Parallel(n_jobs=-1 if len(lists) > PARALLEL_ABOVE else 1)(fits)
    scores = {len(model.weights): _scene_scores(model, test) for model in models}
    by_scene = pd.DataFrame(scores).rename_axis(columns="topics")
    best = by_scene.mean().idxmax()
    gap_to_best = by_scene.sub(by_scene[best], axis=0)
    return pd.DataFrame({"score": by_scene.mean(), "error_of_gap_to_best": gap_to_best.sem()})


def _presence(scenes: list[list[str]], objects: list[str]) -> sparse.csr_matrix:
    """Scenes × objects: 1 where a scene has an object."""
    columns = pd.Index(objects).get_indexer([name for scene in scenes for name in scene])
    starts = np.cumsum([0, *map(len, scenes)])
    return sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(scenes), len(objects)))


def _scene_scores(model: SceneModel, scenes: list[list[str]]) -> list[float]:
    """For each scene, the mean log P(object | cue) over all pairs of its objects."""
    log_posteriors = np.log([model.posterior(cue) for cue in model.objects])  # cues × objects
    scores = []
    for scene in scenes:
        places = [model.index(name) for name in scene]
        pairs = log_posteriors[np.ix_(places, places)]
        not_the_cue = ~np.eye(len(places), dtype=bool)
        scores.append(pairs[not_the_cue].mean())
    return scores


def _cleaned(scenes: Iterable[Iterable[str]]) -> list[list[str]]:
    """Each scene as a sorted list of plain names, without repeats. Anything else is refused."""
    lists = []
    for number, scene in enumerate(scenes, 1):
        names = [] if isinstance(scene, str) else list(scene)
        if not names or not all(isinstance(name, str) and name.strip() for name in names):
            raise InputError(f'Scene {number} is not a list of names, such as ["bed", "lamp"].')
        lists.append(sorted(set(map(plain, names))))
    if not lists:
        raise InputError("There are no scenes. Give a list of names for each.")
    return lists
