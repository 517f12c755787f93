"""Latent-trait fits to RG16, and the held-out scores of both hierarchical models."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from boundedmind.syllogisms.bayesian import conjugate, counting, tree
from boundedmind.syllogisms.bayesian.hierarchical import POPULATIONS, fit_hierarchical
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.fitting.holdout import folds
from boundedmind.syllogisms.study import Study
from recipes import Files, Recipe
from recipes.machinery import few
from recipes.machinery.integrals import trait_log_likelihood

# This many draws of each chain are stored, for the chapters to simulate people from.
STORED_DRAWS = 50


def pooled_log_probability(training: np.ndarray, test: np.ndarray) -> np.ndarray:
    """The log probability of each test person's answers, if everyone shares one multinomial."""
    seen = training.sum(axis=0)
    evidence = conjugate.log_marginal_likelihood
    return evidence(seen + test) - evidence(seen)


def hierarchical_log_probability(posterior: Any, test: np.ndarray) -> np.ndarray:
    """The log probability of each test person's answers, averaged over a population's draws."""
    no_covariates = np.zeros((len(test), 0))
    if "correlation" in posterior:
        locations = implications.locations(posterior, no_covariates)
        by_draw = trait_log_likelihood(test, locations, implications.covariances(posterior))
    else:
        by_draw = implications.beta_log_likelihood(posterior, no_covariates, test)
    return logsumexp(by_draw, axis=0) - np.log(len(by_draw))


def held_out(
    study: Study, n_folds: int, draws: int | None, diagnostics: dict[str, dict[str, float]]
) -> pd.DataFrame:
    """Each person's log loss per answer, under each model fitted to the other folds.

    The diagnostics of each run are added to `diagnostics`.
    """
    people, counts = study.person_counts()
    kinds = counting.count_kinds(counts)
    assert study.trials is not None
    fold = folds(len(kinds), np.random.default_rng(0), n_folds)
    logs = pd.DataFrame(0.0, index=range(len(kinds)), columns=["one multinomial", *POPULATIONS])
    for k in range(n_folds):
        test = fold == k
        logs.loc[test, "one multinomial"] = pooled_log_probability(kinds[~test], kinds[test])
        others = study.trials[study.trials.person.isin(people[~test])]
        training = Study.from_trials(study.name, others)
        for name in POPULATIONS:
            fit = fit_hierarchical(training, population=name, draws=draws, seed=k)
            diagnostics[f"{name}, fold {k + 1}"] = fit.about["diagnostics"]
            posterior = fit.arrays["posterior"]
            logs.loc[test, name] = hierarchical_log_probability(posterior, kinds[test])
    answers_given = kinds.sum(axis=(1, 2))
    return -logs.div(answers_given, axis=0)


def population_draws(posterior: Any) -> pd.DataFrame:
    """A few draws of a population of traits: their six locations, then their 36 covariances."""
    step = max(1, posterior.sizes["draw"] // STORED_DRAWS)
    thinned = posterior.isel(draw=slice(None, None, step))
    one_person = np.zeros((1, 0))  # with no covariates
    locations = implications.locations(thinned, one_person).squeeze(axis=1)
    pairs = [f"{first} with {second}" for first in tree.BRANCHES for second in tree.BRANCHES]
    covariances = implications.covariances(thinned).reshape(-1, len(pairs))
    return pd.DataFrame(np.hstack([locations, covariances]), columns=[*tree.BRANCHES, *pairs])


def make(people: int | None, n_folds: int, draws: int | None) -> Files:
    """Summaries of three fits, the held-out scores, and the diagnostics of every run."""
    study = few.rg16(people)
    fits = {
        "five answers": fit_hierarchical(study, draws=draws),
        "nine answers": fit_hierarchical(study, answers=9, draws=draws),
        "gender and age": fit_hierarchical(study, by="gender", covariates=["age"], draws=draws),
    }
    trait = fits["five answers"]
    summaries = {name: fit.summary() for name, fit in fits.items()}
    diagnostics = {name: fit.about["diagnostics"] for name, fit in fits.items()}
    scores = held_out(study, n_folds, draws, diagnostics)
    return {
        "trait_means.csv": pd.concat(summaries, names=["fit", "parameter"]).reset_index(),
        "trait_correlations.csv": trait.population("correlation").reset_index(),
        "trait_effects.csv": fits["gender and age"].effects().reset_index(),
        "trait_checks.csv": trait.check().reset_index(names="statistic"),
        "trait_draws.csv": population_draws(trait.arrays["posterior"]),
        "hierarchy_scores.csv": scores,
        "hierarchy_diagnostics.csv": pd.DataFrame(diagnostics).T.reset_index(names="fit"),
    }


RECIPE = Recipe(
    make,
    full={"people": None, "n_folds": 5, "draws": None},
    small={"people": 8, "n_folds": 2, "draws": 5},
    sources=("trials/Ragni2016.csv",),
)
