"""`fit`: one call from data to parameters."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, overload

from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS, fit_table
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.seeds import check_seed
from boundedmind.tools.outputs import check_output
from boundedmind.tools.readers.sheets import Source
from boundedmind.tools.readers.syllogisms import read

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

BayesianMethod = Literal["bayes", "hierarchical"]
BAYESIAN: tuple[str, ...] = get_args(BayesianMethod)
METHODS = (*ESTIMATORS, *BAYESIAN)
MIN_DRAWS = 10
# So many draws in each chain take several gigabytes.
MAX_DRAWS = {"bayes": 250_000, "hierarchical": 100_000}
# The settings of a `Prior` that each method has no use for.
UNUSED_SETTINGS = {"bayes": ("spread", "effect", "lkj"), "hierarchical": ("max_u",)}

# The options that only some methods take, and those methods.
METHODS_OF_OPTION = {
    "model": tuple(ESTIMATORS),
    "prior": BAYESIAN,
    "draws": BAYESIAN,
    "save": BAYESIAN,
    "sampler": ("bayes",),
    "population": ("hierarchical",),
    "covariates": ("hierarchical",),
}


# The two overloads tell a type checker which methods give a `Posterior`.
@overload
def fit(
    data: Source | Study,
    model: None = ...,
    *,
    method: BayesianMethod,
    answers: int = ...,
    by: str | None = ...,
    prior: Prior | None = ...,
    sampler: str | None = ...,
    population: str | None = ...,
    covariates: Sequence[str] | None = ...,
    draws: int | None = ...,
    seed: int = ...,
    progress: bool = ...,
    save: str | Path | None = ...,
    **reading: Any,
) -> "Posterior": ...


@overload
def fit(
    data: Source | Study,
    model: PHM | Table | None = ...,
    *,
    method: str = ...,
    answers: int = ...,
    by: str | None = ...,
    prior: Prior | None = ...,
    sampler: str | None = ...,
    population: str | None = ...,
    covariates: Sequence[str] | None = ...,
    draws: int | None = ...,
    seed: int = ...,
    progress: bool = ...,
    save: str | Path | None = ...,
    **reading: Any,
) -> Fit: ...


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
    choose(method, METHODS, "a method of fitting")
    _refuse_options_of_other_methods(
        method,
        model=model,
        prior=prior,
        draws=draws,
        save=save,
        sampler=sampler,
        population=population,
        covariates=covariates,
    )
    check_seed(seed)
    if draws is not None and not MIN_DRAWS <= draws <= MAX_DRAWS[method]:
        raise InputError(f"Give at least {MIN_DRAWS} draws, and at most {MAX_DRAWS[method]:,}.")
    if save is not None:
        check_output(save, data)

    # A bundled study holds no columns of labels, and each person's tallies for five answers only.
    needs_columns = bool(by or covariates)
    needs_nine_of_each_person = method == "hierarchical" and answers == 9
    study = read(data, need_trials=needs_columns or needs_nine_of_each_person, **reading)
    if idle := _idle_options(method, seed, prior):
        study = replace(study, notices=(*study.notices, *idle))
    if method in ESTIMATORS:
        return _point_fit(study, model, answers, method, by)

    # These are imported late, so that a point fit does not wait for what they load.
    from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
    from boundedmind.syllogisms.bayesian.pooled import fit_pooled

    settings: dict[str, Any] = {
        "answers": answers,
        "by": by,
        "prior": prior or UNIFORM,
        "draws": draws,
        "seed": seed,
        "progress": progress,
    }
    if method == "bayes":
        posterior = fit_pooled(study, sampler=sampler, **settings)
    else:
        columns = _column_names(covariates)
        posterior = fit_hierarchical(study, population=population, covariates=columns, **settings)
    if save is not None:
        posterior.save(save)
    return posterior


def _refuse_options_of_other_methods(method: str, **options: object) -> None:
    """An option that the method would ignore is refused, so that no one thinks it was used."""
    for option, value in options.items():
        methods = METHODS_OF_OPTION[option]
        if value is not None and method not in methods:
            raise InputError(
                f"{option} does not apply to the method {method}. Use {listing(methods)}."
            )


def _idle_options(method: str, seed: int, prior: Prior | None) -> list[str]:
    """Notices on what was given and cannot change the result."""
    if method in ESTIMATORS:
        return [f"--seed has no effect: the method {method} draws nothing."] if seed else []
    return [
        f"The prior's {name} has no effect on the method {method}."
        for name in UNUSED_SETTINGS[method]
        if prior is not None and getattr(prior, name) != getattr(UNIFORM, name)
    ]


def _point_fit(
    study: Study, model: PHM | Table | None, answers: int, method: str, by: str | None
) -> Fit:
    """The fit to the whole study, which holds a fit to each group of the column `by`."""
    groups = study.split(by) if by else {}
    group_fits = {
        label: fit_table(group, model, answers=answers, method=method)
        for label, group in groups.items()
    }
    whole = fit_table(study, model, answers=answers, method=method)
    return replace(whole, groups=group_fits)


def _column_names(covariates: Sequence[str] | None) -> Sequence[str]:
    """A single name may come without a list around it."""
    if isinstance(covariates, str):
        return [covariates]
    return covariates or ()
