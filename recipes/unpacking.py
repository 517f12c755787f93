"""The sampler's mean judgments on the twelve items of 2017, for every setting of the grid."""

from typing import Any

import numpy as np

from boundedmind.sampling.experiments.studies_2017 import BETA_GRID, HIDDEN_GRID, SAMPLES_GRID, grid
from recipes import Files, Recipe


def make(**settings: Any) -> Files:
    return {"unpacking_grid.csv": grid(np.random.default_rng(0), **settings)}


RECIPE = Recipe(
    make,
    full={"hidden": HIDDEN_GRID, "samples": SAMPLES_GRID, "betas": BETA_GRID, "people": 2000},
    small={"hidden": (2, 6), "samples": (50,), "betas": (0.0, 0.5), "people": 50},
    inputs=("scene_model.json", "items_2017.csv"),
)
