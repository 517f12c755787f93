"""From what any sampler found to the finished `Posterior`."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import xarray as xr

from boundedmind.errors import Notice
from boundedmind.inference import posteriors
from boundedmind.syllogisms.bayesian import checks, counting
from boundedmind.syllogisms.bayesian.counting import kinds_of
from boundedmind.syllogisms.bayesian.labelling import as_strings, label_parameters
from boundedmind.syllogisms.bayesian.posterior import UNLESS_SAID, Posterior
from boundedmind.syllogisms.bayesian.priors import Prior
from boundedmind.syllogisms.fitting import identification
from boundedmind.syllogisms.fitting.point_estimates import unidentified
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import QUANTIFIERS
from boundedmind.syllogisms.theories.model import Model

FROM_THE_PRIOR = " What is shown rests on the prior."


@dataclass(frozen=True)
class Request:
    """What a fit was asked for. With no `model`, the theory is PHM's tree."""

    study: Study
    groups: dict[str, Study]
    model: Model | None
    answers: int
    prior: Prior
    draws: int | None
    seed: int
    progress: bool

    @property
    def scopes(self) -> list[Study]:
        """The whole study, and then each group."""
        return [self.study, *self.groups.values()]

    @property
    def parts(self) -> dict[str, Study]:
        """The groups, or the whole study as the one group without a name."""
        return self.groups or {"": self.study}


@dataclass(frozen=True)
class Sampled:
    """What a sampler found.

    parameters
        For each scope of the request, chains × draws × parameters.
    arrays, about
        Further groups of arrays for ArviZ, and further facts for the fit to keep.
    exact_means
        For each scope, if they are known better than the draws show them.
    """

    parameters: list[np.ndarray]
    arrays: dict[str, Any]
    about: dict[str, Any]
    notices: Sequence[str] = ()
    exact_means: list[np.ndarray] = field(default_factory=list)


def assemble(request: Request, sampled: Sampled) -> Posterior:
    """The finished fit, with the observed counts and every notice. It warns of a poor run."""
    study = request.study
    model = request.model
    means = sampled.exact_means or [draws.mean(axis=(0, 1)) for draws in sampled.parameters]
    if model is not None:
        for mean in means:
            model.confirm(mean)
    whole, *groups = (
        _facts(scope, request.answers, mean, model) for scope, mean in zip(request.scopes, means)
    )

    about = UNLESS_SAID | sampled.about | whole
    complaints = posteriors.complaints(about["diagnostics"]) if about["diagnostics"] else []
    for complaint in complaints:
        warnings.warn(complaint, Notice, stacklevel=3)
    misfit = checks.failures(about["check"], about["population"])
    about |= {
        "prior": asdict(request.prior),
        "seed": request.seed,
        "model": model and model.to_dict(),
        "notices": [*study.notices, *whole["notices"], *sampled.notices, *complaints, *misfit],
        "read": study.provenance and study.provenance.to_dict(),
        "groups": dict(zip(request.groups, groups)),
    }

    names = model.parameters if model else PARAMETERS
    draws = label_parameters(sampled.parameters, list(request.groups), names)
    arrays = sampled.arrays | {
        "posterior": sampled.arrays.get("posterior", xr.Dataset()).merge(draws),
        "observed_data": _label_counts(study, request.groups, request.answers),
    }
    # A trip through JSON makes a new fit the same as one that was saved and opened.
    return Posterior.from_arrays(arrays, json.loads(json.dumps(about)))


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
