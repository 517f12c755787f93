"""Carry-over in real judgments, and whether reused samples or changing beliefs explain it."""

import numpy as np
import pandas as pd

from boundedmind.sampling.estimates.carry_over import contest
from boundedmind.sampling.estimates.carry_over.lags import carry_over
from boundedmind.sampling.estimates.fitting.least_squares import SAMPLER
from boundedmind.sampling.estimates.fitting.likelihood import QUICK, fit_samples
from recipes import Files, Recipe
from recipes.real_judgments import SOURCES, STUDIES, first_people

SEED = 0


def make(names: list[str], people: int | None, runs_for_each_strength: int, runs: int) -> Files:
    """Measure carry-over, fit each account, and simulate it many times."""
    rng = np.random.default_rng(SEED)
    studies = [first_people(name, people) for name in names]
    slopes = {"all": carry_over(studies)} | {study.name: carry_over(study) for study in studies}

    answers = [study.answers for study in studies]
    pooled = contest.Contest(answers, [fit_samples(trials, SAMPLER, QUICK) for trials in answers])
    accounts = pooled.fitted_accounts(runs_for_each_strength, rng)
    simulated = {name: pooled.simulated(memory, runs, rng) for name, memory in accounts.items()}
    settings = pd.DataFrame(list(accounts.values()), list(accounts))
    return {
        "carry_over_slopes.csv": pd.concat(slopes, names=["study"]).reset_index(),
        "carry_over_accounts.csv": settings.reset_index(names="account"),
        "carry_over_runs.csv": pd.concat(simulated, names=["account", "run"]).reset_index(),
    }


RECIPE = Recipe(
    make,
    full={"names": STUDIES, "people": None, "runs_for_each_strength": 40, "runs": 200},
    small={"names": ["zhu1"], "people": 12, "runs_for_each_strength": 1, "runs": 2},
    sources=SOURCES,
)
