"""How often each design recovers the account that made its data."""

from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from boundedmind.sampling.experiments.accounts import Account
from boundedmind.sampling.experiments.designs import read_off
from boundedmind.sampling.experiments.participants import Bank
from boundedmind.sampling.experiments.recovery import recover
from recipes import Files, Recipe

RIVALS = ("none + bias", "samples + bias", "summary + bias", "adaptive + bias", "anchoring")
# For each design: how many times the paper's people it has, and whether it records the load.
DESIGNS = {
    "as run": (1, False),
    "load recorded": (1, True),
    "4 × people": (4, True),
    "12 × people": (12, True),
}
STUDIES = 20


def make() -> Files:
    rng = np.random.default_rng(0)
    bank = Bank.draw(rng, people=2000)
    fits = {name: Account.of(name, read_off(), bank).fit() for name in RIVALS}

    def runs(design: str, truth: str, own: np.random.Generator) -> pd.DataFrame:
        times, load_known = DESIGNS[design]
        chosen = [recover(truth, fits, bank, own, times, load_known) for _ in range(STUDIES)]
        counts = [chosen.count(name) for name in RIVALS]
        return pd.DataFrame({"design": design, "truth": truth, "chosen": RIVALS, "studies": counts})

    grid = list(product(DESIGNS, RIVALS))
    jobs = (delayed(runs)(*cell, own) for cell, own in zip(grid, rng.spawn(len(grid))))
    return {"reuse_recovery.csv": pd.concat(Parallel(-1)(jobs))}


RECIPE = Recipe(
    make,
    slow=True,
    inputs=("scene_model.json", "experiments.csv", "read_off_trials.csv", "read_off_2017.csv"),
)
