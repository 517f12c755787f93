"""Whether a fitted population gives studies like the one observed."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import counting, likelihood, tree
from boundedmind.syllogisms.bayesian.people.implications import populations

# Each chain is thinned to about this many draws, and one study is simulated from each.
STUDIES_PER_CHAIN = 250


def check_population(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """Klauer's T1 and T2: do studies of new people have the means and covariances observed?

    Each is a sum of squared standard scores. `p` is the share of simulated studies that are at
    least as far out as the real one.
    """
    step = max(1, posterior.sizes["draw"] // STUDIES_PER_CHAIN)
    thinned = posterior.isel(draw=slice(None, None, step))
    asked = kinds.sum(axis=-1)
    observed = _moments(kinds)
    simulated = []
    for population in populations(thinned, design):
        q = population.draw(len(kinds), rng)
        simulated.append(_moments(likelihood.simulate_kinds(q, asked, rng)))

    rows = {
        name: _discrepancy(observed[name], np.array([study[name] for study in simulated]))
        for name in observed
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def _moments(kinds: np.ndarray) -> dict[str, np.ndarray]:
    """The means and the distinct covariances, over people, of ten tallies.

    They are the min-answers and the NVCs for each max-quantifier, the entailments and the errors.
    """
    leaves = tree.Leaves.of(counting.by_quantifier(kinds))
    tallies = np.column_stack(
        [leaves.min_answer, leaves.nvc, leaves.entailment.sum(axis=1), leaves.error.sum(axis=1)]
    )
    covariance = np.cov(tallies, rowvar=False)
    distinct = np.triu_indices_from(covariance)
    return {"means": tallies.mean(axis=0), "covariances": covariance[distinct]}


def _discrepancy(observed: np.ndarray, simulated: np.ndarray) -> dict[str, float]:
    """How far a study's statistics lie from simulated ones, of shape studies × statistics."""
    centre = simulated.mean(axis=0)
    spread = simulated.std(axis=0)
    # A statistic that never varies, as for a quantifier that was not asked, counts for nothing.
    scale = np.where(spread > 0, spread, np.inf)

    def distance(statistics: np.ndarray) -> Any:
        scores = (statistics - centre) / scale
        return (scores**2).sum(axis=-1)

    real = distance(observed)
    by_chance = distance(simulated)
    return {"observed": real, "expected": by_chance.mean(), "p": (by_chance >= real).mean()}
