"""Hierarchical fits of the retest study: between sittings, and over trials."""

import pandas as pd

from boundedmind import datasets
from boundedmind.datasets.sources import fetch
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.study import Study
from recipes import Files, Recipe
from recipes.machinery.few import first_people


def numbered_trials() -> pd.DataFrame:
    """The source's trials. The bundled study leaves out their numbers."""
    source = pd.read_csv(fetch(datasets.cards()["retest"]["source"]))
    columns = {
        "person": source.id,
        "sitting": source.retest.map({0: "first", 1: "second"}),
        "trial": source.sequence + 1,
        "syllogism": source.enc_task,
        "answer": source.enc_response,
    }
    return pd.DataFrame(columns).astype(str)


def make(people: int | None, draws: int | None) -> Files:
    """Each fit's effects, diagnostics and checks, and how much people's changes vary."""
    trials = first_people(numbered_trials(), people)
    study = Study.from_trials("retest", trials)
    strangers = Study.from_trials("retest", trials.assign(person=trials.person + trials.sitting))
    fits = {
        "sittings": fit_hierarchical(study, formula="sitting", draws=draws),
        "sittings as strangers": fit_hierarchical(strangers, formula="sitting", draws=draws),
        "trials": fit_hierarchical(study, formula="sitting * trial", draws=draws),
    }
    effects = {name: fit.effects() for name, fit in fits.items()}
    runs = {
        name: fit.about["diagnostics"] | fit.check().p.add_prefix("p_").to_dict()
        for name, fit in fits.items()
    }
    spreads = {
        "level": fits["sittings"].population("spread"),
        "change": fits["sittings"].population("slope_spread").droplevel("slope"),
    }
    return {
        "change_effects.csv": pd.concat(effects, names=["fit"]).reset_index(),
        "change_runs.csv": pd.DataFrame(runs).T.reset_index(names="fit"),
        "change_spreads.csv": pd.concat(spreads, names=["of"]).reset_index(),
    }


RECIPE = Recipe(
    make,
    full={"people": None, "draws": None},
    small={"people": 4, "draws": 5},
    sources=("trials/dames.csv",),
)
