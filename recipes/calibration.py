"""Simulation-based calibration of both hierarchical models, as `fit` runs them."""

from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy import stats
from scipy.special import ndtri

from boundedmind.inference import posteriors
from boundedmind.inference.draws import SPREAD_SHAPE
from boundedmind.syllogisms.bayesian import tree
from boundedmind.syllogisms.bayesian.calibration import DRAWS
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits
from boundedmind.syllogisms.bayesian.priors import UNIFORM
from boundedmind.syllogisms.fitting.simulation import simulate
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe


def hierarchical_ranks(
    population: str, people: int, seed: int, draws: int | None = None
) -> pd.DataFrame:
    """One study, fitted as `fit` would: each quantity's truth, mean and rank, and diagnostics."""
    rng = np.random.default_rng(seed)
    truth, source = _population_from_prior(population, rng)
    parameters = pd.DataFrame(tree.to_parameters(source.draw(people, rng)), columns=PARAMETERS)
    study = simulate(PHM().table(5), parameters, rng)
    fit = fit_hierarchical(study, population=population, draws=draws, seed=seed)

    tables = []
    for name, values in truth.items():
        labels = {"study": seed, "quantity": name, "branch": tree.BRANCHES}
        ranked = _rank(fit.arrays["posterior"], name, values)
        tables.append(pd.DataFrame(labels | ranked | fit.about["diagnostics"]))
    return pd.concat(tables, ignore_index=True)


def _population_from_prior(
    population: str, rng: np.random.Generator
) -> tuple[dict[str, np.ndarray], Betas | Traits]:
    """True values by the names that the model gives them, and the population that they make."""
    centre = rng.random(tree.N_BRANCHES)
    spread = rng.gamma(SPREAD_SHAPE, UNIFORM.spread / SPREAD_SHAPE, tree.N_BRANCHES)
    truth = {"centre": centre, "spread": spread}
    if population == "beta":
        return truth, Betas.around(centre, spread)
    truth["correlation"] = _correlation_from_prior(rng)
    covariance = truth["correlation"] * np.outer(spread, spread)
    return truth, Traits(ndtri(centre), covariance)


def _correlation_from_prior(rng: np.random.Generator) -> np.ndarray:
    """An LKJ correlation matrix, which is that of a Wishart matrix."""
    degrees_of_freedom = 2 * UNIFORM.lkj + tree.N_BRANCHES - 1
    wishart = stats.wishart(degrees_of_freedom, np.eye(tree.N_BRANCHES)).rvs(random_state=rng)
    variances = np.diag(wishart)
    return wishart / np.sqrt(np.outer(variances, variances))


def _rank(posterior: Any, name: str, truth: np.ndarray) -> dict[str, np.ndarray]:
    """For each branch, a quantity's truth, its posterior mean, and the truth's rank."""
    draws = posteriors.flat(posterior, name)
    if name == "correlation":
        truth = _each_with_the_next(truth)
        draws = _each_with_the_next(draws)
    evenly_spaced = np.linspace(0, len(draws) - 1, DRAWS).astype(int)
    rank = (draws[evenly_spaced] < truth).sum(axis=0)
    return {"truth": truth, "mean": draws.mean(axis=0), "rank": rank}


def _each_with_the_next(correlation: np.ndarray) -> np.ndarray:
    """Six of the correlations in (..., 6, 6): of each branch with the next, in a ring."""
    branch = np.arange(tree.N_BRANCHES)
    following = np.roll(branch, -1)
    return correlation[..., branch, following]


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
