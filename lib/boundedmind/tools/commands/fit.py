"""`fit`: one call from data to parameters."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS, fit_table
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.outputs import check_output
from boundedmind.tools.readers.sheets import Source
from boundedmind.tools.readers.syllogisms import read

BAYESIAN = ("bayes", "hierarchical")


def fit(
    data: Source | Study,
    model: PHM | Table | None = None,
    *,
    answers: int = 5,
    method: str = "rmse",
    by: str | None = None,
    prior: Prior | None = None,
    sampler: str | None = None,
    population: str | None = None,
    covariates: Sequence[str] | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
    save: str | Path | None = None,
    **reading: Any,
) -> Fit:
    """Fit PHM to a file, a DataFrame, a `Study` or the name of a bundled one.

    `method` is a point estimator ("rmse", "hattori", "mle", "rmse_without_nvc", "means"), which
    can also fit another `model`, or "bayes" or "hierarchical", which give a `Posterior`. `by`
    names a column of group labels. `draws` is per chain, and `save` names a NetCDF file.
    Other options, such as `figures` and `n`, go to `read`.

    >>> round(float(fit("rg16").parameters["p_A"]), 4)
    0.6416
    """
    choose(method, (*ESTIMATORS, *BAYESIAN), "a method of fitting")
    limited: dict[str, tuple[Any, tuple[str, ...]]] = {
        "model": (model, tuple(ESTIMATORS)),
        "prior": (prior, BAYESIAN),
        "draws": (draws, BAYESIAN),
        "save": (save, BAYESIAN),
        "sampler": (sampler, ("bayes",)),
        "population": (population, ("hierarchical",)),
        "covariates": (covariates, ("hierarchical",)),
    }
    for option, (value, methods) in limited.items():
        if value is not None and method not in methods:
            raise InputError(
                f"{option} does not apply to the method {method}. Use {listing(methods)}."
            )
    if seed < 0 or (draws is not None and draws < 10):
        raise InputError("Give a seed of 0 or more, and at least 10 draws.")
    if save is not None:
        check_output(save, data)

    trials = bool(by or covariates or (method == "hierarchical" and answers == 9))
    study = read(data, need_trials=trials, **reading)
    if method in ESTIMATORS:
        parts = study.split(by) if by else {}
        groups = {k: fit_table(s, model, answers=answers, method=method) for k, s in parts.items()}
        return replace(fit_table(study, model, answers=answers, method=method), groups=groups)

    from boundedmind.syllogisms.bayesian import hierarchical, pooled

    shared: dict[str, Any] = {"answers": answers, "by": by, "prior": prior or UNIFORM}
    shared |= {"draws": draws, "seed": seed, "progress": progress}
    if method == "bayes":
        result = pooled.fit_pooled(study, sampler=sampler, **shared)
    else:
        names = [covariates] if isinstance(covariates, str) else covariates or ()
        result = hierarchical.fit_hierarchical(
            study, population=population, covariates=names, **shared
        )
    if save is not None:
        result.save(save)
    return result
