"""Simulation-based calibration (Talts et al., 2018) of the posteriors.

Draw the truth from the prior, simulate a study, and rank the truth among the posterior draws.
If the posterior is right, the rank is uniform. The priors here are drawn with NumPy and SciPy,
apart from the samplers that they test.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import ndtri

from boundedmind.syllogisms.bayesian import conjugate, counting, likelihood, tree
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits
from boundedmind.syllogisms.bayesian.priors import SPREAD_SHAPE, UNIFORM
from boundedmind.syllogisms.fitting.simulation import simulate
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.variants import PHM

# The truth is ranked among this many draws, so that the 100 possible ranks fill the bins evenly.
DRAWS = 99
BINS = 10
# Ranks are uniform only among independent draws, so a Gibbs chain keeps one draw in this many.
THINNING = 10


def pooled_ranks(answers: int, studies: int, rng: np.random.Generator) -> pd.DataFrame:
    """Studies × parameters, for one person who answers each syllogism once."""
    highest = np.ones(tree.N_BRANCHES)
    highest[tree.U] = UNIFORM.max_u
    truth = rng.uniform(0, highest, (studies, tree.N_BRANCHES))
    kinds = likelihood.simulate_kinds(truth, counting.full_design(answers), rng)
    if answers == 5:
        draws = conjugate.exact_draws(kinds, DRAWS, rng)
    else:
        (chain,) = conjugate.gibbs(kinds, THINNING * DRAWS, rng, chains=1)
        draws = chain[::THINNING]
    below = tree.to_parameters(draws, answers) < tree.to_parameters(truth, answers)
    return pd.DataFrame(below.sum(axis=0), columns=PARAMETERS)


def hierarchical_ranks(
    population: str, people: int, seed: int, draws: int | None = None
) -> pd.DataFrame:
    """One study, fitted as `fit` would: each quantity's truth, mean and rank, and diagnostics."""
    from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical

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


def uniformity(ranks: pd.Series) -> float:
    """The p-value of a chi-squared test that ranks fill ten bins evenly."""
    ranks_per_bin = (DRAWS + 1) // BINS
    filled = np.bincount(ranks // ranks_per_bin, minlength=BINS)
    return float(stats.chisquare(filled).pvalue)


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
    draws = implications.flat(posterior, name)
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
