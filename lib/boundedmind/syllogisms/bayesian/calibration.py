"""Simulation-based calibration (Talts et al., 2018) of the posteriors.

Draw the truth from the prior, simulate a study, and rank the truth among the posterior draws.
If the posterior is right, the rank is uniform. The priors here are drawn with NumPy and SciPy,
apart from the samplers that they test.
"""

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import ndtri

from boundedmind.syllogisms.bayesian import conjugate, counting, likelihood, mcmc, tree
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits
from boundedmind.syllogisms.bayesian.priors import UNIFORM
from boundedmind.syllogisms.phm import PARAMETERS

DRAWS = 99


def pooled_ranks(answers: int, studies: int, rng: np.random.Generator) -> pd.DataFrame:
    """Studies × parameters, for one person who answers each syllogism once."""
    truth = rng.uniform(0, [1, 1, 1, 1, 1, UNIFORM.max_u], (studies, 6))
    kinds = likelihood.simulate_kinds(truth, counting.full_design(answers), rng)
    if answers == 5:
        draws = conjugate.exact_draws(kinds, DRAWS, rng)
    else:
        draws = conjugate.gibbs(kinds, 10 * DRAWS, rng, chains=1)[0, ::10]
    below = tree.to_parameters(draws, answers) < tree.to_parameters(truth, answers)
    return pd.DataFrame(below.sum(axis=0), columns=PARAMETERS)


def hierarchical_ranks(
    population: str, studies: int, people: int, rng: np.random.Generator
) -> pd.DataFrame:
    """One row a study and quantity: truth, posterior mean, rank, and the run's diagnostics."""
    from boundedmind.syllogisms.bayesian import pymc_models

    build = pymc_models.beta_model if population == "beta" else pymc_models.trait_model
    sampler = mcmc.Sampler(build(np.zeros((people, 4, 4)), pd.DataFrame(index=range(people))))
    rows = []
    for study in range(studies):
        truth = {"centre": rng.random(6), "spread": rng.gamma(2, UNIFORM.spread / 2, 6)}
        if population == "beta":
            q = Betas.around(truth["centre"], truth["spread"]).draw(people, rng)
        else:
            wishart = stats.wishart(2 * UNIFORM.lkj + 5, np.eye(6)).rvs(random_state=rng)
            correlation = wishart / np.sqrt(np.outer(np.diag(wishart), np.diag(wishart)))
            covariance = correlation * np.outer(truth["spread"], truth["spread"])
            q = Traits(ndtri(truth["centre"]), covariance).draw(people, rng)
            truth["correlation"] = correlation
        kinds = likelihood.simulate_kinds(q, counting.full_design(), rng)
        posterior, _, diagnostics = sampler.run(study, None, False, **pymc_models.data_of(kinds))
        for name, values in truth.items():
            draws = implications.flat(posterior, name)
            if name == "correlation":  # each branch with the next, in a ring
                ring = np.arange(6), np.roll(np.arange(6), -1)
                values, draws = values[ring], draws[:, ring[0], ring[1]]
            spaced = draws[np.linspace(0, len(draws) - 1, DRAWS).astype(int)]
            found = {
                "truth": values,
                "mean": draws.mean(axis=0),
                "rank": (spaced < values).sum(axis=0),
            }
            where = {"study": study, "quantity": name, "branch": tree.BRANCHES}
            rows.append(pd.DataFrame(where | found | diagnostics))
    return pd.concat(rows, ignore_index=True)


def uniformity(ranks: pd.Series) -> float:
    """The p-value of a chi-squared test that ranks fill ten bins evenly."""
    return float(stats.chisquare(np.bincount(ranks // 10, minlength=10)).pvalue)
