"""`fit`: one call from data to parameters."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args, overload

from boundedmind.errors import InputError, choose, listing
from boundedmind.progress import is_watched
from boundedmind.sampling.estimates.fitting.distributions import ACCOUNTS
from boundedmind.sampling.estimates.fitting.result import EstimateFit
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.bayesian.tree import BRANCHES
from boundedmind.syllogisms.fitting.any_theory import fit_model
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS, fit_table
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS, CONCLUSIONS, NVC
from boundedmind.syllogisms.theories.model import Model
from boundedmind.syllogisms.theory import Theory
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools import theories
from boundedmind.tools.commands import other_kinds
from boundedmind.tools.commands.labels import on_labels
from boundedmind.tools.commands.seeds import check_seed
from boundedmind.tools.outputs import check_output
from boundedmind.tools.readers.forms.remarks import POOLED
from boundedmind.tools.readers.kinds import Data, read_any, refuse_options
from boundedmind.tools.readers.long_tables import split
from boundedmind.tools.theories import Fittable

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

Groups = str | Sequence[str] | None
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
    "formula": ("hierarchical",),
    "prior": BAYESIAN,
    "draws": BAYESIAN,
    "save": BAYESIAN,
    "sampler": ("bayes",),
    "population": ("hierarchical",),
    "covariates": ("hierarchical",),
}


# The two overloads tell a type checker which methods give a `Posterior`. What the others give
# depends on the kind of study.
@overload
def fit(
    data: Data,
    model: Fittable | str | None = ...,
    *,
    method: BayesianMethod,
    answers: int | None = ...,
    by: Groups = ...,
    formula: str | None = ...,
    prior: Prior | None = ...,
    sampler: str | None = ...,
    population: str | None = ...,
    covariates: Sequence[str] | None = ...,
    draws: int | None = ...,
    seed: int = ...,
    progress: bool | None = ...,
    save: str | Path | None = ...,
    **reading: Any,
) -> "Posterior": ...


@overload
def fit(
    data: Data,
    model: Fittable | str | None = ...,
    *,
    method: str | None = ...,
    answers: int | None = ...,
    by: Groups = ...,
    formula: str | None = ...,
    prior: Prior | None = ...,
    sampler: str | None = ...,
    population: str | None = ...,
    covariates: Sequence[str] | None = ...,
    draws: int | None = ...,
    seed: int = ...,
    progress: bool | None = ...,
    save: str | Path | None = ...,
    **reading: Any,
) -> Any: ...


def fit(
    data: Data,
    model: Fittable | str | None = None,
    *,
    answers: int | None = None,
    method: str | None = None,
    by: Groups = None,
    formula: str | None = None,
    prior: Prior | None = None,
    sampler: str | None = None,
    population: str | None = None,
    covariates: Sequence[str] | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: bool | None = None,
    save: str | Path | None = None,
    **reading: Any,
) -> Fit | SetFit | EstimateFit:
    """Fit a theory to a file, a DataFrame, a `Study` or the name of a bundled one.

    `model` is PHM unless it is a `Theory`, a `Table`, another `PHM`, a built-in name or
    "FILE.py:NAME". `method` is a point estimator ("rmse", which is the default, "hattori", "mle",
    "rmse_without_nvc", "means"), or "bayes" or "hierarchical", which give a `Posterior`. `answers`
    is 5, unless the theory and the data both have 9. `by` names one or more columns of group
    labels, and `formula` any columns that move the parameters, as in "arm * trial". `draws` is per
    chain, and `save` names a NetCDF file. A long fit shows its `progress` at a terminal or in a
    notebook. Other options, such as `figures` and `n`, go to `read`.

    Select-all answers get PHM for sets, and another version of it, or the method "rmse", is fitted
    to their endorsement rates. For ordinary judgments, `model` is "bayesian_sampler" or "noise",
    and `method` is "mle" (the default) or "rmse".

    >>> round(float(fit("rg16").parameters["p_A"]), 4)
    0.6416
    """
    chosen_method = method
    method = method or "rmse"
    choose(method, METHODS, "a method of fitting")
    _refuse_options_of_other_methods(
        method,
        formula=formula,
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

    names_an_account = isinstance(model, str) and model in ACCOUNTS
    theory = theories.for_fitting(None if names_an_account else model)
    needs_trials = bool(by or covariates or formula) or _needs_each_answer(theory, method, answers)
    study = read_any(data, need_trials=needs_trials, **reading)
    if isinstance(study, Estimates):
        refuse_options(Estimates, {"answers": answers})
        study = other_kinds.with_notices(study, *other_kinds.on_idle_seed(seed))
        return other_kinds.fit_judgments(study, model, chosen_method, by)
    if names_an_account:
        raise InputError(f"{model} is a model of probability judgments, and these are syllogisms.")
    if isinstance(study, SelectAll):
        study = other_kinds.with_notices(study, *other_kinds.on_idle_seed(seed))
        return _fit_select_all(study, theory, answers, chosen_method, by)

    study = without_word_of_pooling(study, by, formula)
    answers = answers_for(theory, study, answers)
    has_fast_path = theory == PHM()
    general = None
    if method in BAYESIAN and not has_fast_path:
        general = theories.as_model(theory, answers)
    compares_people = method == "bayes" and _has_groups_of_people(study, by)
    notices = _idle_options(method, seed, prior, general, compares_people)
    notices += on_labels(study, study.grouping(by), _column_names(covariates), formula)
    if notices:
        study = replace(study, notices=(*study.notices, *notices))
    if method in ESTIMATORS:
        return _point_fit(study, theory, answers, method, by)

    settings: dict[str, Any] = {
        "by": by,
        "prior": prior or UNIFORM,
        "draws": draws,
        "seed": seed,
        "progress": is_watched() if progress is None else progress,
    }
    # These are imported late, so that a point fit does not wait for what they load.
    if method == "hierarchical":
        from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical

        settings |= {"formula": formula, "covariates": _column_names(covariates)}
        posterior = fit_hierarchical(
            study, general, answers=answers, population=population, **settings
        )
    elif general is None:
        from boundedmind.syllogisms.bayesian.pooled import fit_pooled

        posterior = fit_pooled(study, answers=answers, sampler=sampler, **settings)
    else:
        from boundedmind.syllogisms.bayesian.general.fits import fit_everyone_alike

        choose(sampler or "nuts", ["nuts"], f"a sampler for {general.name}")
        posterior = fit_everyone_alike(study, general, **settings)
    if compares_people:
        posterior = _with_people_as_the_unit(posterior, study, general, answers, settings)
    if save is not None:
        posterior.save(save)
    return posterior


def answers_for(theory: Fittable, study: Study, answers: int | None) -> int:
    """The number of answers to fit. A table has its own, and a theory of nine keeps them."""
    if isinstance(theory, Table):
        return 9 if len(theory.answers) >= len(CONCLUSIONS) else 5
    if answers is not None:
        choose(answers, ANSWER_COUNTS, "a number of answers")
        return answers
    has_nine = isinstance(theory, Theory) and len(theory.answers) == 9
    return 9 if has_nine and study.directed else 5


def without_word_of_pooling(study: Study, by: Groups, formula: str | None) -> Study:
    """Reading warns that sittings are pooled, which is not so once the design names them."""
    header = study.provenance.columns.get("sitting") if study.provenance else None
    design = " ".join([*study.grouping(by), formula or ""]).lower()
    if not any(name.lower() in design for name in ("sitting", header) if name):
        return study
    return replace(study, notices=tuple(note for note in study.notices if POOLED not in note))


def _has_groups_of_people(study: Study, by: Groups) -> bool:
    """Whether there are several groups, and some group holds more than one person."""
    if not by:
        return False
    sizes = study.column("person").groupby(study.labels(by)).nunique()
    return len(sizes) > 1 and sizes.max() > 1


def _with_people_as_the_unit(
    pooled: "Posterior", study: Study, model: Model | None, answers: int, settings: dict[str, Any]
) -> "Posterior":
    """A pooled fit whose groups are compared by the hierarchical one, or else not at all."""
    from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
    from boundedmind.syllogisms.bayesian.nuts import LENGTHS

    if settings["draws"]:
        settings = settings | {"draws": min(settings["draws"], max(LENGTHS))}
    try:
        contrast = fit_hierarchical(study, model, answers=answers, **settings)
    except InputError as error:
        return pooled.without_differences(f"The groups are not compared. {error}")
    return pooled.with_differences_of(contrast)


def _needs_each_answer(theory: Fittable, method: str, answers: int | None) -> bool:
    """A bundled study holds each person's tallies, which are enough for PHM on five answers."""
    return method == "hierarchical" and (answers == 9 or not isinstance(theory, PHM))


