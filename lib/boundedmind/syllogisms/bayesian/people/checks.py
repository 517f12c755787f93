"""Whether a fitted population gives studies like the one observed."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import counting, likelihood
from boundedmind.syllogisms.bayesian.people.implications import populations


def check_population(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """Klauer's T1 and T2: do studies of new people have the means and covariances observed?

    Each is a sum of squared standard scores. `p` is the share of simulated studies that are at
    least as far out as the real one.
    """
    thinned = posterior.isel(draw=slice(None, None, max(1, posterior.sizes["draw"] // 250)))
    asked = kinds.sum(axis=-1)
    simulated = (
        likelihood.simulate_kinds(population.draw(len(kinds), rng), asked, rng)
        for population in populations(thinned, design)
    )
    studies = [_moments(kinds), *map(_moments, simulated)]
    rows = {}
    for name, values in zip(("means", "covariances"), map(np.array, zip(*studies))):
        spread = values[1:].std(axis=0)
        scores = (values - values[1:].mean(axis=0)) / np.where(spread > 0, spread, np.inf)
        observed, *replicated = (scores**2).sum(axis=1)
        rows[name] = (observed, np.mean(replicated), np.mean(np.array(replicated) >= observed))
    return pd.DataFrame(rows, ["observed", "expected", "p"]).T


def _moments(kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and covariances over people of the ten tallies."""
    four = counting.by_quantifier(kinds)
    ten = np.hstack([four[..., 0], four[..., 3], four[..., 1:3].sum(axis=1)])
    return ten.mean(axis=0), np.cov(ten.T)[np.triu_indices(10)]
