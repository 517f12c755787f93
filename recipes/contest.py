"""The contest of theories on real people, and what the best predictor's gain consists of."""

from functools import partial
from itertools import accumulate

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.prediction import rivals
from boundedmind.syllogisms.prediction.comparison import Comparison, trial_interval
from boundedmind.syllogisms.prediction.habits import habits
from boundedmind.syllogisms.prediction.predictors import NOISES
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


def decisions(result: Comparison, model: str, adapt: bool) -> dict[str, np.ndarray]:
    """Each trial's log loss, split by the chain rule into three decisions."""
    p, answer = (
        result.chances(model, adapt).astype(float),
        result.trials.answer.cat.codes.to_numpy(),
    )
    rows, nvc = np.arange(len(p)), answer == 8
    whether = np.where(nvc, p[:, 8], p[:, :8].sum(axis=1))
    quantifier = np.where(nvc, p[:, 8], p[rows, answer % 4] + p[rows, answer % 4 + 4])
    return {
        "whether to conclude": -np.log(whether),
        "which quantifier": -np.log(quantifier / whether),
        "which direction": -np.log(p[rows, answer] / quantifier),
    }


def gain_parts(result: Comparison) -> pd.DataFrame:
    person = pd.factorize(result.trials.person)[0]
    rows: dict[tuple[bool, str], tuple[float, float, float]] = {}
    for adapt in (False, True):
        ours, phm = (decisions(result, model, adapt) for model in ("habits", "phm"))
        rows |= {(adapt, name): trial_interval(phm[name] - ours[name], person) for name in ours}
    found = pd.DataFrame(rows, ["gain", "low", "high"]).T
    return found.rename_axis(["adapting", "decision"]).reset_index()


def make() -> Files:
    rg16 = load("rg16", trials=True)
    main, retest = compare(rg16), compare("retest-1")
    published = [str(person) for person in range(101, 140)]
    runs = {
        ("rg16", "ten folds", "uniform"): main,
        ("rg16", "published split", "uniform"): compare(rg16, test=published),
        ("retest-1", "ten folds", "uniform"): retest,
        **{("rg16", "ten folds", n): compare(rg16, rivals.THEORIES, noise=n) for n in NOISES[1:]},
    }
    scores = {(*key, adapt): r.scores(adapt) for key, r in runs.items() for adapt in (True, False)}
    families = dict(zip(LADDER, accumulate(LADDER.values())))
    rungs = {name: partial(habits, personal=own, drift=0.0) for name, own in families.items()}
    ladder = compare(rg16, rungs).scores().loc[list(LADDER)]
    parts = {
        what: main.by(what).rename_axis(["name", "part"]) for what in ("validity", "figure", "step")
    }
    duel = {
        (r.study.name, adapt): r.scores(adapt, against="phm").loc[["few_samples"]]
        for r in (main, retest)
        for adapt in (True, False)
    }
    best = {r.study.name: r.best_theories().theory.value_counts() for r in (main, retest)}
    return {
        "contest_scores.csv": pd.concat(
            scores, names=["study", "protocol", "noise", "adapting"]
        ).reset_index(),
        "contest_parts.csv": pd.concat(parts, names=["by"]).reset_index(),
        "contest_calibration.csv": main.calibration().reset_index(),
        "contest_best.csv": pd.concat(best, names=["study"]).reset_index(name="people"),
        "contest_few_samples.csv": pd.concat(duel, names=["study", "adapting"]).reset_index(),
        "habits_ladder.csv": ladder.reset_index(),
        "habits_gain.csv": gain_parts(main),
    }


RECIPE = Recipe(make)
