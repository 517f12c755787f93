"""Latent-trait fits to RG16, and the held-out scores of both hierarchical models."""

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from boundedmind.syllogisms.bayesian import conjugate, counting, mcmc, pymc_models, tree
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.fitting.holdout import folds
from recipes import Files, Recipe


def held_out(kinds: np.ndarray, diagnostics: dict[str, dict[str, float]]) -> pd.DataFrame:
    """Each person's log loss per answer, under each model fitted to the other folds."""
    fold, design = (
        folds(len(kinds), np.random.default_rng(0), 5),
        pd.DataFrame(index=range(len(kinds))),
    )
    logs = pd.DataFrame(0.0, design.index, ["one multinomial", "beta", "trait"])
    for name, build in {"beta": pymc_models.beta_model, "trait": pymc_models.trait_model}.items():
        sampler = mcmc.Sampler(build(kinds, design))
        for k in range(5):
            # A person with no answers says nothing, so one compiled model serves every fold.
            test, train = fold == k, kinds * (fold != k)[:, None, None]
            posterior, _, diagnostics[f"{name}, fold {k + 1}"] = sampler.run(
                k, None, False, **pymc_models.data_of(train)
            )
            each = implications.person_log_likelihood(
                posterior, design[test].to_numpy(), kinds[test]
            )
            logs.loc[test, name] = logsumexp(each, axis=0) - np.log(len(each))
            seen, evidence = train.sum(axis=0), conjugate.log_marginal_likelihood
            logs.loc[test, "one multinomial"] = evidence(seen + kinds[test]) - evidence(seen)
    return -logs.div(kinds.sum(axis=(1, 2)), axis=0)


def make() -> Files:
    study = load("rg16", trials=True)
    fits = {
        "five answers": fit_hierarchical(study, population="trait"),
        "nine answers": fit_hierarchical(study, answers=9),
        "gender and age": fit_hierarchical(
            study, population="trait", by="gender", covariates=["age"]
        ),
    }
    trait, diagnostics = fits["five answers"], {k: f.about["diagnostics"] for k, f in fits.items()}
    posterior = trait.arrays["posterior"]
    thinned = posterior.isel(draw=slice(None, None, posterior.sizes["draw"] // 50))
    population = np.hstack(
        [
            implications.locations(thinned, np.zeros((1, 0)))[:, 0],
            implications.covariances(thinned).reshape(-1, 36),
        ]
    )
    names = [*tree.BRANCHES, *(f"{a} with {b}" for a in tree.BRANCHES for b in tree.BRANCHES)]
    means = pd.concat({k: fit.summary() for k, fit in fits.items()}, names=["fit", "parameter"])
    scores = held_out(counting.count_kinds(study.person_counts()[1]), diagnostics)
    return {
        "trait_means.csv": means.reset_index(),
        "trait_correlations.csv": trait.population("correlation").reset_index(),
        "trait_effects.csv": fits["gender and age"].population("effect").reset_index(),
        "trait_checks.csv": trait.check().reset_index(names="statistic"),
        "trait_draws.csv": pd.DataFrame(population, columns=names),
        "hierarchy_scores.csv": scores,
        "hierarchy_diagnostics.csv": pd.DataFrame(diagnostics).T.reset_index(names="fit"),
    }


RECIPE = Recipe(make, slow=True, inputs=("person_tallies.csv",))
