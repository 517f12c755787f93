"""What `fit` and `compare` do with select-all answers and with ordinary judgments."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from boundedmind.sampling.estimates.fitting.least_squares import SAMPLER
from boundedmind.sampling.estimates.fitting.result import EstimateFit, fit_estimates
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.tools.readers.long_tables import Trials, split

BY_LIKELIHOOD = "mle"


def fit_judgments(
    study: Estimates, model: Any, method: str | None, by: str | Collection[str] | None
) -> EstimateFit:
    """An account fitted to each person, and to each person's trials in each group of `by`."""
    settings = (SAMPLER if model is None else str(model), method or BY_LIKELIHOOD)
    groups = split(study, by)
    whole = fit_estimates(study, *settings)
    fits = {label: fit_estimates(group, *settings) for label, group in groups.items()}
    return replace(whole, groups=fits)


def fit_sets(study: SelectAll, by: str | Collection[str] | None) -> SetFit:
    """PHM for sets, fitted to everyone and to each group of `by`."""
    return SetFit(study, {label: SetFit(group) for label, group in split(study, by).items()})


def with_notices(study: Trials, *notices: str) -> Trials:
    """The same study, of which more should be known."""
    return replace(study, notices=(*study.notices, *notices))


def on_idle_seed(seed: int) -> list[str]:
    """A notice if a seed was given where nothing is drawn."""
    return ["--seed has no effect: nothing is drawn at random here."] if seed else []