def _refuse_options_of_other_methods(method: str, **options: object) -> None:
    """An option that the method would ignore is refused, so that no one thinks it was used."""
    for option, value in options.items():
        methods = METHODS_OF_OPTION[option]
        if value is not None and method not in methods:
            raise InputError(
                f"{option} does not apply to the method {method}. Use {listing(methods)}."
            )


def _idle_options(
    method: str, seed: int, prior: Prior | None, model: Model | None, compares_people: bool
) -> list[str]:
    """Notices on what was given and cannot change the result."""
    if method in ESTIMATORS:
        return [f"--seed has no effect: the method {method} draws nothing."] if seed else []
    of_method = () if compares_people else UNUSED_SETTINGS[method]
    unused = dict.fromkeys(of_method, f"the method {method}")
    if model is not None:
        lacking = [branch for branch, p in zip(BRANCHES, PARAMETERS) if p not in model.parameters]
        unused |= dict.fromkeys([*lacking, "max_u"], model.name)
    return [
        f"The prior's {name} has no effect on {what}."
        for name, what in unused.items()
        if prior is not None and getattr(prior, name) != getattr(UNIFORM, name)
    ]


def _point_fit(study: Study, theory: Fittable, answers: int, method: str, by: Groups) -> Fit:
    """The fit to the whole study, which holds a fit to each group of the columns `by`."""

    def fit_one(part: Study) -> Fit:
        if isinstance(theory, Theory):
            return fit_model(part, theory.model(answers), method)
        result = fit_table(part, theory, answers=answers, method=method)
        return replace(result, model=theories.name_of(theory))

    groups = study.split(by) if by else {}
    return replace(fit_one(study), groups={label: fit_one(part) for label, part in groups.items()})


