"""Nine-answer results that need single trials: bootstraps, held-out scores and Figure 5."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import conjugate, counting, tree
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.fitting.ablations import ablation
from boundedmind.syllogisms.fitting.holdout import folds, held_out_log_loss, mean_interval
from boundedmind.syllogisms.fitting.resampling import bootstrap
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.prediction.scoring import agreement
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe
from recipes.tables import stacked

STUDIES = ("rg16", "retest-1", "retest-2")
RIVAL_ATTACHMENTS = ("min_premise", "lean")
SEED = 0
REPLICATES = 1000
POSTERIOR_DRAWS = 1000
HISTOGRAM_BINS = 40


def figure_5() -> pd.DataFrame:
    """The mean of everyone's nine-answer posterior of p_I in RG16."""
    _, counts = load("rg16", trials=True).person_counts(9)
    kinds = counting.count_kinds(counts)
    branches = conjugate.gibbs(kinds, POSTERIOR_DRAWS, np.random.default_rng(SEED))
    p_I = tree.to_parameters(branches, 9)[..., PARAMETERS.index("p_I")]
    density, edges = np.histogram(p_I, HISTOGRAM_BINS, range=(0, 1), density=True)
    midpoints = (edges[1:] + edges[:-1]) / 2
    return pd.DataFrame({"p_I": midpoints, "density": density})


def attachment_gains(
    study: str, counts: np.ndarray, rng: np.random.Generator
) -> list[dict[str, str | float]]:
    """For each other attachment rule, the held-out log loss that it saves over the paper's."""
    fold = folds(len(counts), rng)
    paper_loss = held_out_log_loss(PHM().table(9), counts, fold)
    rows: list[dict[str, str | float]] = []
    for rule in RIVAL_ATTACHMENTS:
        loss = held_out_log_loss(PHM(attachment=rule).table(9), counts, fold)
        rows.append({"study": study, "variant": rule, **mean_interval(paper_loss - loss)})
    return rows


def retest_agreement() -> pd.DataFrame:
    """How often a person gave the same answer in both sittings, on five answers and on nine."""
    retest = load("retest", trials=True)
    rows = []
    for answers in (5, 9):
        _, counts = retest.person_counts(answers)
        rows.append({"answers": answers, "agreement": agreement(counts)})
    return pd.DataFrame(rows)


def make() -> Files:
    """The tables of this recipe, by the names of their files."""
    ablations = {}
    gains = []
    for study in STUDIES:
        _, counts = load(study, trials=True).person_counts(9)
        rng = np.random.default_rng(SEED)
        ablations[study] = ablation(bootstrap(counts, REPLICATES, rng))
        gains += attachment_gains(study, counts, rng)
    return {
        "ablation_bootstrap.csv": stacked(ablations),
        "attachment_gains.csv": pd.DataFrame(gains),
        "nine_answer_density.csv": figure_5(),
        "retest_agreement.csv": retest_agreement(),
    }


RECIPE = Recipe(make)
