"""Nine-answer results that need single trials: bootstrap replicates and held-out scores."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.resample import (
    ablation,
    bootstrap,
    folds,
    held_out_log_loss,
    mean_interval,
)
from boundedmind.syllogisms.studies import load
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe
from recipes.tables import stacked


def make() -> Files:
    replicates, gains = {}, []
    for name in ("rg16", "retest-1", "retest-2"):
        rng = np.random.default_rng(0)
        _, counts = load(name, trials=True).person_counts(9)
        replicates[name] = ablation(bootstrap(counts, 1000, rng))
        fold = folds(len(counts), rng)
        paper = held_out_log_loss(PHM().table(9), counts, fold)
        for rule in ("min_premise", "lean"):
            loss = held_out_log_loss(PHM(attachment=rule).table(9), counts, fold)
            gains.append({"study": name, "variant": rule, **mean_interval(paper - loss)})
    return {
        "ablation_bootstrap.csv": stacked(replicates),
        "attachment_gains.csv": pd.DataFrame(gains),
    }


RECIPE = Recipe(make)
