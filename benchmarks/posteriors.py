"""Effective draws a second, against PyMC's default NUTS on the full table of answers.

Time is that of sampling and tuning, without compiling. Each pair must agree in its means.
"""

import logging
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import boundedmind as bm
from benchmarks import Pair, timed
from boundedmind.inference import posteriors
from boundedmind.syllogisms.bayesian import conjugate, counting, pymc_models, tree
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.phm import PARAMETERS

az = posteriors.quietly_import("arviz")
pm = posteriors.quietly_import("pymc")

UNIT = "effective draws/s"
N_PARAMETERS = len(PARAMETERS)
# Our draws come as one sequence, which is cut into chains to measure its effective size.
POOLED_CHAINS = 4
PERSON_CHAINS = 2
# NUTS is too slow to run on everyone, so its rate is measured on this many people.
LOOPED = 10


def as_chains(draws: np.ndarray, chains: int) -> np.ndarray:
    """Draws of the six parameters as chains × draws × parameters."""
    return draws.reshape(chains, -1, N_PARAMETERS)


def effective(draws: np.ndarray) -> float:
    """The least bulk ESS of chains × draws × quantities."""
    return min(float(az.ess(quantity)) for quantity in np.moveaxis(draws, -1, 0))


def monte_carlo_error(draws: np.ndarray) -> np.ndarray:
    """The standard error of each quantity's mean, from chains × draws × quantities."""
    return draws.std(axis=(0, 1)) / np.sqrt(effective(draws))


def assert_agree(ours: np.ndarray, theirs: np.ndarray) -> None:
    """Means must be within five Monte Carlo errors."""
    difference = ours.mean(axis=(0, 1)) - theirs.mean(axis=(0, 1))
    error = np.hypot(monte_carlo_error(ours), monte_carlo_error(theirs))
    assert (abs(difference) < 5 * error).all()


def nuts(model: Any, name: str) -> tuple[np.ndarray, float]:
    """The draws of one variable by PyMC's default sampler, and the seconds that they took."""
    logging.getLogger("pymc").setLevel(logging.ERROR)
    trace = pm.sample(
        model=model,
        chains=2,
        cores=1,
        random_seed=0,
        progressbar=False,
        compute_convergence_checks=False,
    )
    return trace.posterior[name].values, trace.posterior.attrs["sampling_time"]


def pooled_draws(counts: np.ndarray, answers: int, rng: np.random.Generator) -> np.ndarray:
    """Our posterior for a table of counts, as chains × draws × parameters."""
    kinds = counting.count_kinds(counts)
    if answers == 5:
        branches = conjugate.exact_draws(kinds, 4000, rng)
    else:
        branches = conjugate.gibbs(kinds, 2000, rng)
    return tree.to_parameters(as_chains(branches, POOLED_CHAINS), answers)


def pooled(answers: int, target: float) -> Iterator[Pair]:
    """The pooled posterior of RG16: first the draws alone, then a whole call of `fit`."""
    study = bm.load("rg16")
    counts = study.counts(answers)
    branches, their_seconds = nuts(pymc_models.multinomial_model(counts), "q")
    theirs = tree.to_parameters(branches, answers)
    their_rate = effective(theirs) / their_seconds

    draw = partial(pooled_draws, counts.to_numpy(), answers, np.random.default_rng(0))
    ours, our_seconds = timed(draw, repeats=5)
    assert_agree(ours, theirs)
    yield Pair(
        work=f"Pooled posterior, {answers} answers",
        unit=UNIT,
        ours=effective(ours) / our_seconds,
        theirs=their_rate,
        target=target,
    )

    fit, fit_seconds = timed(lambda: bm.fit(study, method="bayes", answers=answers), repeats=3)
    assert isinstance(fit, Posterior)
    yield Pair(
        work="The same, timing all of `fit`",
        unit=UNIT,
        ours=effective(as_chains(fit.draws.to_numpy(), POOLED_CHAINS)) / fit_seconds,
        theirs=their_rate,
        target=None,
    )


def individuals(counts: np.ndarray) -> Pair:
    """Everyone's posterior at once, against NUTS on one person after another."""
    rng = np.random.default_rng(0)

    def draw() -> np.ndarray:
        kinds = counting.count_kinds(counts)
        return tree.to_parameters(conjugate.exact_draws(kinds, 2000, rng))

    draws, our_seconds = timed(draw, repeats=5)
    ours = [as_chains(draws[:, person], PERSON_CHAINS) for person in range(len(counts))]

    labels = bm.load("rg16").counts()
    their_draws = 0.0
    their_seconds = 0.0
    for person in np.linspace(0, len(counts) - 1, LOOPED).astype(int):
        table = pd.DataFrame(counts[person], labels.index, labels.columns)
        branches, seconds = nuts(pymc_models.multinomial_model(table), "q")
        theirs = tree.to_parameters(branches)
        assert_agree(ours[person], theirs)
        their_draws += effective(theirs)
        their_seconds += seconds
    return Pair(
        work="Every person's posterior",
        unit=UNIT,
        ours=sum(map(effective, ours)) / our_seconds,
        theirs=their_draws / their_seconds,
        target=1000,
    )


def pairs() -> Iterator[Pair]:
    """Every measurement of this module, in the order of the table."""
    _, counts = bm.load("rg16", trials=True).person_counts()
    yield from pooled(answers=5, target=1000)
    yield individuals(counts)
    yield from pooled(answers=9, target=10)
