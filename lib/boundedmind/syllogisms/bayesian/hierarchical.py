"""The hierarchical fit, in which everyone has parameters of their own."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian import POPULATIONS, nuts
from boundedmind.syllogisms.bayesian.labelling import (
    DRAW,
    assemble,
    label_draws,
    label_parameters,
    label_people,
)
from boundedmind.syllogisms.bayesian.people import checks, implications, inputs
from boundedmind.syllogisms.bayesian.people.beta_density import BetaDensity
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.fitting.result import PAPERS_MODEL
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.theories.model import Model
from boundedmind.syllogisms.theories.translation import model_of_table
from boundedmind.syllogisms.variants import PHM


def fit_hierarchical(
    study: Study,
    model: Model | None = None,
    *,
    answers: int = 5,
    formula: str | None = None,
    by: str | Sequence[str] | None = None,
    covariates: Sequence[str] = (),
    population: str | None = None,
    prior: Prior = UNIFORM,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """Everyone has their own parameters, drawn from a population that is fitted too.

    The default population, "trait", takes any `model` and design. "beta" is a quicker one for PHM
    on five answers, whose branches do not correlate, so it misses how real people differ.
    """
    columns = study.grouping(by)
    suits_beta = model is None and answers == 5 and formula is None
    population = population or "trait"
    choose(population, POPULATIONS, "a population")
    if population == "beta":
        if not suits_beta:
            raise InputError(
                'The beta population needs five answers, PHM itself and no formula. Use "trait".'
            )
        return _fit_betas(study, columns, covariates, prior, draws, seed, progress)

    # This loads Numba, which the beta population does without.
    from boundedmind.syllogisms.bayesian.general.fits import fit_people

    return fit_people(
        study,
        model or model_of_table(PHM().table(answers), PAPERS_MODEL),
        formula=formula,
        by=columns,
        covariates=covariates,
        prior=prior,
        draws=draws,
        seed=seed,
        progress=progress,
    )


def _fit_betas(
    study: Study,
    by: list[str],
    covariates: Sequence[str],
    prior: Prior,
    draws: int | None,
    seed: int,
    progress: bool,
) -> Posterior:
    """The beta model, in which groups and covariates move the centre of the population."""
    groups = study.split(by) if by else {}
    parts = groups or {"": study}
    who, kinds = inputs.units(parts, 5)
    if who.person.nunique() < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")
    terms = inputs.design_matrix(parts, who, ", ".join(by), covariates)
    design = terms.to_numpy()

    density = BetaDensity(kinds, terms, prior)
    _, posterior, stats, diagnostics = nuts.sample(density, density.labelled, seed, draws, progress)
    own_q = implications.beta_people(posterior, design, kinds, np.random.default_rng(seed))
    group_designs = [design[who.group == label] for label in groups]
    mean_draws = [
        _in_chains(implications.population_means(posterior, rows, 5), posterior)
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
    check = checks.check_population(posterior, design, kinds, np.random.default_rng(0))
    about = {
        "method": "hierarchical",
        "sampler": "nuts",
        "population": "beta",
        "covariates": list(covariates),
        "diagnostics": diagnostics,
        "check": check.to_dict("index"),
        "prior": asdict(prior),
        "seed": seed,
    }
    means = [values.mean(axis=(0, 1)) for values in mean_draws]
    return assemble(study, groups, 5, means, arrays, about, _overlap_notices(who))


def _in_chains(values: np.ndarray, posterior: Any) -> np.ndarray:
    """Values with one row a draw of the posterior, as chains × draws × columns."""
    return values.reshape(posterior.sizes["chain"], posterior.sizes["draw"], -1)


def _overlap_notices(who: pd.DataFrame) -> list[str]:
    """A notice if anyone is in more than one group."""
    if not who.person.duplicated().any():
        return []
    return [
        "Some people are in several groups, and the beta population takes them for a separate "
        "person in each. The population trait compares each with themselves."
    ]
