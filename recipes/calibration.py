"""Simulation-based calibration of both hierarchical models."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian.calibration import hierarchical_ranks
from recipes import Files, Recipe


def make() -> Files:
    ranks = {
        population: hierarchical_ranks(population, studies, 12, np.random.default_rng(0))
        for population, studies in {"beta": 100, "trait": 50}.items()
    }
    return {"calibration.csv": pd.concat(ranks, names=["population"]).reset_index("population")}


RECIPE = Recipe(make, slow=True)
