"""From a sampler's bare draws to a labelled `Posterior`."""

import json
import warnings
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import Notice
from boundedmind.syllogisms.bayesian import counting, mcmc, tree
from boundedmind.syllogisms.bayesian.posterior import INTERVAL, Posterior
from boundedmind.syllogisms.fitting.point_estimates import unidentified
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS

DRAW = ("chain", "draw")


def kinds_of(study: Study, answers: int = 5) -> np.ndarray:
    """The pooled counts of a study, as the tree sees them."""
    return counting.count_kinds(study.counts(answers).reindex(SYLLOGISMS, fill_value=0).to_numpy())


def label_people(who: pd.DataFrame, kinds: np.ndarray, q: np.ndarray) -> Any:
    p = tree.to_parameters(q, counting.answers_of(kinds))
    low, high = np.quantile(p, INTERVAL, axis=0)
    values = {"rate": counting.rates(kinds), "mean": p.mean(axis=0), "low": low, "high": high}
    coords = {name: ("unit", who[name].to_numpy(object)) for name in who}
    data = {name: (("unit", "parameter"), value) for name, value in values.items()}
    return xr.Dataset(data, coords | {"parameter": list(PARAMETERS)})


def label_draws(**variables: tuple[tuple[str, ...], np.ndarray]) -> Any:
    found = xr.Dataset(variables)
    return found.assign_coords({name: np.arange(found.sizes[name]) for name in DRAW})


def label_parameters(scopes: list[np.ndarray], labels: list[str]) -> Any:
    """The six parameters of the whole study, then of each group, as one dataset."""
    found = label_draws(**{name: (DRAW, scopes[0][..., i]) for i, name in enumerate(PARAMETERS)})
    if not labels:
        return found
    found["group_means"] = ((*DRAW, "group", "parameter"), np.stack(scopes[1:], axis=2))
    return found.assign_coords(group=labels, parameter=list(PARAMETERS))


def as_strings(labels: pd.Index) -> list[str]:
    return [str(label) for label in labels]


def assemble(
    study: Study,
    parts: dict[str, Study],
    answers: int,
    means: list[np.ndarray],
    arrays: dict[str, Any],
    about: dict[str, Any],
    notices: list[str],
) -> Posterior:
    def facts(part: Study, mean: np.ndarray) -> dict[str, Any]:
        asked = counting.by_quantifier(kinds_of(part, answers)).sum(axis=1)
        silent = [name for name, n in zip(PARAMETERS, asked) if n == 0]
        said = [unidentified(silent) + " What is shown rests on the prior."] if silent else []
        sizes = {"n_participants": part.n_participants, "n_trials": part.n_trials}
        return {"name": part.name, "means": mean.tolist(), "notices": said, **sizes}

    counts = study.counts(answers)
    coords = {"syllogism": as_strings(counts.index), "answer": as_strings(counts.columns)}
    observed = xr.Dataset({"counts": (tuple(coords), counts.to_numpy())}, coords)
    if parts:
        each = [part.counts(answers).reindex(counts.index, fill_value=0) for part in parts.values()]
        observed["group_counts"] = (("group", *coords), np.array(each))
    faults = mcmc.complaints(about["diagnostics"]) if about["diagnostics"] else []
    for fault in faults:
        warnings.warn(fault, Notice, stacklevel=3)
    about = about | facts(study, means[0])
    about["notices"] = [*study.notices, *about["notices"], *notices, *faults]
    about["groups"] = {k: facts(part, m) for (k, part), m in zip(parts.items(), means[1:])}
    as_saved = json.loads(json.dumps(about))
    return Posterior.from_arrays(arrays | {"observed_data": observed}, as_saved)
