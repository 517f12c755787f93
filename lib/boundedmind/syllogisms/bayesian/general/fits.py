"""The hierarchical and the pooled fit of any theory."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import counting, mcmc, nuts
from boundedmind.syllogisms.bayesian.general import checks, effects, evidence, formulas, labelling
from boundedmind.syllogisms.bayesian.general.answers import Answers, as_work
from boundedmind.syllogisms.bayesian.general.density import Density
from boundedmind.syllogisms.bayesian.general.design import Design
from boundedmind.syllogisms.bayesian.general.draws import Draws
from boundedmind.syllogisms.bayesian.general.effects import Imagined
from boundedmind.syllogisms.bayesian.general.labelling import in_chains
from boundedmind.syllogisms.bayesian.labelling import DRAW, assemble, label_draws, label_parameters
from boundedmind.syllogisms.bayesian.people import inputs
from boundedmind.syllogisms.bayesian.posterior import Posterior, syllogism_log_likelihood
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.fitting import identification
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model

# A fit keeps so many draws of its expected table, each averaged over so many people.
PREDICTED_TABLES = 200
PEOPLE_IN_A_TABLE = 128


def fit_people(
    study: Study,
    model: Model,
    *,
    formula: str | None = None,
    by: Sequence[str] = (),
    covariates: Sequence[str] = (),
    prior: Prior = UNIFORM,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """Everyone has parameters of their own, and their own slope for what varies within people."""
    n_answers = len(model.answers)
    groups = study.split(by) if by else {}
    design, answers, notices = _design_and_answers(study, n_answers, formula, by, covariates)
    if len(design.people) < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")
    identification.check_possible(model, study.counts(n_answers))
    density = density_of(model, design, answers, prior)

    def labelled(positions: np.ndarray) -> Any:
        return labelling.label_population(model, design, density.draws(positions))

    run = nuts.sample(density, labelled, seed, draws, progress)
    found = density.draws(run.positions)
    rng = np.random.default_rng(seed)

    labels = study.labels(by).to_numpy()[design.first_trials] if by else np.array([])
    members = {label: labels == label for label in groups}
    scopes = [True, *members.values()]
    means = [in_chains(Imagined(design, chosen).mean(model.link, found)) for chosen in scopes]
    few = found.thinned(PREDICTED_TABLES)
    tables = [
        Imagined(design, chosen, PEOPLE_IN_A_TABLE).mean(model.tables, few) for chosen in scopes
    ]

    posterior = run.posterior.merge(label_parameters(means, list(groups), model.parameters))
    if len(design.columns) > 1:
        everyone = Imagined(design)
        changes = [everyone.effect(model.link, found, column) for column in design.columns[1:]]
        posterior["change"] = ((*DRAW, "term", "parameter"), in_chains(np.stack(changes, axis=1)))
        posterior["parameter"] = list(model.parameters)

    logs = in_chains(evidence.person_log_likelihood(density, found, rng))
    ids = np.array([str(person) for person in design.people], dtype=object)
    people = labelling.label_people(model, design, found, members or {"": np.array(True)})
    arrays = {
        "posterior": posterior,
        "sample_stats": run.stats,
        "log_likelihood": label_draws(answers=((*DRAW, "unit"), logs)).assign_coords(
            person=("unit", ids)
        ),
        "people": people.assign(rate=_raw_rates(model, groups or {"": study}, people)),
        "predictions": labelling.label_predictions(model, tables),
    }
    if people.sizes["unit"] > len(design.people):
        arrays["group_likelihood"] = _likelihood_by_group(
            model, density, answers, found, members, rng
        )
    about = _about("hierarchical", model, run.diagnostics, prior, seed) | {
        "population": "trait",
        "covariates": list(covariates),
        "by": list(by),
        "formula": formula,
        "contrasts": {design.label(c): effects.in_words(design, c) for c in design.columns[1:]},
        "check": checks.check_studies(model, design, answers, found, rng).to_dict("index"),
        "slopes": _changes_between_two_levels(design, found.covariances.mean(axis=0)),
    }
    notices += identification.left_to_the_prior(model, found.fixed[:, 0], study.table.index)
    centres = [values.mean(axis=(0, 1)) for values in means]
    return assemble(study, groups, n_answers, centres, arrays, about, notices, model)


def fit_everyone_alike(
    study: Study,
    model: Model,
    *,
    by: str | Sequence[str] | None = None,
    prior: Prior = UNIFORM,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """Everyone shares one set of parameters. Each group of `by` is fitted by itself."""
    n_answers = len(model.answers)
    groups = study.split(by) if by else {}
    counts = study.counts(n_answers)
    identification.check_possible(model, counts)
    design = _people_alone(pd.Index(["everyone"]))

    def labelled(positions: np.ndarray) -> Any:
        return label_parameters([model.link(positions)], [], model.parameters)

    def run_on(part: Study, number: int, length: int | None) -> nuts.Run:
        table = part.counts(n_answers).reindex(index=SYLLOGISMS, columns=model.answers).fillna(0)
        answers = Answers.of_counts(table.to_numpy()[None])
        density = density_of(model, design, answers, prior, people_differ=False)
        return nuts.sample(density, labelled, seed + number, length, progress)

    parts = [study, *groups.values()]
    runs = [run_on(part, number, draws) for number, part in enumerate(parts)]
    # Draws of different groups are subtracted from each other, so there must be as many of each.
    length = max(run.positions.shape[1] for run in runs)
    for number, part in enumerate(parts):
        if runs[number].positions.shape[1] < length:
            runs[number] = run_on(part, number, length)

    values = [model.link(run.positions) for run in runs]
    every = np.linspace(0, mcmc.CHAINS * length - 1, PREDICTED_TABLES).astype(int)
    tables = [model.probabilities(np.concatenate(scope)[every]).clip(0, 1) for scope in values]
    arrays = {
        "posterior": label_parameters(values, list(groups), model.parameters),
        "sample_stats": runs[0].stats,
        "log_likelihood": syllogism_log_likelihood(counts, values[0], model),
        "predictions": labelling.label_predictions(model, tables),
    }
    about = _about("bayes", model, mcmc.worst([run.diagnostics for run in runs]), prior, seed)
    scores = np.concatenate(runs[0].positions)
    notices = identification.left_to_the_prior(model, scores, study.table.index)
    means = [scope.mean(axis=(0, 1)) for scope in values]
    return assemble(study, groups, n_answers, means, arrays, about, notices, model)


def density_of(
    model: Model, design: Design, answers: Answers, prior: Prior, people_differ: bool = True
) -> Density:
    """The posterior. A parameter that PHM has too gets the prior of its branch."""
    of_phm = dict(zip(PARAMETERS, prior.shapes.T))
    shapes = np.transpose([of_phm.get(name, (1, 1)) for name in model.parameters])
    return Density.of(design, as_work(model.program, answers), prior, shapes, people_differ)


def _people_alone(people: pd.Index) -> Design:
    return Design(people, np.arange(len(people)), variables={})


def _design_and_answers(
    study: Study, n_answers: int, formula: str | None, by: Sequence[str], covariates: Sequence[str]
) -> tuple[Design, Answers, list[str]]:
    if not (formula or by or covariates):
        people, counts = study.person_counts(n_answers)
        return _people_alone(people), Answers.of_counts(counts), []
    study.proportions(n_answers)  # refuses nine answers where no direction was recorded
    design, notices = formulas.design_of(study, formula, by, covariates)
    return design, Answers.of_trials(study, design, n_answers), notices


def _likelihood_by_group(
    model: Model,
    density: Density,
    answers: Answers,
    draws: Draws,
    members: dict[str, np.ndarray],
    rng: np.random.Generator,
) -> Any:
    """Where people are in several groups: the log likelihood of their answers in each."""
    logs = []
    for chosen in members.values():
        of_group = replace(density, work=as_work(model.program, answers.of_units(chosen)))
        present = np.unique(density.design.owner[chosen])
        logs.append(evidence.person_log_likelihood(of_group, draws, rng)[:, present])
    return label_draws(answers=((*DRAW, "unit"), in_chains(np.hstack(logs))))


def _about(
    method: str, model: Model, diagnostics: dict[str, float], prior: Prior, seed: int
) -> dict[str, Any]:
    return {
        "method": method,
        "sampler": "nuts",
        "population": None,
        "covariates": [],
        "diagnostics": diagnostics,
        "prior": asdict(prior),
        "seed": seed,
        "model": model.to_dict(),
    }


def _raw_rates(model: Model, parts: dict[str, Study], people: Any) -> Any:
    """PHM's parameters can be counted off a person's answers. Other theories' cannot."""
    if model.name != "phm" or model.parameters != PARAMETERS:
        return xr.full_like(people["mean"], np.nan)
    who, kinds = inputs.units(parts, len(model.answers))
    wanted = pd.MultiIndex.from_arrays([people.person.values, people.group.values])
    rows = pd.MultiIndex.from_frame(who).get_indexer(wanted)
    return people["mean"].copy(data=counting.rates(kinds)[rows])


def _changes_between_two_levels(design: Design, covariances: np.ndarray) -> dict[str, Any]:
    """For planning: the covariance of people's own changes, for each variable of two values."""
    changes = {}
    for column, covariance in zip(design.own_columns, covariances):
        codes = np.unique(design.matrix(design.units, [column]))
        if len(column) == 1 and len(codes) == 2:
            changes[design.label(column)] = (np.ptp(codes) ** 2 * covariance).tolist()
    return changes
