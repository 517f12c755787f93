"""Our values for the Bayesian half of Elflein & Ragni (2018), from the closed form."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from boundedmind.claims.ledger import Values, computes
from boundedmind.claims.phm import model_1999, parameters_1999
from boundedmind.syllogisms.bayesian import conjugate, counting, tree
from boundedmind.syllogisms.bayesian.counting import kinds_of
from boundedmind.syllogisms.bundled import TABLE_2, load
from boundedmind.syllogisms.fitting.point_estimates import fit_table
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NVC


def model_column() -> Study:
    """The 1999 predictions as if they were the data of that meta-analysis."""
    table = model_1999().assign(**{NVC: 0.0})
    return Study("1999 predictions", table, "nvc_remainder", load("co99").asked)


def exact(kinds: np.ndarray, size: int = 20_000) -> np.ndarray:
    """Draws of the six parameters under the paper's priors."""
    return tree.to_parameters(conjugate.exact_draws(kinds, size, np.random.default_rng(0)))


@cache
def individual_draws() -> np.ndarray:
    """Draws × people × parameters: each person of RG16 from their own answers."""
    return exact(counting.count_kinds(load("rg16").person_counts()[1]), 4000)


def summed_density(parameter: str, bins: int = 40) -> pd.Series:
    """The mean of everyone's normalised posterior, in bins named by their middle."""
    draws = individual_draws()[..., PARAMETERS.index(parameter)]
    density, edges = np.histogram(draws, bins, (0, 1), density=True)
    return pd.Series(density, (edges[1:] + edges[:-1]) / 2)


def modes(density: pd.Series) -> list[float]:
    """Where a density peaks by at least a twentieth of its greatest height."""
    from scipy.signal import find_peaks

    peaks, _ = find_peaks(np.pad(density, 1), prominence=density.max() / 20)
    return density.index[peaks - 1].tolist()


@computes
def figure3() -> Values:
    def covered(study: Study, values: pd.Series) -> np.ndarray:
        low, high = np.quantile(exact(kinds_of(study)), [0.025, 0.975], axis=0)
        return np.asarray((low < values) & (values < high))

    data = load("co99")
    return {
        "recovers": covered(model_column(), parameters_1999()).all(),
        "agrees": covered(data, fit_table(data).parameters)[1],
        "shifted": not covered(data, parameters_1999())[1],
    }


@computes
def posterior_means() -> Values:
    return {name: conjugate.posterior_mean(kinds_of(load(name)))[1] for name in TABLE_2}


@computes
def figure4() -> Values:
    draws = [exact(kinds_of(load(name))) for name in TABLE_2[:4]]
    bounds = [np.quantile(d, [0.025, 0.975], axis=0) for d in draws]
    overlap = np.all([(a[0] < b[1]) & (b[0] < a[1]) for a, b in combinations(bounds, 2)], axis=0)
    return {"p_ent": overlap[4], "p_i": not overlap[1], "most": overlap.sum() > 3}


@computes
def figure5() -> Values:
    p_i, p_ent = summed_density("p_I"), summed_density("p_ent")
    centre = np.average(p_ent.index, weights=p_ent)
    kinds = counting.count_kinds(load("rg16").person_counts()[1])
    evidence = conjugate.log_marginal_likelihood(kinds)
    weights = np.exp(evidence - evidence.max())
    literal = np.average(conjugate.posterior_mean(kinds)[:, 1], weights=weights)
    return {
        "p_ent_one_mode": len(modes(p_ent)) == 1,
        "p_ent_skewed": centre > modes(p_ent)[0],
        "p_i_two_modes": len(modes(p_i)) >= 2,
        "p_i_peak_at_zero": modes(p_i)[0] < 0.05,
        "p_i_plateau": modes(p_i)[-1],
        "p_i_flatter": p_i.max() < p_ent.max(),
        "eq18": abs(literal - np.average(p_i.index, weights=p_i)) < 0.05,
    }


def studies_of_20(size: int, rng: np.random.Generator) -> np.ndarray:
    """Pooled `kinds` of studies of twenty people drawn from RG16 with replacement."""
    kinds = counting.count_kinds(load("rg16").person_counts()[1])
    return kinds[rng.integers(len(kinds), size=(size, 20))].sum(axis=1)


def spread_of_four(size: int = 10_000) -> tuple[float, np.ndarray]:
    """The standard deviation of p_I over Table 2's four small studies, and over simulated fours."""
    observed = [conjugate.posterior_mean(kinds_of(load(name)))[1] for name in TABLE_2[:4]]
    simulated = conjugate.posterior_mean(studies_of_20(4 * size, np.random.default_rng(0)))[:, 1]
    return float(np.std(observed, ddof=1)), simulated.reshape(size, 4).std(axis=1, ddof=1)


@computes
def explanation() -> Values:
    observed, simulated = spread_of_four()
    return {"people_explain_it": np.mean(simulated >= observed) > 0.05}
