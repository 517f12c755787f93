"""The scene model, from ADE20K's lists of the objects in each photograph."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.io

from boundedmind import datasets
from boundedmind.datasets.sources import fetch
from boundedmind.sampling.engine.scene_fitting import fit_scenes, score_topics
from boundedmind.sampling.world import plain
from recipes import Files, Recipe

MIN_SCENES = 10
# The columns of each table of stimuli that name objects.
STIMULI = {
    "experiments": ["cue", "typical", "atypical", "similar_cue", "dissimilar_cue"],
    "items_2017": ["cue", "typical", "atypical"],
    "cue_swap_items_2017": ["cue_1", "cue_2", "unpacking_1", "unpacking_2"],
}


def everyday(label: str, renamed: dict[str, str]) -> str:
    """The everyday name of a list of synonyms: the first, unless our table has another."""
    for start, name in renamed.items():
        if f"{label},".startswith(f"{start},"):
            return plain(name)
    return plain(label.split(",")[0])


def photographs(renamed: dict[str, str]) -> list[set[str]]:
    """The names of the objects that stand on their own in each photograph."""
    index = scipy.io.loadmat(fetch("scenes/index_ade20k.mat"), squeeze_me=True)["index"]
    names = np.array([everyday(label, renamed) for label in index["objectnames"].item()])
    stands_alone = index["objectPresence"].item() > index["objectIsPart"].item()
    return [set(names[column].tolist()) for column in stands_alone.T]


def stimuli() -> set[str]:
    """Every object that a question of either paper names."""
    names: set[str] = set()
    for table, columns in STIMULI.items():
        cells = datasets.table(table)[columns].stack().dropna()
        names.update(cells.str.split(";").explode())
    return names


def make(one_in: int, topics: int, candidates: Sequence[int]) -> Files:
    """The model of one in so many photographs, and held-out scores for other numbers of topics."""
    names = datasets.table("object_names")
    scenes = photographs(dict(zip(names["ade20k"], names["everyday"])))[::one_in]
    counts = Counter(name for scene in scenes for name in scene)
    common = {name for name, count in counts.items() if count >= MIN_SCENES}
    kept = common | stimuli()
    scenes = [scene & kept for scene in scenes if scene & kept]

    model = fit_scenes(scenes, topics, also=sorted(kept))
    with_synonym = names.dropna(subset="synonym")
    synonyms = dict(zip(with_synonym["synonym"], with_synonym["everyday"]))
    saved = replace(model, synonyms=synonyms).to_dict()
    saved["topics"] = [[float(f"{chance:.5g}") for chance in topic] for topic in saved["topics"]]
    scores = score_topics(scenes, candidates).assign(scenes=len(scenes))
    return {"scene_model.json": saved, "scene_topics.csv": scores.reset_index()}


RECIPE = Recipe(
    make,
    # Held-out scores rise only a little beyond 16 topics, and each step of a chain costs more.
    full={"one_in": 1, "topics": 16, "candidates": (1, 2, 4, 8, 16, 32, 64)},
    small={"one_in": 100, "topics": 2, "candidates": (1, 2)},
    sources=("scenes/index_ade20k.mat",),
    inputs=("object_names.csv", "experiments.csv", "items_2017.csv", "cue_swap_items_2017.csv"),
)
