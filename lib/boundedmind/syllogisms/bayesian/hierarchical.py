"""The hierarchical fit, in which everyone has parameters of their own."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian import POPULATIONS, mcmc
from boundedmind.syllogisms.bayesian.labelling import (
    DRAW,
    assemble,
    label_draws,
    label_parameters,
    label_people,
)
from boundedmind.syllogisms.bayesian.people import implications, inputs
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.study import Study


def fit_hierarchical(
    study: Study,
    *,
    answers: int = 5,
    by: str | None = None,
    covariates: Sequence[str] = (),
    population: str | None = None,
    prior: Prior = UNIFORM,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """Everyone has their own parameters, drawn from a population that is fitted too.

    `population` is "beta" (the default for five answers) or "trait", which adds correlations.
    The groups of `by` and the `covariates` move the centre of the population, in one model.
    """
    population = _chosen_population(population, answers)
    groups = study.split(by) if by else {}
    parts = groups or {"": study}
    who, kinds = inputs.units(parts, answers)
    if who.person.nunique() < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")
    terms = inputs.design_matrix(parts, who, by, covariates)
    design = terms.to_numpy()

    sampler = mcmc.Sampler(_model(population, kinds, terms, prior))
    posterior, stats, diagnostics = sampler.run(seed, draws, progress)
    if population == "beta":
        own_q = implications.beta_people(posterior, design, kinds, np.random.default_rng(seed))
    else:
        own_q = implications.flat(posterior, "person")
        # Only a summary of each person is kept, since their draws would fill the saved file.
        posterior = posterior.drop_vars(["person", "unit"])

    group_designs = [design[who.group == label] for label in groups]
    mean_draws = [
        _in_chains(implications.population_means(posterior, rows, answers), posterior)
        for rows in (design, *group_designs)
    ]
    logs = _in_chains(implications.person_log_likelihood(posterior, design, kinds), posterior)
    arrays = {
        "posterior": posterior.merge(label_parameters(mean_draws, list(groups))),
        "sample_stats": stats,
        "log_likelihood": label_draws(answers=((*DRAW, "unit"), logs)),
        "people": label_people(who, kinds, own_q),
        "constant_data": xr.Dataset(
            {"design": (("unit", "term"), design), "kinds": (("unit", "row", "kind"), kinds)}
        ),
    }
    about = {
        "method": "hierarchical",
        "sampler": "nuts",
        "population": population,
        "covariates": list(covariates),
        "diagnostics": diagnostics,
        "prior": asdict(prior),
        "seed": seed,
    }
    means = [values.mean(axis=(0, 1)) for values in mean_draws]
    return assemble(study, groups, answers, means, arrays, about, _overlap_notices(who, by))


def _chosen_population(population: str | None, answers: int) -> str:
    """The population that was asked for, if it suits the answers, or else the default."""
    if not population:
        return "beta" if answers == 5 else "trait"
    choose(population, POPULATIONS, "a population")
    if population == "beta" and answers == 9:
        raise InputError('The beta population needs five answers. For nine, use "trait".')
    return population


def _model(population: str, kinds: np.ndarray, terms: pd.DataFrame, prior: Prior) -> Any:
    # PyMC is slow to load, so it waits until the input has been found sound.
    from boundedmind.syllogisms.bayesian import pymc_models

    build = pymc_models.beta_model if population == "beta" else pymc_models.trait_model
    return build(kinds, terms, prior)


def _in_chains(values: np.ndarray, posterior: Any) -> np.ndarray:
    """Values with one row a draw of the posterior, as chains × draws × columns."""
    return values.reshape(posterior.sizes["chain"], posterior.sizes["draw"], -1)


def _overlap_notices(who: pd.DataFrame, by: str | None) -> list[str]:
    """A notice if anyone is in more than one group."""
    if not who.person.duplicated().any():
        return []
    return [
        f'Some people are in several groups of "{by}". Each is treated as a separate person '
        "in each, which tends to widen the intervals of differences."
    ]
