"""The softmax of `own_theory` against its rivals, on real and on simulated held-out people."""

import numpy as np
import pandas as pd

from boundedmind import datasets
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model
from boundedmind.syllogisms.theories.translation import model_of_table
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.compare import compare
from recipes import Files, Recipe
from recipes.own_theory import six_features

STUDIES = ("rg16", "retest-1")
RIVALS = ("phm", "phm_pooled", "most_frequent", "habits")
# A simulated study is as large as RG16, and each theory makes so many.
PEOPLE = 139
SIMULATED_STUDIES = 5


def real_scores(study: str) -> pd.DataFrame:
    """Each rival's log loss and the softmax's, with the softmax's paired gain over the rival."""
    result = compare(study, [six_features, *RIVALS])
    rows = []
    for adapt in (True, False):
        for rival in RIVALS:
            scores = result.scores(adapt, against=rival)
            facts = {"study": study, "adapting": adapt, "rival": rival}
            rows.append(facts | gain_of_softmax(scores, rival))
    return pd.DataFrame(rows)


def gain_of_softmax(scores: pd.DataFrame, rival: str) -> dict[str, float]:
    """From a table of `Comparison.scores` whose gains are over this rival."""
    ours = scores.loc[six_features.name]
    return {
        "log_loss": ours.log_loss,
        "rival_log_loss": scores.log_loss[rival],
        "gain": ours.log_loss_gain,
        "low": ours.log_loss_gain_low,
        "high": ours.log_loss_gain_high,
    }


def new_scores(theory: str, rng: np.random.Generator) -> np.ndarray:
    """People × scores, drawn from the population that was fitted to RG16 under a theory."""
    populations = datasets.table("own_theory_populations").set_index(["theory", "score"])
    population = populations.loc[theory]
    pairs = datasets.table("own_theory_correlations").set_index(["theory", "score", "other"])
    correlation = pairs["mean"][theory].unstack().loc[population.index, population.index]
    covariance = correlation * np.outer(population.spread, population.spread)
    # The default factorization is not unique, so it could draw other people on another machine.
    return rng.multivariate_normal(population.location, covariance, PEOPLE, method="cholesky")


def simulated_study(model: Model, rng: np.random.Generator) -> Study:
    """New people from a theory's population answer each syllogism once, in random order."""
    rows = []
    for person, table in enumerate(model.tables(new_scores(model.name, rng))):
        for position in rng.permutation(len(SYLLOGISMS)):
            answer = rng.choice(model.answers, p=table[position])
            rows.append((str(person), SYLLOGISMS[position], str(answer)))
    trials = pd.DataFrame(rows, columns=["person", "syllogism", "answer"])
    return Study.from_trials("simulated", trials)


def simulated_scores(rng: np.random.Generator) -> pd.DataFrame:
    """The softmax's gain over PHM, when one or the other is the truth."""
    rows = []
    for truth in (six_features.model(9), model_of_table(PHM().table(9), "phm")):
        for number in range(1, SIMULATED_STUDIES + 1):
            result = compare(simulated_study(truth, rng), [six_features, "phm"])
            for adapt in (True, False):
                scores = result.scores(adapt, against="phm")
                facts = {"truth": truth.name, "study": number, "adapting": adapt}
                rows.append(facts | gain_of_softmax(scores, "phm"))
    return pd.DataFrame(rows)


def make() -> Files:
    """The scores on both real studies, and on studies simulated from each theory."""
    return {
        "own_theory_scores.csv": pd.concat([real_scores(study) for study in STUDIES]),
        "own_theory_recovery.csv": simulated_scores(np.random.default_rng(0)),
    }


RECIPE = Recipe(make)
