"""Simulation-based calibration of both hierarchical models, as `fit` runs them."""

import pandas as pd
from joblib import Parallel, delayed

from boundedmind.syllogisms.bayesian.calibration import hierarchical_ranks
from recipes import Files, Recipe


def make(studies: dict[str, int], people: int, draws: int | None) -> Files:
    """The rank of the truth in so many simulated studies of each population."""
    ranks = {}
    for population, number in studies.items():
        fit = delayed(hierarchical_ranks)
        jobs = [fit(population, people, seed, draws) for seed in range(number)]
        ranks[population] = pd.concat(Parallel()(jobs))
    table = pd.concat(ranks, names=["population"]).reset_index("population")
    return {"calibration.csv": table}


RECIPE = Recipe(
    make,
    full={"studies": {"beta": 100, "trait": 50}, "people": 12, "draws": None},
    small={"studies": {"beta": 1, "trait": 1}, "people": 4, "draws": 5},
)
