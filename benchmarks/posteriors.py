"""Effective draws a second, against PyMC's default NUTS on the full table of answers.

Time is that of sampling and tuning, without compiling. Each pair must agree in its means.
"""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import boundedmind as bm
from benchmarks import Pair, timed
from boundedmind.syllogisms.bayesian import conjugate, counting, mcmc, pymc_models, tree
from boundedmind.syllogisms.bayesian.people import implications

az, pm, pt = (mcmc.quietly_import(name) for name in ("arviz", "pymc", "pytensor.tensor"))
UNIT = "effective draws/s"
LOOPED = 10


def effective(draws: np.ndarray) -> float:
    """The least bulk ESS of chains × draws × quantities."""
    return min(float(az.ess(draws[..., i])) for i in range(draws.shape[-1]))


def assert_agree(ours: np.ndarray, theirs: np.ndarray) -> None:
    """Means must be within five Monte Carlo errors."""
    error = np.hypot(*(x.std(axis=(0, 1)) / effective(x) ** 0.5 for x in (ours, theirs)))
    assert (abs(ours.mean(axis=(0, 1)) - theirs.mean(axis=(0, 1))) < 5 * error).all()


def nuts(model: Any, name: str, cores: int = 1) -> tuple[np.ndarray, float]:
    logging.getLogger("pymc").setLevel(logging.ERROR)
    quiet = {"progressbar": False, "compute_convergence_checks": False}
    trace = pm.sample(chains=2, cores=cores, random_seed=0, model=model, **quiet)
    return trace.posterior[name].values, trace.posterior.attrs["sampling_time"]


def pooled(answers: int, target: float) -> Iterator[Pair]:
    study, rng = bm.load("rg16"), np.random.default_rng(0)
    counts = study.counts(answers)
    q, slow = nuts(pymc_models.multinomial_model(counts), "q")
    theirs, table = tree.to_parameters(q, answers), counts.to_numpy()

    def draw() -> np.ndarray:
        kinds = counting.count_kinds(table)
        q = (
            conjugate.exact_draws(kinds, 4000, rng)
            if answers == 5
            else conjugate.gibbs(kinds, 2000, rng)
        )
        return tree.to_parameters(q.reshape(4, -1, 6), answers)

    ours, quick = timed(draw, 5)
    assert_agree(ours, theirs)
    rate = effective(theirs) / slow
    yield Pair(f"Pooled posterior, {answers} answers", UNIT, effective(ours) / quick, rate, target)
    fit, whole = timed(lambda: bm.fit(study, method="bayes", answers=answers), 3)
    own = effective(fit.draws.to_numpy().reshape(4, -1, 6)) / whole
    yield Pair("The same, timing all of `fit`", UNIT, own, rate, None)


def individuals(counts: np.ndarray) -> Pair:
    rng = np.random.default_rng(0)
    ours, quick = timed(
        lambda: tree.to_parameters(conjugate.exact_draws(counting.count_kinds(counts), 2000, rng)),
        5,
    )
    ours = ours.reshape(2, 1000, -1, 6)
    total, slow, labels = 0.0, 0.0, bm.load("rg16").counts()
    for i in np.linspace(0, len(counts) - 1, LOOPED).astype(int):
        own = pd.DataFrame(counts[i], labels.index, labels.columns)
        q, seconds = nuts(pymc_models.multinomial_model(own), "q")
        assert_agree(ours[:, :, i], tree.to_parameters(q))
        total, slow = total + effective(tree.to_parameters(q)), slow + seconds
    rate = sum(effective(ours[:, :, i]) for i in range(len(counts))) / quick
    return Pair("Every person's posterior", UNIT, rate, total / slow, 1000)


def direct(counts: np.ndarray, population: str) -> Any:
    """The hierarchical model as it would first be written, with the same priors as ours."""
    prior, table, n = bm.Prior(), bm.PHM().table(5), len(counts)
    with pm.Model() as model:
        centre = pm.Uniform("centre", shape=6)
        spread = pm.Gamma.dist(2, 2 / prior.spread, shape=6)
        if population == "beta":
            size = model.register_rv(spread, "spread") ** -2
            q = pm.Beta("q", centre * size, (1 - centre) * size, shape=(n, 6))
        else:
            root, _, _ = pm.LKJCholeskyCov("cov", n=6, eta=prior.lkj, sd_dist=spread)
            q = pm.math.invprobit(pm.math.probit(centre) + pm.Normal("own", shape=(n, 6)) @ root.T)
        cells = tree.to_parameters(q, 5, pt) @ table.design.reshape(-1, 6).T
        chances = table.offset + cells.reshape(counts.shape)
        pm.Multinomial("answers", counts.sum(axis=-1), chances, observed=counts)
    return model


def hierarchical(counts: np.ndarray, population: str) -> Pair:
    build = pymc_models.beta_model if population == "beta" else pymc_models.trait_model
    sampler = mcmc.Sampler(
        build(counting.count_kinds(counts), pd.DataFrame(index=range(len(counts))))
    )
    (posterior, _, _), quick = timed(lambda: sampler.run(0))
    ours = implications.flat(posterior, "centre").reshape(mcmc.CHAINS, -1, 6)
    theirs, slow = nuts(direct(counts, population), "centre", cores=2)
    assert_agree(ours, theirs)
    work = f"Hierarchical model, {population}"
    return Pair(work, UNIT, effective(ours) / quick, effective(theirs) / slow, 10)


def pairs() -> Iterator[Pair]:
    counts = bm.load("rg16", trials=True).person_counts()[1]
    yield from pooled(5, 1000)
    yield individuals(counts)
    yield from pooled(9, 10)
    yield from (hierarchical(counts, population) for population in ("beta", "trait"))
