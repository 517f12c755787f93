"""The scene model, from ADE20K's lists of the objects in each photograph."""

from collections import Counter

import numpy as np
import scipy.io

from boundedmind import datasets
from boundedmind.datasets.sources import fetch
from boundedmind.sampling.engine.scene_fitting import fit_scenes, score_topics
from boundedmind.sampling.scenes import plain
from recipes import Files, Recipe

MIN_SCENES = 10


def everyday(label: str, renamed: dict[str, str]) -> str:
    """The everyday name of a list of synonyms: the first, unless our table has another."""
    for start, name in renamed.items():
        # The commas make "car" match "car, auto" but not "carpet".
        if f"{label},".startswith(f"{start},"):
            return plain(name)
    return plain(label.split(",")[0])


def photographs() -> list[set[str]]:
    """The objects in each photograph, without those that are only parts of other objects."""
    index = scipy.io.loadmat(fetch("scenes/index_ade20k.mat"), squeeze_me=True)["index"]
    renamed = dict(datasets.table("object_names").to_numpy())
    names = np.array([everyday(label, renamed) for label in index["objectnames"].item()])
    stands_alone = index["objectPresence"].item() > index["objectIsPart"].item()
    return [set(names[in_photograph].tolist()) for in_photograph in stands_alone.T]


def named_in_experiments() -> set[str]:
    """Every object that the experiments use as a cue or as an example."""
    columns = ["cue", "typical", "atypical", "similar_cue", "dissimilar_cue"]
    cells = datasets.table("experiments")[columns].stack().dropna()
    return {name for cell in cells for name in cell.split(";")}


def make() -> Files:
    scenes = photographs()
    stimuli = named_in_experiments()
    counts = Counter(name for scene in scenes for name in scene)
    kept = stimuli | {name for name, n in counts.items() if n >= MIN_SCENES}
    scenes = [scene & kept for scene in scenes if scene & kept]

    scores = score_topics(scenes)
    topics = int(scores["score"].idxmax())
    model = fit_scenes(scenes, topics, also=sorted(stimuli)).to_dict()
    # Five significant digits keep the file small.
    model["topics"] = [[float(f"{x:.5g}") for x in topic] for topic in model["topics"]]
    return {
        "scene_model.json": model,
        "scene_topics.csv": scores.assign(scenes=len(scenes)).reset_index(),
    }


RECIPE = Recipe(make, slow=True, inputs=("object_names.csv", "experiments.csv"))
