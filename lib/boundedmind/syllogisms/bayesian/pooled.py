"""The paper's Bayesian fit, in which everyone shares one set of parameters."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr

from boundedmind.errors import choose
from boundedmind.syllogisms.bayesian import SAMPLERS, conjugate, counting, mcmc, tree
from boundedmind.syllogisms.bayesian.labelling import (
    assemble,
    label_parameters,
    label_people,
)
from boundedmind.syllogisms.bayesian.people import inputs
from boundedmind.syllogisms.bayesian.posterior import Posterior, syllogism_log_likelihood
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.study import Study

# Each sampler, and its draws in each chain unless the caller says otherwise.
DEFAULT_DRAWS = {"exact": 1000, "gibbs": 2000, "nuts": 2000}
# The draws behind each person's own interval, over all chains.
PERSON_DRAWS = 2000
# People are drawn in batches of at most this many, so that memory does not grow with the study.
BATCH_SIZE = 200


class _Run(NamedTuple):
    """One posterior: chains × draws × parameters, their mean, and NUTS's statistics if it ran."""

    parameters: np.ndarray
    mean: np.ndarray
    stats: Any


def fit_pooled(
    study: Study,
    *,
    answers: int = 5,
    by: str | Sequence[str] | None = None,
    prior: Prior = UNIFORM,
    sampler: str | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """The paper's posterior (eq. 17), in which everyone shares one set of parameters.

    `sampler` is "exact" (the default for five answers), "gibbs" (for nine) or "nuts" (PyMC).
    """
    if not sampler:
        sampler = "exact" if answers == 5 else "gibbs"
    choose(sampler, SAMPLERS, "a sampler")
    draws = draws or DEFAULT_DRAWS[sampler]
    rng = np.random.default_rng(seed)
    groups = study.split(by) if by else {}

    runs = [
        _sample(part, answers, prior, sampler, draws, rng, progress)
        for part in (study, *groups.values())
    ]
    whole = runs[0]
    arrays = {
        "posterior": label_parameters([run.parameters for run in runs], list(groups)),
        "log_likelihood": syllogism_log_likelihood(study.counts(answers), whole.parameters),
    }
    if sampler == "nuts":
        arrays["sample_stats"] = whole.stats
    if _has_people(study, answers):
        arrays["people"] = _people(groups or {"": study}, answers, prior, rng)

    about: dict[str, Any] = {
        "method": "bayes",
        "sampler": sampler,
        "population": None,
        "covariates": [],
        # Exact draws are independent, so there is nothing to diagnose.
        "diagnostics": None if sampler == "exact" else _diagnose(arrays["posterior"], runs),
        "prior": asdict(prior),
        "seed": seed,
    }
    means = [run.mean for run in runs]
    return assemble(study, groups, answers, means, arrays, about, notices=[])


def _sample(
    study: Study,
    answers: int,
    prior: Prior,
    sampler: str,
    draws: int,
    rng: np.random.Generator,
    progress: bool,
) -> _Run:
    """The posterior of the whole study or of one group, with `draws` in each chain."""
    kinds = counting.kinds_of(study, answers)
    if sampler == "exact":
        q = conjugate.exact_draws(kinds, mcmc.CHAINS * draws, rng, prior)
        parameters = tree.to_parameters(q.reshape(mcmc.CHAINS, draws, tree.N_BRANCHES))
        return _Run(parameters, conjugate.posterior_mean(kinds, prior), stats=None)
    if sampler == "gibbs":
        q = conjugate.gibbs(kinds, draws, rng, prior, mcmc.CHAINS)
        stats = None
    else:
        q, stats = _nuts(study.counts(answers), prior, draws, rng, progress)
    parameters = tree.to_parameters(q, answers)
    return _Run(parameters, parameters.mean(axis=(0, 1)), stats)


def _nuts(
    counts: pd.DataFrame, prior: Prior, draws: int, rng: np.random.Generator, progress: bool
) -> tuple[np.ndarray, Any]:
    """Chains × draws × branches from the PyMC model, and the sampler's statistics."""
    # PyMC is slow to load, and the other samplers do without it.
    from boundedmind.syllogisms.bayesian.pymc_models import multinomial_model

    sampler = mcmc.Sampler(multinomial_model(counts, prior))
    seed = int(rng.integers(2**31))
    posterior, stats, _ = sampler.run(seed, draws, progress)
    return posterior["q"].values, stats


def _diagnose(posterior: Any, runs: list[_Run]) -> dict[str, float]:
    """The diagnostics of the whole study and all its groups together."""
    diverging = [run.stats["diverging"].values for run in runs if run.stats is not None]
    return mcmc.diagnose(posterior, diverging)


def _has_people(study: Study, answers: int) -> bool:
    """Whether each person's answers are known. Tallies do not record directions."""
    return study.trials is not None or (study.tallies is not None and answers == 5)


def _people(parts: dict[str, Study], answers: int, prior: Prior, rng: np.random.Generator) -> Any:
    """A summary of each person's posterior, from their own answers only."""
    who, kinds = inputs.units(parts, answers)
    n_batches = len(who) // BATCH_SIZE + 1
    summaries = []
    for batch in np.array_split(np.arange(len(who)), n_batches):
        q = _own_draws(kinds[batch], prior, rng)
        summaries.append(label_people(who.iloc[batch], kinds[batch], q))
    return xr.concat(summaries, "unit")


def _own_draws(kinds: np.ndarray, prior: Prior, rng: np.random.Generator) -> np.ndarray:
    """Draws × people × branches."""
    if counting.answers_of(kinds) == 5:
        return conjugate.exact_draws(kinds, PERSON_DRAWS, rng, prior)
    chains = conjugate.gibbs(kinds, PERSON_DRAWS // mcmc.CHAINS, rng, prior, mcmc.CHAINS)
    return np.concatenate(list(chains))
