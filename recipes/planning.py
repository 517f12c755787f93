"""Planned power, against the share of simulated studies in which the real fit finds the effect."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from boundedmind.errors import Notice
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.bayesian.planning import pilots
from boundedmind.syllogisms.bayesian.planning.population import CHANGE_SPREAD
from boundedmind.syllogisms.bayesian.planning.power import Contrast
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model
from recipes import Files, Recipe

PARAMETER = "p_I"
POWER = 0.8


def scores_in_both_conditions(
    contrast: Contrast, people: int, rng: np.random.Generator
) -> np.ndarray:
    """Conditions × people × scores, for the same people twice if paired, and else for others."""
    population = contrast.population
    shift = population.shift_for(contrast.parameter, contrast.difference)
    if not contrast.paired:
        first, second = rng.multivariate_normal(
            population.location, population.covariance, (2, people), method="cholesky"
        )
        return np.array([first, second + shift])

    assert population.change is not None
    of_levels = population.covariance - population.change / 4
    level = rng.multivariate_normal(
        population.location + shift / 2, of_levels, people, method="cholesky"
    )
    change = rng.multivariate_normal(shift, population.change, people, method="cholesky")
    return np.array([level - change / 2, level + change / 2])


def study_of(model: Model, scores: np.ndarray, paired: bool, rng: np.random.Generator) -> Study:
    """Everyone answers each syllogism once in each of their conditions."""
    given = rng.multinomial(1, model.tables(scores)).argmax(axis=-1)
    levels = {"condition": ["a", "b"], "person": range(scores.shape[1]), "syllogism": SYLLOGISMS}
    trials = pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)
    trials["answer"] = np.array(model.answers)[given.ravel()]
    trials["person"] = trials.person.astype(str)
    if not paired:
        trials["person"] = trials.condition + trials.person
    return Study.from_trials("simulated", trials)


def fitted_effect(contrast: Contrast, people: int, draws: int, seed: int) -> pd.Series:
    """The mean and the interval of the effect in one simulated study."""
    rng = np.random.default_rng([seed, contrast.paired])
    scores = scores_in_both_conditions(contrast, people, rng)
    study = study_of(contrast.population.model, scores, contrast.paired, rng)
    # Such short chains are too few for a report, but add only noise to a count over studies.
    with warnings.catch_warnings(action="ignore", category=Notice):
        fit = fit_hierarchical(study, formula="condition", draws=draws, seed=seed)
    return fit.effects().droplevel("term").loc[contrast.parameter]


def checked(design: str, difference: float, studies: int, draws: int) -> dict[str, Any]:
    """One plan, and what became of the studies that followed it."""
    population = pilots.rg16().population.changing_by(CHANGE_SPREAD)
    contrast = Contrast(population, PARAMETER, difference, paired=design == "paired")
    trials = len(SYLLOGISMS)
    people = contrast.people_needed(POWER, trials)
    assert people is not None
    fits = (delayed(fitted_effect)(contrast, people, draws, seed) for seed in range(studies))
    effects = pd.DataFrame(Parallel()(fits))
    is_found = effects.low > 0 if difference > 0 else effects.high < 0
    return {
        "design": design,
        "parameter": PARAMETER,
        "difference": difference,
        "trials": trials,
        "people": people,
        "planned": contrast.power(people, trials),
        "studies": studies,
        "found": is_found.sum(),
        "covered": ((effects.low < difference) & (difference < effects.high)).sum(),
        "mean": effects["mean"].mean(),
    }


def make(differences: dict[str, float], studies: int, draws: int) -> Files:
    """One row for each design."""
    rows = [checked(*case, studies, draws) for case in differences.items()]
    return {"planned_power.csv": pd.DataFrame(rows)}


RECIPE = Recipe(
    make,
    full={"differences": {"between": -0.1, "paired": -0.1}, "studies": 40, "draws": 200},
    small={"differences": {"between": -0.3, "paired": -0.2}, "studies": 1, "draws": 5},
    inputs=("trait_draws.csv",),
)
