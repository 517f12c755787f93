"""Our values for the Bayesian half of Elflein & Ragni (2018), from the closed form."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from boundedmind.claims.ledger import Values, computes
from boundedmind.claims.phm import model_1999, parameters_1999
from boundedmind.claims.reported import given
from boundedmind.syllogisms.bayesian import conjugate, counting, tree
from boundedmind.syllogisms.bayesian.counting import kinds_of
from boundedmind.syllogisms.bundled import TABLE_2, load
from boundedmind.syllogisms.fitting.point_estimates import fit_table
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NVC

P_I = PARAMETERS.index("p_I")
SMALL_STUDIES = tuple(name for name in TABLE_2 if name != "rg16")

# The paper's claims here are in words. These are our ways of making them exact.
INTERVAL = (0.025, 0.975)
MODE_PROMINENCE = 1 / 20  # as a share of the greatest height
NEAR = 0.05  # two values of a parameter that are closer than this count as the same
RARE = 0.05  # a result that fewer simulations reach counts as unexplained


def model_column() -> Study:
    """The 1999 predictions as if they were the data of that meta-analysis."""
    table = model_1999().assign(**{NVC: 0.0})
    return Study("1999 predictions", table, "nvc_remainder", load("co99").asked)


def exact(kinds: np.ndarray, size: int = 20_000) -> np.ndarray:
    """Draws of the six parameters under the paper's priors, with draws along the first axis."""
    branches = conjugate.exact_draws(kinds, size, np.random.default_rng(0))
    return tree.to_parameters(branches)


@cache
def individual_draws() -> np.ndarray:
    """Draws × people × parameters: each person of RG16 from their own answers."""
    return exact(_kinds_of_each_person(), size=4000)


def summed_density(parameter: str, bins: int = 40) -> pd.Series:
    """The mean of everyone's normalised posterior, in bins named by their middle."""
    draws = individual_draws()[..., PARAMETERS.index(parameter)]
    density, edges = np.histogram(draws, bins, range=(0, 1), density=True)
    middles = (edges[1:] + edges[:-1]) / 2
    return pd.Series(density, index=middles)


def modes(density: pd.Series) -> list[float]:
    """Where a density peaks by at least a twentieth of its greatest height."""
    from scipy.signal import find_peaks

    # A zero at each end lets the first and the last bin be peaks.
    padded = np.pad(density, 1)
    peaks, _ = find_peaks(padded, prominence=MODE_PROMINENCE * density.max())
    return density.index[peaks - 1].tolist()


def _kinds_of_each_person() -> np.ndarray:
    """People × 4 × 4: the counts of each kind of answer in RG16."""
    _, counts = load("rg16").person_counts()
    return counting.count_kinds(counts)


def _mean_p_i(name: str) -> float:
    """The posterior mean of p_I in a bundled study."""
    return conjugate.posterior_mean(kinds_of(load(name)))[P_I]


def _intervals(study: Study) -> pd.DataFrame:
    """Each parameter's central 95% interval, in the columns `low` and `high`."""
    low, high = np.quantile(exact(kinds_of(study)), INTERVAL, axis=0)
    return pd.DataFrame({"low": low, "high": high}, index=PARAMETERS)


def _covers(intervals: pd.DataFrame, values: pd.Series) -> pd.Series:
    """For each parameter, whether its value lies inside its interval."""
    return intervals.low.lt(values) & intervals.high.gt(values)


@computes
def figure3() -> Values:
    """Figure 3: posteriors from the predictions of 1999, and from the data beside them."""
    study = load("co99")
    from_model = _intervals(model_column())
    from_data = _intervals(study)
    return {
        "recovers": _covers(from_model, parameters_1999()).all(),
        "agrees": _covers(from_data, fit_table(study).parameters)["p_I"],
        "shifted": not _covers(from_data, parameters_1999())["p_I"],
    }


@computes
def posterior_means() -> Values:
    """Table 2: the posterior mean of p_I in each study."""
    return {name: _mean_p_i(name) for name in TABLE_2}


@computes
def figure4() -> Values:
    """Figure 4: for which parameters the posteriors of the four small studies overlap."""
    intervals = [_intervals(load(name)) for name in SMALL_STUDIES]
    overlap = pd.Series(True, index=PARAMETERS)
    for one, other in combinations(intervals, 2):
        overlap &= (one.low < other.high) & (other.low < one.high)
    return {
        "p_ent": overlap["p_ent"],
        "p_i": not overlap["p_I"],
        "most": overlap.sum() > len(PARAMETERS) / 2,
    }


@computes
def figure5() -> Values:
    """Figure 5: the shapes of the individual posteriors of RG16, summed over people."""
    p_i = summed_density("p_I")
    p_ent = summed_density("p_ent")
    p_i_modes = modes(p_i)
    p_ent_modes = modes(p_ent)
    return {
        "p_ent_one_mode": len(p_ent_modes) == 1,
        "p_ent_skewed": _mean_of(p_ent) > p_ent_modes[0],
        "p_i_two_modes": len(p_i_modes) >= 2,
        "p_i_peak_at_zero": min(p_i_modes) < NEAR,
        "p_i_plateau": max(p_i_modes),
        "p_i_flatter": p_i.max() < p_ent.max(),
        "eq18": abs(_mean_p_i_by_eq_18() - _mean_of(p_i)) < NEAR,
    }


def _mean_of(density: pd.Series) -> float:
    return float(np.average(density.index, weights=density))


def _mean_p_i_by_eq_18() -> float:
    """As printed, eq. 18 sums unnormalised posteriors, so each person weighs as their evidence."""
    kinds = _kinds_of_each_person()
    log_evidence = conjugate.log_marginal_likelihood(kinds)
    weights = np.exp(log_evidence - log_evidence.max())
    return float(np.average(conjugate.posterior_mean(kinds)[:, P_I], weights=weights))


def studies_of_20(size: int, rng: np.random.Generator) -> np.ndarray:
    """Pooled `kinds` of studies of twenty people drawn from RG16 with replacement."""
    kinds = _kinds_of_each_person()
    people_in_a_study = given("explanation.people_explain_it", "people")
    drawn = rng.integers(len(kinds), size=(size, people_in_a_study))
    return kinds[drawn].sum(axis=1)


def spread_of_four(size: int = 10_000) -> tuple[float, np.ndarray]:
    """The standard deviation of p_I over Table 2's four small studies, and over simulated fours."""
    observed = [_mean_p_i(name) for name in SMALL_STUDIES]
    studies = studies_of_20(size * len(observed), np.random.default_rng(0))
    simulated = conjugate.posterior_mean(studies)[:, P_I]
    in_fours = simulated.reshape(size, len(observed))
    return float(np.std(observed, ddof=1)), in_fours.std(axis=1, ddof=1)


@computes
def explanation() -> Values:
    """The discussion: whether differences between people explain those between studies."""
    observed, simulated = spread_of_four()
    return {"people_explain_it": np.mean(simulated >= observed) > RARE}