def _fit_select_all(
    study: SelectAll, theory: Fittable, answers: int | None, method: str | None, by: Groups
) -> Fit | SetFit:
    """PHM's likelihood is that of whole sets. Its other versions are fitted to rates."""
    if theory == PHM() and method in (None, other_kinds.BY_LIKELIHOOD):
        return other_kinds.fit_sets(study.with_answers(answers), by)
    if method not in (None, "rmse"):
        raise InputError(
            f"The method {method} needs one answer a trial, and these are select-all trials. Leave "
            "out --method, or give rmse to fit how often each answer was ticked."
        )
    if isinstance(theory, Theory):
        raise InputError(
            f"{theory.name} gives one answer, and these are select-all trials. Leave out --model "
            "to fit PHM for sets. compare takes theories that list answers."
        )
    answers = answers_for(theory, study.endorsements(), answers)
    # NVC is no remainder of these rates, so only the conclusions are fitted.
    conclusions = tuple(answer for answer in ANSWERS[answers] if answer != NVC)
    table = theory.table(conclusions) if isinstance(theory, PHM) else theory

    def fit_rates(part: SelectAll) -> Fit:
        result = fit_table(part.with_answers(answers).endorsements(), table)
        return replace(result, model=theories.name_of(theory))

    notice = "A model of single answers was fitted to how often each answer was ticked."
    whole = fit_rates(other_kinds.with_notices(study, notice))
    groups = {label: fit_rates(group) for label, group in split(study, by).items()}
    return replace(whole, groups=groups)


def _column_names(covariates: Sequence[str] | None) -> Sequence[str]:
    """A single name may come without a list around it."""
    if isinstance(covariates, str):
        return [covariates]
    return covariates or ()
