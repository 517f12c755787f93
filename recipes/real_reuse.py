"""Carry-over in real judgments, and whether reused samples or drifting beliefs explain it."""

import numpy as np
import pandas as pd

from boundedmind.sampling.estimates.bundled import load_estimates
from boundedmind.sampling.estimates.carry_over import contest
from boundedmind.sampling.estimates.carry_over.lags import carry_over
from boundedmind.sampling.estimates.fitting.least_squares import SAMPLER
from boundedmind.sampling.estimates.fitting.likelihood import fit_samples
from recipes import Files, Recipe

STUDIES = ("zhu1", "zhu2", "sundh3")
SEED = 0
RUNS_FOR_EACH_STRENGTH = 25
RUNS = 200


def make() -> Files:
    """Measure carry-over, fit each account to the next trial, and simulate it many times."""
    rng = np.random.default_rng(SEED)
    studies = [load_estimates(name) for name in STUDIES]
    slopes = {"all": carry_over(studies)} | {study.name: carry_over(study) for study in studies}

    answers = [study.answers for study in studies]
    pooled = contest.Contest(answers, [fit_samples(trials, SAMPLER) for trials in answers])
    accounts = pooled.fitted_accounts(RUNS_FOR_EACH_STRENGTH, rng)
    runs = {name: pooled.simulated(memory, RUNS, rng) for name, memory in accounts.items()}
    settings = pd.DataFrame(list(accounts.values()), list(accounts))
    return {
        "carry_over_slopes.csv": pd.concat(slopes, names=["study"]).reset_index(),
        "carry_over_accounts.csv": settings.reset_index(names="account"),
        "carry_over_runs.csv": pd.concat(runs, names=["account", "run"]).reset_index(),
    }


RECIPE = Recipe(make, slow=True)
