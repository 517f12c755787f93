"""Which accounts of carry-over the comparison can tell apart, in studies with a known truth."""

from collections.abc import Sequence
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

Fits = dict[str, dict[str, float]]


def winners(
    design: str, truth: str, fits: Fits, bank: Bank, studies: int, rng: np.random.Generator
) -> pd.DataFrame:
    """How often each rival wins, in studies of one design that were simulated from `truth`."""
    times, load_known = DESIGNS[design]
    chosen = [recover(truth, fits, bank, rng, times, load_known) for _ in range(studies)]
    counts = [chosen.count(name) for name in RIVALS]
    return pd.DataFrame({"design": design, "truth": truth, "chosen": RIVALS, "studies": counts})


def chance_gains(
    truth: str, fits: Fits, bank: Bank, studies: int, rng: np.random.Generator
) -> pd.DataFrame:
    """Each rival's held-out gain over bias alone, in studies that have no reuse."""
    gains = {
        study: simulated_gains(truth, fits[truth], RIVALS, bank, rng)
        for study in range(1, studies + 1)
    }
    return pd.concat({truth: pd.concat(gains)}, names=["truth", "study", "account"]).reset_index()


def make(people: int, studies: int, designs: Sequence[str], truths: Sequence[str]) -> Files:
    """So many studies of each design and truth, from a bank of so many simulated people."""
    rng = np.random.default_rng(0)
    bank = Bank.draw(rng, people=people)
    fits = {name: Account.of(name, read_off(), bank).fit() for name in RIVALS}

    cells = list(product(designs, truths))
    recovered = Parallel()(
        delayed(winners)(design, truth, fits, bank, studies, own_rng)
        for (design, truth), own_rng in zip(cells, rng.spawn(len(cells)))
    )
    without_reuse = [truth for truth in truths if truth in WITHOUT_REUSE]
    by_chance = Parallel()(
        delayed(chance_gains)(truth, fits, bank, studies, own_rng)
        for truth, own_rng in zip(without_reuse, rng.spawn(len(without_reuse)))
    )
    return {
        "reuse_recovery.csv": pd.concat(recovered),
        "reuse_by_chance.csv": pd.concat(by_chance),
    }


RECIPE = Recipe(
    make,
    full={"people": 2000, "studies": 20, "designs": list(DESIGNS), "truths": RIVALS},
    small={"people": 100, "studies": 1, "designs": ["load recorded"], "truths": RIVALS[:2]},
    inputs=("scene_model.json", "experiments.csv", "read_off_trials.csv", "read_off_2017.csv"),
)
