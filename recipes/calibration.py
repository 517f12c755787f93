"""Simulation-based calibration of both hierarchical models."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian.calibration import hierarchical_ranks
from recipes import Files, Recipe

# How many studies are simulated for each model, and how many people each has.
STUDIES = {"beta": 100, "trait": 50}
PEOPLE = 12


def make() -> Files:
    """The rank of the truth in every simulated study."""
    ranks = {
        population: hierarchical_ranks(population, studies, PEOPLE, np.random.default_rng(0))
        for population, studies in STUDIES.items()
    }
    table = pd.concat(ranks, names=["population"]).reset_index("population")
    return {"calibration.csv": table}


RECIPE = Recipe(make, slow=True)
