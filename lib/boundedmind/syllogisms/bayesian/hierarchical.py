"""The hierarchical fit, in which everyone has parameters of their own."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import xarray as xr

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian import mcmc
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
    population = population or ("beta" if answers == 5 else "trait")
    choose(population, ("beta", "trait"), "a population")
    if population == "beta" and answers == 9:
        raise InputError('The beta population needs five answers. For nine, use "trait".')
    parts = study.split(by) if by else {}
    who, kinds = inputs.units(parts or {"": study}, answers)
    if who.person.nunique() < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")
    terms = inputs.design_matrix(parts or {"": study}, who, by, covariates)

    from boundedmind.syllogisms.bayesian import pymc_models

    build = pymc_models.beta_model if population == "beta" else pymc_models.trait_model
    found, stats, diagnostics = mcmc.Sampler(build(kinds, terms, prior)).run(seed, draws, progress)
    design, shape = terms.to_numpy(), found["centre"].shape[:2]
    if population == "beta":
        q = implications.beta_people(found, design, kinds, np.random.default_rng(seed))
    else:
        q, found = implications.flat(found, "person"), found.drop_vars(["person", "unit"])
    rows = [design, *(design[who.group == label] for label in parts)]
    means = [
        implications.population_means(found, part, answers).reshape(*shape, 6) for part in rows
    ]
    logs = implications.person_log_likelihood(found, design, kinds).reshape(*shape, -1)
    arrays = {
        "posterior": found.merge(label_parameters(means, list(parts))),
        "sample_stats": stats,
        "log_likelihood": label_draws(answers=((*DRAW, "unit"), logs)),
        "people": label_people(who, kinds, q),
        "constant_data": xr.Dataset(
            {"design": (("unit", "term"), design), "kinds": (("unit", "row", "kind"), kinds)}
        ),
    }
    about: dict[str, Any] = {"method": "hierarchical", "sampler": "nuts", "population": population}
    about |= {"covariates": list(covariates), "diagnostics": diagnostics}
    about |= {"prior": asdict(prior), "seed": seed}
    notices = []
    if who.person.duplicated().any():
        notices.append(
            f'Some people are in several groups of "{by}". Each is treated as a separate person '
            "in each, which tends to widen the intervals of differences."
        )
    return assemble(
        study, parts, answers, [m.mean(axis=(0, 1)) for m in means], arrays, about, notices
    )
