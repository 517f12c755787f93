"""The sampler's mean judgments on the twelve items of 2017, for every setting of the grid."""

import numpy as np

from boundedmind.sampling.experiments.studies_2017 import grid
from recipes import Files, Recipe


def make() -> Files:
    return {"unpacking_grid.csv": grid(np.random.default_rng(0))}


RECIPE = Recipe(make, slow=True, inputs=("scene_model.json", "items_2017.csv"))
