"""Nine-answer results that need single trials: bootstraps, held-out scores and Figure 5."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import conjugate, counting, tree
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.fitting.ablations import ablation
from boundedmind.syllogisms.fitting.holdout import folds, held_out_log_loss, mean_interval
from boundedmind.syllogisms.fitting.resampling import bootstrap
from boundedmind.syllogisms.prediction.scoring import agreement
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe
from recipes.tables import stacked


def figure_5() -> pd.DataFrame:
    """The mean of everyone's nine-answer posterior of p_I in RG16."""
    kinds = counting.count_kinds(load("rg16", trials=True).person_counts(9)[1])
    draws = tree.to_parameters(conjugate.gibbs(kinds, 1000, np.random.default_rng(0)), 9)
    density, edges = np.histogram(draws[..., 1], 40, (0, 1), density=True)
    return pd.DataFrame({"p_I": (edges[1:] + edges[:-1]) / 2, "density": density})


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
    retest = load("retest", trials=True)
    repeats = [agreement(retest.person_counts(answers)[1]) for answers in (5, 9)]
    return {
        "ablation_bootstrap.csv": stacked(replicates),
        "attachment_gains.csv": pd.DataFrame(gains),
        "nine_answer_density.csv": figure_5(),
        "retest_agreement.csv": pd.DataFrame({"answers": (5, 9), "agreement": repeats}),
    }


RECIPE = Recipe(make)
