"""The contest of theories on real people, and what the best predictor's gain consists of."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.inference.intervals import trial_interval
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.entrants import ENTRANTS, lists_answers
from boundedmind.syllogisms.prediction.habits import habits
from boundedmind.syllogisms.prediction.predictors import NOISES
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, NVC, fold_directions, undirected
from boundedmind.tools.commands.compare import compare
from recipes import Files, Recipe

# Each rung adds families of features to those that may differ between people.
LADDER = {
    "saying NVC": ["NVC"],
    "liking a quantifier": ["quantifier"],
    "direction": ["direction"],
    "heuristics and logic": ["PHM", "atmosphere", "logic"],
    "single moods": ["mood"],
}
# The people of RG16 on whom Riesterer et al. (2019) test, having trained on ids 1 to 100.
PUBLISHED_TEST_IDS = [str(person) for person in range(101, 140)]


class Run(NamedTuple):
    """What tells one comparison from another in the table of scores."""

    study: str
    protocol: str = "ten folds"
    noise: str = "uniform"


def decisions(result: Comparison, model: str, adapt: bool) -> dict[str, np.ndarray]:
    """Each trial's log loss, split by the chain rule into three decisions."""
    chances = result.chances(model, adapt).astype(float)
    answer = result.trials.answer.cat.codes.to_numpy()
    trial = np.arange(len(answer))
    nvc = ANSWERS[9].index(NVC)
    among_five = np.array([ANSWERS[5].index(undirected(label)) for label in ANSWERS[9]])

    # The probability of what the person did, described in more and more detail.
    any_conclusion = np.delete(chances, nvc, axis=1).sum(axis=1)
    whether = np.where(answer == nvc, chances[:, nvc], any_conclusion)
    quantifier = fold_directions(chances)[trial, among_five[answer]]
    whole_answer = chances[trial, answer]
    return {
        "whether to conclude": -np.log(whether),
        "which quantifier": -np.log(quantifier / whether),
        "which direction": -np.log(whole_answer / quantifier),
    }


def gain_parts(result: Comparison) -> pd.DataFrame:
    """What habits gains over PHM in each of the three decisions."""
    person, _ = pd.factorize(result.trials.person)
    rows = []
    for adapt in (False, True):
        habits_loss = decisions(result, "habits", adapt)
        phm_loss = decisions(result, "phm", adapt)
        for decision in habits_loss:
            gain = trial_interval(phm_loss[decision] - habits_loss[decision], person)
            rows.append((adapt, decision, gain.mean, gain.low, gain.high))
    return pd.DataFrame(rows, columns=["adapting", "decision", "gain", "low", "high"])


def other_noises(rg16: Study) -> dict[Run, Comparison]:
    """The theories that need a noise model, under each one but the default."""
    theories = [name for name, model in ENTRANTS.items() if lists_answers(model)]
    return {
        Run("rg16", noise=noise): compare(rg16, theories, noise=noise)
        for noise in NOISES
        if noise != "uniform"
    }


def all_scores(runs: dict[Run, Comparison]) -> pd.DataFrame:
    """Every run's scores, with and without adapting."""
    scores = {
        (*run, adapt): result.scores(adapt)
        for run, result in runs.items()
        for adapt in (True, False)
    }
    return pd.concat(scores, names=[*Run._fields, "adapting"]).reset_index()


def scores_in_parts(result: Comparison) -> pd.DataFrame:
    """The scores for each validity, each figure and each block of steps."""
    parts = {
        what: result.by(what).rename_axis(["name", "part"])
        for what in ("validity", "figure", "step")
    }
    return pd.concat(parts, names=["by"]).reset_index()


def followers(results: list[Comparison]) -> pd.DataFrame:
    """How many people of each study are best predicted by each theory."""
    counts = {result.study.name: result.best_theories().theory.value_counts() for result in results}
    return pd.concat(counts, names=["study"]).reset_index(name="people")


def few_samples_against_phm(results: list[Comparison]) -> pd.DataFrame:
    """The few-samples model's scores in each study, and its gains over PHM."""
    scores = {
        (result.study.name, adapt): result.scores(adapt, against="phm").loc[["few_samples"]]
        for result in results
        for adapt in (True, False)
    }
    return pd.concat(scores, names=["study", "adapting"]).reset_index()


def ladder_scores(rg16: Study) -> pd.DataFrame:
    """The scores of habits, without drift, on each rung of `LADDER`."""
    rungs = {}
    personal: list[str] = []
    for name, families in LADDER.items():
        personal = [*personal, *families]
        rungs[name] = partial(habits, personal=personal, drift=0.0)
    return compare(rg16, rungs).scores().loc[list(LADDER)].reset_index()


def make() -> Files:
    rg16 = load("rg16", trials=True)
    main = compare(rg16)
    retest = compare("retest-1")
    runs = {
        Run("rg16"): main,
        Run("rg16", protocol="published split"): compare(rg16, test=PUBLISHED_TEST_IDS),
        Run("retest-1"): retest,
        **other_noises(rg16),
    }
    return {
        "contest_scores.csv": all_scores(runs),
        "contest_parts.csv": scores_in_parts(main),
        "contest_calibration.csv": main.calibration().reset_index(),
        "contest_best.csv": followers([main, retest]),
        "contest_few_samples.csv": few_samples_against_phm([main, retest]),
        "habits_ladder.csv": ladder_scores(rg16),
        "habits_gain.csv": gain_parts(main),
    }


RECIPE = Recipe(make)
