"""Fitting a scene model to lists of things that occur together."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.sampling.scenes import SceneModel, plain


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
