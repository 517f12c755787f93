"""How often the intervals that the commands print on syllogisms hold the truth.

Most of the studies are drawn from real people, who then stand for the population. So the truth is
what the same analysis gives for all of them, and no model has to be true.
"""

import warnings
from collections.abc import Callable
from functools import cache

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from boundedmind import datasets
from boundedmind.errors import Notice
from boundedmind.inference.intervals import trial_interval
from boundedmind.syllogisms.bayesian.planning import pilots
from boundedmind.syllogisms.fitting.simulation import simulate
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.sets.bundled import load_select_all
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import fit
from boundedmind.tools.html.bootstrap import bootstrap_intervals
from boundedmind.tools.html.raw_rates import raw_differences
from recipes import Files, Recipe
from recipes.machinery import few

PEOPLE = 30
IN_A_GROUP = 20
SHORT_SITTING = 12

# By the name of each interval: its `low` and `high` end and the `truth`, for each parameter.
Intervals = dict[str, pd.DataFrame]

rg16 = cache(lambda: few.rg16(None))
select_all = cache(load_select_all)


def drawn(trials: pd.DataFrame, people: int, rng: np.random.Generator) -> pd.DataFrame:
    """The trials of people drawn with replacement, each under a new id."""
    of_person = dict(list(trials.groupby("person")))
    chosen = rng.choice(list(of_person), people)
    parts = [of_person[person].assign(person=str(number)) for number, person in enumerate(chosen)]
    return pd.concat(parts, ignore_index=True)


def of_one_group(rng: np.random.Generator, seed: int, draws: int) -> Intervals:
    """What a report prints for the parameters, and the paper's posterior beside it."""
    study = Study.from_trials("sample", drawn(rg16().trials, PEOPLE, rng))
    of_everyone = datasets.table("trait_means").set_index(["fit", "parameter"])["mean"]
    hierarchical = fit(study, method="hierarchical", draws=draws, seed=seed).summary()
    bootstrap = bootstrap_intervals(study, fit(study), seed)
    pooled = fit(study, method="bayes", seed=seed).summary()
    return {
        "population mean": hierarchical.assign(truth=of_everyone["five answers"]),
        "least squares": bootstrap.assign(truth=fit("rg16").parameters),
        "pooled posterior": pooled.assign(truth=fit("rg16", method="mle").parameters),
    }


def of_random_groups(rng: np.random.Generator, seed: int, draws: int) -> Intervals:
    """The differences between two groups to which nothing was done."""
    trials = drawn(rg16().trials, 2 * IN_A_GROUP, rng)
    arm = np.where(trials.person.astype(int) < IN_A_GROUP, "a", "b")
    study = Study.from_trials("groups", trials.assign(arm=arm))
    found = fit(study, method="bayes", by="arm", draws=draws, seed=seed)
    return {
        "difference": found.differences().loc["b", "a"].assign(truth=0),
        "raw difference": raw_differences(found.people()).loc["b", "a"].assign(truth=0),
    }


def of_each_person(rng: np.random.Generator, seed: int, draws: int) -> Intervals:
    """Simulated people like those of RG16, since no real person's parameters are known."""
    population = pilots.rg16().population
    scores = rng.multivariate_normal(
        population.location, population.covariance, PEOPLE, method="cholesky"
    )
    truth = pd.DataFrame(population.model.link(scores), columns=PARAMETERS)
    trials = simulate(PHM().table(5), truth, rng).trials
    assert trials is not None
    study = Study.from_trials("short", trials.groupby("person").head(SHORT_SITTING))
    people = fit(study, method="hierarchical", draws=draws, seed=seed).people()
    return {"person": people.set_index("parameter").assign(truth=truth.to_numpy().ravel())}


def of_sets(rng: np.random.Generator, seed: int, draws: int) -> Intervals:
    """The parameters of PHM for select-all answers."""
    study = SelectAll("sample", drawn(select_all().trials, PEOPLE, rng))
    return {"select-all": SetFit(study).summary().assign(truth=SetFit(select_all()).parameters)}


@cache
def held_out_gains() -> pd.DataFrame:
    """For each of RG16's trials, what personal PHM gains over the most frequent answer."""
    result = compare(rg16(), ["phm"])
    gains = {
        name: result.measure(name, "phm") - result.measure(name, "most_frequent")
        for name in ("accuracy", "log_loss")
    }
    return pd.DataFrame(gains).assign(person=result.trials.person.to_numpy())


def of_gains(rng: np.random.Generator, seed: int, draws: int) -> Intervals:
    """The gain of one fitted model over another, when it is scored on a sample of people."""
    sample = drawn(held_out_gains(), PEOPLE, rng)
    person = sample.pop("person").astype(int).to_numpy()
    found = pd.DataFrame([trial_interval(sample[name].to_numpy(), person) for name in sample])
    truth = held_out_gains().mean(numeric_only=True)
    return {"gain": found.set_axis(sample.columns).assign(truth=truth)}


KINDS: dict[str, Callable[[np.random.Generator, int, int], Intervals]] = {
    "one group": of_one_group,
    "random groups": of_random_groups,
    "each person": of_each_person,
    "sets": of_sets,
    "gains": of_gains,
}


def one_study(kind: str, number: int, draws: int) -> pd.DataFrame:
    """Every interval of one study, with its truth."""
    rng = np.random.default_rng([list(KINDS).index(kind), number])
    # Short chains bring notices, and what counts here is whether their intervals hold the truth.
    with warnings.catch_warnings(action="ignore", category=Notice):
        found = pd.concat(KINDS[kind](rng, number, draws), names=["interval", "parameter"])
    return found[["low", "high", "truth"]].dropna().assign(study=number).reset_index()


def make(studies: dict[str, int], draws: int) -> Files:
    """For each kind of interval and parameter: how many there were, and how many held."""
    jobs = [
        delayed(one_study)(kind, number, draws) for kind in KINDS for number in range(studies[kind])
    ]
    found = pd.concat(Parallel()(jobs))
    found["covered"] = found.truth.between(found.low, found.high)
    found["width"] = found.high - found.low
    summary = found.groupby(["interval", "parameter"], sort=False).agg(
        studies=("study", "nunique"),
        intervals=("covered", "size"),
        covered=("covered", "sum"),
        width=("width", "mean"),
    )
    return {"default_coverage.csv": summary.reset_index()}


STUDIES = {"one group": 100, "random groups": 100, "each person": 20, "sets": 1000, "gains": 1000}
RECIPE = Recipe(
    make,
    full={"studies": STUDIES, "draws": 250},
    small={"studies": dict.fromkeys(KINDS, 1), "draws": 10},
    inputs=("trait_means.csv", "trait_draws.csv"),
    sources=("trials/Ragni2016.csv", "select_all/2025_syllog_mc.csv"),
)
