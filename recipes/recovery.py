"""Which accounts of carry-over the comparison can tell apart, in studies with a known truth."""

from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from boundedmind.sampling.experiments.accounts import Account
from boundedmind.sampling.experiments.designs import read_off
from boundedmind.sampling.experiments.participants import Bank
from boundedmind.sampling.experiments.recovery import recover, simulated_gains
from recipes import Files, Recipe

RIVALS = (
    "none + bias",
    "samples + bias",
    "summary + bias",
    "adaptive + bias",
    "anchoring + bias",
    "none + bias + shared noise",
)
# The two accounts in which no computation is reused and no answer affects the next.
WITHOUT_REUSE = ("none + bias", "none + bias + shared noise")
# How many times the paper's people each design has, and whether it records each trial's load.
DESIGNS = {"as run": (1, False), "load recorded": (1, True), "4 × people": (4, True)}
STUDIES = 20

Fits = dict[str, dict[str, float]]


def winners(
    design: str, truth: str, fits: Fits, bank: Bank, rng: np.random.Generator
) -> pd.DataFrame:
    """How often each rival wins, in studies of one design that were simulated from `truth`."""
    times, load_known = DESIGNS[design]
    chosen = [recover(truth, fits, bank, rng, times, load_known) for _ in range(STUDIES)]
    counts = [chosen.count(name) for name in RIVALS]
    return pd.DataFrame({"design": design, "truth": truth, "chosen": RIVALS, "studies": counts})


def chance_gains(truth: str, fits: Fits, bank: Bank, rng: np.random.Generator) -> pd.DataFrame:
    """Each rival's held-out gain over bias alone, in studies that have no reuse."""
    studies = {
        study: simulated_gains(truth, fits[truth], RIVALS, bank, rng)
        for study in range(1, STUDIES + 1)
    }
    return pd.concat({truth: pd.concat(studies)}, names=["truth", "study", "account"]).reset_index()


def make() -> Files:
    rng = np.random.default_rng(0)
    bank = Bank.draw(rng, people=2000)
    fits = {name: Account.of(name, read_off(), bank).fit() for name in RIVALS}

    cells = list(product(DESIGNS, RIVALS))
    recovered = Parallel(n_jobs=-1)(
        delayed(winners)(design, truth, fits, bank, own_rng)
        for (design, truth), own_rng in zip(cells, rng.spawn(len(cells)))
    )
    by_chance = Parallel(n_jobs=-1)(
        delayed(chance_gains)(truth, fits, bank, own_rng)
        for truth, own_rng in zip(WITHOUT_REUSE, rng.spawn(len(WITHOUT_REUSE)))
    )
    return {
        "reuse_recovery.csv": pd.concat(recovered),
        "reuse_by_chance.csv": pd.concat(by_chance),
    }


RECIPE = Recipe(
    make,
    slow=True,
    inputs=("scene_model.json", "experiments.csv", "read_off_trials.csv", "read_off_2017.csv"),
)
