"""The paper's Bayesian fit, in which everyone shares one set of parameters."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import gammaln, xlogy

from boundedmind.errors import choose
from boundedmind.syllogisms.bayesian import conjugate, counting, mcmc, tree
from boundedmind.syllogisms.bayesian.labelling import (
    DRAW,
    as_strings,
    assemble,
    kinds_of,
    label_draws,
    label_parameters,
    label_people,
)
from boundedmind.syllogisms.bayesian.people import inputs
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import PHM


def fit_pooled(
    study: Study,
    *,
    answers: int = 5,
    by: str | None = None,
    prior: Prior = UNIFORM,
    sampler: str | None = None,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """The paper's posterior (eq. 17), in which everyone shares one set of parameters.

    `sampler` is "exact" (the default for five answers), "gibbs" (for nine) or "nuts" (PyMC).
    """
    sampler = sampler or ("exact" if answers == 5 else "gibbs")
    choose(sampler, ("exact", "gibbs", "nuts"), "a sampler")
    rng, parts = np.random.default_rng(seed), study.split(by) if by else {}
    runs, arrays = [], {}
    for part in (study, *parts.values()):
        kinds, stats = kinds_of(part, answers), None
        if sampler == "exact":
            q = conjugate.exact_draws(kinds, mcmc.CHAINS * (draws or 1000), rng, prior)
        elif sampler == "gibbs":
            q = conjugate.gibbs(kinds, draws or 2000, rng, prior, mcmc.CHAINS)
        else:
            from boundedmind.syllogisms.bayesian.pymc_models import multinomial_model

            nuts = mcmc.Sampler(multinomial_model(part.counts(answers), prior))
            found, stats, _ = nuts.run(int(rng.integers(2**31)), draws or 2000, progress)
            q = found["q"].values
        p = tree.to_parameters(q.reshape(mcmc.CHAINS, -1, 6), answers)
        mean = conjugate.posterior_mean(kinds, prior) if sampler == "exact" else p.mean(axis=(0, 1))
        runs.append((p, mean, stats))

    arrays["posterior"] = label_parameters([p for p, _, _ in runs], list(parts))
    arrays["log_likelihood"] = _syllogism_log_likelihood(study.counts(answers), runs[0][0])
    if sampler == "nuts":
        arrays["sample_stats"] = runs[0][2]
    diverging = [stats["diverging"].values for _, _, stats in runs if stats is not None]
    diagnostics = None if sampler == "exact" else mcmc.diagnose(arrays["posterior"], diverging)
    if study.trials is not None or (study.tallies is not None and answers == 5):
        who, kinds = inputs.units(parts or {"": study}, answers)
        # In batches, so that memory does not grow with the number of people.
        batches = np.array_split(np.arange(len(who)), len(who) // 200 + 1)
        own = (label_people(who.iloc[i], kinds[i], _alone(kinds[i], rng, prior)) for i in batches)
        arrays["people"] = xr.concat(list(own), "unit")
    about: dict[str, Any] = {
        "method": "bayes",
        "sampler": sampler,
        "population": None,
        "covariates": [],
    }
    about |= {"diagnostics": diagnostics, "prior": asdict(prior), "seed": seed}
    return assemble(study, parts, answers, [mean for _, mean, _ in runs], arrays, about, [])


def _alone(kinds: np.ndarray, rng: np.random.Generator, prior: Prior) -> np.ndarray:
    """Draws × people × branches, each person from their own answers only."""
    if counting.answers_of(kinds) == 5:
        return conjugate.exact_draws(kinds, 2000, rng, prior)
    return np.concatenate(list(conjugate.gibbs(kinds, 500, rng, prior)))


def _syllogism_log_likelihood(counts: pd.DataFrame, p: np.ndarray) -> Any:
    table, n = PHM().table(counts.shape[1]), counts.to_numpy()
    rows = pd.Index(SYLLOGISMS).get_indexer(counts.index)
    chances = (table.offset[rows] + np.inner(p, table.design[rows])).clip(0, 1)
    logs = (xlogy(n, chances) - gammaln(n + 1)).sum(axis=-1) + gammaln(n.sum(axis=1) + 1)
    return label_draws(counts=((*DRAW, "syllogism"), logs)).assign_coords(
        syllogism=as_strings(counts.index)
    )
