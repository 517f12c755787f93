"""Whether a fitted population gives studies like the one observed."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import listing
from boundedmind.syllogisms.bayesian import counting, likelihood, tree
from boundedmind.syllogisms.bayesian.people.implications import populations

# Each chain is thinned to about this many draws, and one study is simulated from each.
STUDIES_PER_CHAIN = 250
# A check fails if fewer simulated studies than this share are as far out as the real one.
FAILING_P = 0.05
MISSED = {
    "means": "how often people give each kind of answer",
    "covariances": "how people differ from each other",
    "effects": "how the answers change with the design",
}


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
    observed = moments(tallies_of(kinds))
    simulated = []
    for population in populations(thinned, design):
        q = population.draw(len(kinds), rng)
        simulated.append(moments(tallies_of(likelihood.simulate_kinds(q, asked, rng))))

    rows = {
        name: discrepancy(observed[name], np.array([study[name] for study in simulated]))
        for name in observed
    }
    return pd.DataFrame.from_dict(rows, orient="index")


def failures(check: dict[str, dict[str, float]], population: str) -> list[str]:
    """A notice if the model fails any of its checks, with what to do about it."""
    missed = [MISSED[name] for name, row in check.items() if row["p"] < FAILING_P]
    if not missed:
        return []
    advice = "Its parameters describe these answers only roughly, and so do their differences."
    if population == "beta":
        advice = "The population trait lets parameters correlate, and may do better."
    return [f"The model fails its predictive check: it misses {listing(missed, 'and')}. {advice}"]


def tallies_of(kinds: np.ndarray) -> np.ndarray:
    """People × ten tallies.

    They are the min-answers and the NVCs for each max-quantifier, the entailments and the errors.
    """
    leaves = tree.Leaves.of(counting.by_quantifier(kinds))
    return np.column_stack(
        [leaves.min_answer, leaves.nvc, leaves.entailment.sum(axis=1), leaves.error.sum(axis=1)]
    )


def moments(tallies: np.ndarray) -> dict[str, np.ndarray]:
    """The means and the distinct covariances of people's tallies."""
    covariance = np.cov(tallies, rowvar=False)
    distinct = np.triu_indices_from(covariance)
    return {"means": tallies.mean(axis=0), "covariances": covariance[distinct]}


def discrepancy(observed: np.ndarray, simulated: np.ndarray) -> dict[str, float]:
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
