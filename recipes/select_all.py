"""What people tick when they may tick every conclusion, and how well that can be predicted."""

from functools import partial

import numpy as np
import pandas as pd

from boundedmind.inference.intervals import trial_interval
from boundedmind.syllogisms.fitting.holdout import folds
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.prediction.comparison import compare_sets
from boundedmind.syllogisms.sets.prediction.habits import habits
from boundedmind.syllogisms.sets.prediction.predictors import ENTRANTS
from boundedmind.syllogisms.sets.prediction.protocols import PROTOCOLS
from boundedmind.syllogisms.sets.study import SelectAll
from recipes import Files, Recipe
from recipes.machinery import few

SEED = 0
COMMON_SETS = 10
SHAPES = ["size", "both ways", "together"]
ANSWER_FAMILIES = ["NVC", "quantifier", "direction", "PHM", "atmosphere", "logic", "mood"]
VERSIONS: dict[str, Predictor] = {
    "habits": habits,
    "shapes only": partial(habits, personal=SHAPES),
    "answers only": partial(habits, personal=ANSWER_FAMILIES),
    "no drift": partial(habits, drifts=[0.0]),
    "drift chosen in training": partial(habits, drifts=[0.0, 0.01, 0.03]),
}


def halves(trials: pd.DataFrame, last_seen: int) -> pd.DataFrame:
    """The overlap for the people who were looked at in designing the predictor, and the others."""
    number = trials.person.str.extract(r"(\d+)$", expand=False).astype(int)
    was_seen = number.rank(method="dense") <= last_seen
    rows = []
    for people, chosen in {
        "all": trials,
        "seen": trials[was_seen],
        "unseen": trials[~was_seen],
    }.items():
        person, ids = pd.factorize(chosen.person)
        rows.append((people, len(ids), *trial_interval(chosen.jaccard.to_numpy(), person)))
    return pd.DataFrame(rows, columns=["people", "n", "jaccard", "low", "high"])


def sizes(study: SelectAll) -> pd.DataFrame:
    """How many trials had each number of ticks."""
    n_ticks = study.ticks().sum(axis=1).astype(int)
    return n_ticks.value_counts().sort_index().rename_axis("ticks").reset_index(name="trials")


def make(people: int | None, trials_each: int, n_folds: int, last_seen: int) -> Files:
    """Describe the study, fit PHM for sets, and run the contest under both protocols."""
    study = few.select_all(people, trials_each)
    fitted = SetFit(study)
    fold = folds(study.n_participants, np.random.default_rng(SEED), n_folds)
    contests = {name: compare_sets(study, ENTRANTS, fold, name, SEED) for name in PROTOCOLS}
    scores = {name: contest.scores() for name, contest in contests.items()}
    versions = compare_sets(study, VERSIONS, fold, "coverage", SEED).scores(against="habits")

    rates = {"observed": fitted.observed.stack(), "predicted": fitted.predicted.stack()}
    five = study.with_answers(5).endorsements().table.rename_axis("syllogism")
    results = contests["coverage"].results
    by_half = {
        name: halves(results[name], last_seen).set_index("people") for name in ("habits", "phm")
    }
    return {
        "set_sizes.csv": sizes(study),
        "set_common.csv": study.common_sets().head(COMMON_SETS).reset_index(),
        "set_parameters.csv": fitted.summary().reset_index(),
        "set_rates.csv": pd.DataFrame(rates).rename_axis(["syllogism", "answer"]).reset_index(),
        "set_quantifier_rates.csv": five.stack().reset_index(name="observed"),
        "set_scores.csv": pd.concat(scores, names=["protocol"]).reset_index(),
        "set_versions.csv": versions.reset_index(),
        "set_halves.csv": pd.concat(by_half, names=["name"]).reset_index(),
    }


RECIPE = Recipe(
    make,
    # `compare` has four folds for sets. The predictor's structure was settled by looking at the
    # scores of the first 48 people.
    full={"people": None, "trials_each": 64, "n_folds": 4, "last_seen": 48},
    small={"people": 4, "trials_each": 12, "n_folds": 2, "last_seen": 2},
    sources=("select_all/2025_syllog_mc.csv",),
)
