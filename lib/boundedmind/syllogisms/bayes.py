"""Bayesian fits of PHM: to everyone at once, to each person alone, and to a population."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import gammaln, xlogy

from boundedmind import mcmc
from boundedmind.errors import InputError, Notice, choose
from boundedmind.syllogisms import conjugate, hierarchy, tree
from boundedmind.syllogisms.conjugate import UNIFORM, Prior
from boundedmind.syllogisms.fit import unidentified
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.posterior import INTERVAL, Posterior
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import PHM

DRAW = ("chain", "draw")


def kinds_of(study: Study, answers: int = 5) -> np.ndarray:
    """The pooled counts of a study, as the tree sees them."""
    return tree.count_kinds(study.counts(answers).reindex(SYLLOGISMS, fill_value=0).to_numpy())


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
            from boundedmind.syllogisms.models import multinomial_model

            nuts = mcmc.Sampler(multinomial_model(part.counts(answers), prior))
            found, stats, _ = nuts.run(int(rng.integers(2**31)), draws or 2000, progress)
            q = found["q"].values
        p = tree.to_parameters(q.reshape(mcmc.CHAINS, -1, 6), answers)
        mean = conjugate.posterior_mean(kinds, prior) if sampler == "exact" else p.mean(axis=(0, 1))
        runs.append((p, mean, stats))

    arrays["posterior"] = _parameters([p for p, _, _ in runs], list(parts))
    arrays["log_likelihood"] = _syllogism_log_likelihood(study.counts(answers), runs[0][0])
    if sampler == "nuts":
        arrays["sample_stats"] = runs[0][2]
    diverging = [stats["diverging"].values for _, _, stats in runs if stats is not None]
    diagnostics = None if sampler == "exact" else mcmc.diagnose(arrays["posterior"], diverging)
    if study.trials is not None or (study.tallies is not None and answers == 5):
        who, kinds = hierarchy.units(parts or {"": study}, answers)
        # In batches, so that memory does not grow with the number of people.
        batches = np.array_split(np.arange(len(who)), len(who) // 200 + 1)
        own = (_people(who.iloc[i], kinds[i], _alone(kinds[i], rng, prior)) for i in batches)
        arrays["people"] = xr.concat(list(own), "unit")
    about: dict[str, Any] = {
        "method": "bayes",
        "sampler": sampler,
        "population": None,
        "covariates": [],
    }
    about |= {"diagnostics": diagnostics, "prior": asdict(prior), "seed": seed}
    return _assemble(study, parts, answers, [mean for _, mean, _ in runs], arrays, about, [])


def fit_hierarchical(
    study: Study,
    *,
    answers: int = 5,
    by: str | None = None,
    covariates: Sequence[str] = (),
    population: str | None = None,
    prior: Prior = UNIFORM,
    draws: int | None = None,
    seed: int = 0,
    progress: bool = False,
) -> Posterior:
    """Everyone has their own parameters, drawn from a population that is fitted too.

    `population` is "beta" (the default for five answers) or "trait", which adds correlations.
    The groups of `by` and the `covariates` move the centre of the population, in one model.
    """
    population = population or ("beta" if answers == 5 else "trait")
    choose(population, ("beta", "trait"), "a population")
    if population == "beta" and answers == 9:
        raise InputError('The beta population needs five answers. For nine, use "trait".')
    parts = study.split(by) if by else {}
    who, kinds = hierarchy.units(parts or {"": study}, answers)
    if who.person.nunique() < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")
    terms = hierarchy.design_matrix(parts or {"": study}, who, by, covariates)

    from boundedmind.syllogisms import models

    build = models.beta_model if population == "beta" else models.trait_model
    found, stats, diagnostics = mcmc.Sampler(build(kinds, terms, prior)).run(seed, draws, progress)
    design, shape = terms.to_numpy(), found["centre"].shape[:2]
    if population == "beta":
        q = hierarchy.beta_people(found, design, kinds, np.random.default_rng(seed))
    else:
        q, found = hierarchy.flat(found, "person"), found.drop_vars(["person", "unit"])
    rows = [design, *(design[who.group == label] for label in parts)]
    means = [hierarchy.population_means(found, part, answers).reshape(*shape, 6) for part in rows]
    logs = hierarchy.person_log_likelihood(found, design, kinds).reshape(*shape, -1)
    arrays = {
        "posterior": found.merge(_parameters(means, list(parts))),
        "sample_stats": stats,
        "log_likelihood": _draws(answers=((*DRAW, "unit"), logs)),
        "people": _people(who, kinds, q),
        "constant_data": xr.Dataset(
            {"design": (("unit", "term"), design), "kinds": (("unit", "row", "kind"), kinds)}
        ),
    }
    about: dict[str, Any] = {"method": "hierarchical", "sampler": "nuts", "population": population}
    about |= {"covariates": list(covariates), "diagnostics": diagnostics}
    about |= {"prior": asdict(prior), "seed": seed}
    notices = []
    if who.person.duplicated().any():
        notices.append(
            f'Some people are in several groups of "{by}". Each is treated as a separate person '
            "in each, which tends to widen the intervals of differences."
        )
    return _assemble(
        study, parts, answers, [m.mean(axis=(0, 1)) for m in means], arrays, about, notices
    )


def _alone(kinds: np.ndarray, rng: np.random.Generator, prior: Prior) -> np.ndarray:
    """Draws × people × branches, each person from their own answers only."""
    if tree.answers_of(kinds) == 5:
        return conjugate.exact_draws(kinds, 2000, rng, prior)
    return np.concatenate(list(conjugate.gibbs(kinds, 500, rng, prior)))


def _people(who: pd.DataFrame, kinds: np.ndarray, q: np.ndarray) -> Any:
    p = tree.to_parameters(q, tree.answers_of(kinds))
    low, high = np.quantile(p, INTERVAL, axis=0)
    values = {"rate": tree.rates(kinds), "mean": p.mean(axis=0), "low": low, "high": high}
    coords = {name: ("unit", who[name].to_numpy(object)) for name in who}
    data = {name: (("unit", "parameter"), value) for name, value in values.items()}
    return xr.Dataset(data, coords | {"parameter": list(PARAMETERS)})


def _draws(**variables: tuple[tuple[str, ...], np.ndarray]) -> Any:
    found = xr.Dataset(variables)
    return found.assign_coords({name: np.arange(found.sizes[name]) for name in DRAW})


def _parameters(scopes: list[np.ndarray], labels: list[str]) -> Any:
    """The six parameters of the whole study, then of each group, as one dataset."""
    found = _draws(**{name: (DRAW, scopes[0][..., i]) for i, name in enumerate(PARAMETERS)})
    if not labels:
        return found
    found["group_means"] = ((*DRAW, "group", "parameter"), np.stack(scopes[1:], axis=2))
    return found.assign_coords(group=labels, parameter=list(PARAMETERS))


def _syllogism_log_likelihood(counts: pd.DataFrame, p: np.ndarray) -> Any:
    table, n = PHM().table(counts.shape[1]), counts.to_numpy()
    rows = pd.Index(SYLLOGISMS).get_indexer(counts.index)
    chances = (table.offset[rows] + np.inner(p, table.design[rows])).clip(0, 1)
    logs = (xlogy(n, chances) - gammaln(n + 1)).sum(axis=-1) + gammaln(n.sum(axis=1) + 1)
    return _draws(counts=((*DRAW, "syllogism"), logs)).assign_coords(syllogism=_text(counts.index))


def _text(labels: pd.Index) -> list[str]:
    return [str(label) for label in labels]


def _assemble(
    study: Study,
    parts: dict[str, Study],
    answers: int,
    means: list[np.ndarray],
    arrays: dict[str, Any],
    about: dict[str, Any],
    notices: list[str],
) -> Posterior:
    def facts(part: Study, mean: np.ndarray) -> dict[str, Any]:
        asked = tree.by_quantifier(kinds_of(part, answers)).sum(axis=1)
        silent = [name for name, n in zip(PARAMETERS, asked) if n == 0]
        said = [unidentified(silent) + " What is shown rests on the prior."] if silent else []
        sizes = {"n_participants": part.n_participants, "n_trials": part.n_trials}
        return {"name": part.name, "means": mean.tolist(), "notices": said, **sizes}

    counts = study.counts(answers)
    coords = {"syllogism": _text(counts.index), "answer": _text(counts.columns)}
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
