"""From a sampler's bare draws to a labelled `Posterior`."""

import json
import warnings
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import Notice
from boundedmind.syllogisms.bayesian import counting, mcmc, tree
from boundedmind.syllogisms.bayesian.counting import kinds_of
from boundedmind.syllogisms.bayesian.people import checks
from boundedmind.syllogisms.bayesian.posterior import INTERVAL, Posterior
from boundedmind.syllogisms.fitting import identification
from boundedmind.syllogisms.fitting.point_estimates import unidentified
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import QUANTIFIERS
from boundedmind.syllogisms.theories.model import Model

# ArviZ expects these two axes first.
DRAW = ("chain", "draw")
FROM_THE_PRIOR = " What is shown rests on the prior."


def label_people(who: pd.DataFrame, kinds: np.ndarray, q: np.ndarray) -> Any:
    """Each person's raw rates, means and intervals, from `q` of shape draws × people × 6."""
    parameters = tree.to_parameters(q, counting.answers_of(kinds))
    low, high = np.quantile(parameters, INTERVAL, axis=0)
    axes = ("unit", "parameter")
    summaries = {
        "rate": (axes, counting.rates(kinds)),
        "mean": (axes, parameters.mean(axis=0)),
        "low": (axes, low),
        "high": (axes, high),
    }
    identities = {name: ("unit", who[name].to_numpy(object)) for name in who}
    return xr.Dataset(summaries, identities | {"parameter": list(PARAMETERS)})


def label_draws(**variables: tuple[tuple[str, ...], np.ndarray]) -> Any:
    """A dataset of variables, each given as (axes, values), with chains and draws numbered."""
    dataset = xr.Dataset(variables)
    return dataset.assign_coords({axis: np.arange(dataset.sizes[axis]) for axis in DRAW})


def label_parameters(
    scopes: list[np.ndarray], labels: list[str], names: tuple[str, ...] = PARAMETERS
) -> Any:
    """The parameters as one dataset.

    `scopes` holds chains × draws × parameters for the whole study, then for each labelled group.
    """
    whole, *groups = scopes
    variables = {name: (DRAW, whole[..., i]) for i, name in enumerate(names)}
    dataset = label_draws(**variables)
    if not labels:
        return dataset
    dataset["group_means"] = ((*DRAW, "group", "parameter"), np.stack(groups, axis=2))
    return dataset.assign_coords(group=labels, parameter=list(names))


def as_strings(labels: pd.Index) -> list[str]:
    """Labels as plain strings, which NetCDF can hold."""
    return [str(label) for label in labels]


def assemble(
    study: Study,
    parts: dict[str, Study],
    answers: int,
    means: list[np.ndarray],
    arrays: dict[str, Any],
    about: dict[str, Any],
    notices: list[str],
    model: Model | None = None,
) -> Posterior:
    """The finished fit, with the observed counts and every notice. It warns of a poor run.

    `parts` are the groups, if any. `means` are the whole study's parameters, then each group's.
    With no `model`, it is PHM's tree.
    """
    complaints = mcmc.complaints(about["diagnostics"]) if about["diagnostics"] else []
    for complaint in complaints:
        warnings.warn(complaint, Notice, stacklevel=3)

    if model is not None:
        for mean in means:
            model.confirm(mean)
    whole_mean, *group_means = means
    about = about | _facts(study, answers, whole_mean, model)
    misfit = checks.failures(about.get("check", {}), about["population"])
    about["notices"] = [*study.notices, *about["notices"], *notices, *complaints, *misfit]
    about["read"] = study.provenance.to_dict() if study.provenance else None
    about["groups"] = {
        label: _facts(part, answers, mean, model)
        for (label, part), mean in zip(parts.items(), group_means)
    }
    # A trip through JSON makes a new fit the same as one that was saved and opened.
    as_saved = json.loads(json.dumps(about))
    observed = _label_counts(study, parts, answers)
    return Posterior.from_arrays(arrays | {"observed_data": observed}, as_saved)


def _facts(study: Study, answers: int, mean: np.ndarray, model: Model | None) -> dict[str, Any]:
    """What a fit records about the whole study, and again about each group."""
    return {
        "name": study.name,
        "means": mean.tolist(),
        "notices": _prior_only_notices(study, answers, model),
        "n_participants": study.n_participants,
        "n_trials": study.n_trials,
    }


def _prior_only_notices(study: Study, answers: int, model: Model | None) -> list[str]:
    """A notice on parameters that no answer bears on, as when a max-quantifier was never asked."""
    if model is not None:
        is_known = identification.examined(model, study.table.index).is_identified
        unknown = list(compress(model.parameters, ~is_known))
        return [identification.cannot_identify(unknown) + FROM_THE_PRIOR] if unknown else []
    trials = counting.by_quantifier(kinds_of(study, answers)).sum(axis=1)
    unasked = [f"p_{quantifier}" for quantifier, n in zip(QUANTIFIERS, trials) if n == 0]
    if not unasked:
        return []
    return [unidentified(unasked) + FROM_THE_PRIOR]


def _label_counts(study: Study, groups: dict[str, Study], answers: int) -> Any:
    """The counts of the whole study and of each group, on the syllogisms that anyone was asked."""
    counts = study.counts(answers)
    axes = ("syllogism", "answer")
    coords = {"syllogism": as_strings(counts.index), "answer": as_strings(counts.columns)}
    observed = xr.Dataset({"counts": (axes, counts.to_numpy())}, coords)
    if groups:
        tables = [
            group.counts(answers).reindex(counts.index, fill_value=0) for group in groups.values()
        ]
        observed["group_counts"] = (("group", *axes), np.array(tables))
    return observed
