"""Simulation-based calibration (Talts et al., 2018) of the posteriors.

Draw the truth from the prior, simulate a study, and rank the truth among the posterior draws.
If the posterior is right, the rank is uniform. The priors here are drawn with NumPy and SciPy,
apart from the samplers that they test.
"""

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.syllogisms.bayesian import conjugate, counting, likelihood, tree
from boundedmind.syllogisms.bayesian.priors import UNIFORM
from boundedmind.syllogisms.phm import PARAMETERS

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


def uniformity(ranks: pd.Series) -> float:
    """The p-value of a chi-squared test that ranks fill ten bins evenly."""
    ranks_per_bin = (DRAWS + 1) // BINS
    filled = np.bincount(ranks // ranks_per_bin, minlength=BINS)
    return float(stats.chisquare(filled).pvalue)
