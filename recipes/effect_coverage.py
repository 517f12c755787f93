"""How often the hierarchical fit's 95% intervals hold the true effect, in simulated studies.

People are simulated with PHM's tree and plain NumPy, apart from the model that is tested, and the
true effects come from a large population of them.
"""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.special import ndtr

from boundedmind.errors import Notice
from boundedmind.syllogisms.bayesian import tree
from boundedmind.syllogisms.bayesian.hierarchical import fit_hierarchical
from boundedmind.syllogisms.bayesian.pooled import fit_pooled
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS
from boundedmind.syllogisms.variants import PHM
from recipes import Files, Recipe

# The probits of the six branches in the control arm at the start, about as in the real studies.
CENTRE = np.array([0.9, 0.0, -0.2, -0.3, -1.0, -1.7])
LEVEL_SPREAD = np.array([0.6, 1.0, 0.9, 0.9, 0.3, 0.5])
# People differ this much in how they change from the start to the end.
CHANGE_SPREAD = np.full(6, 0.4)
CORRELATION = (np.eye(6) + 1) / 2
# The shifts of the probits for the treated arm, from the start to the end, and for both.
SHIFTS = np.array(
    [
        [0.3, -0.5, 0.0, 0.0, 0.2, 0.0],
        [0.2, -0.3, 0.3, 0.0, 0.0, -0.3],
        [0.0, -0.4, 0.0, 0.3, -0.2, 0.0],
    ]
)


class Scenario(NamedTuple):
    """Two arms, each of whose people answers `trials` syllogisms at each of so many `times`."""

    times: int
    trials: int
    shifts: np.ndarray


SCENARIOS = {
    "two sittings": Scenario(times=2, trials=64, shifts=SHIFTS),
    "two sittings, no effect": Scenario(times=2, trials=64, shifts=0 * SHIFTS),
    "learning over trials": Scenario(times=32, trials=1, shifts=SHIFTS),
    "trials, no effect": Scenario(times=32, trials=1, shifts=0 * SHIFTS),
}


def deviations(people: int, rng: np.random.Generator) -> np.ndarray:
    """2 × people × branches: each person's own level, and their own change."""
    standard = rng.multivariate_normal(np.zeros(6), CORRELATION, (2, people), method="cholesky")
    return standard * np.array([LEVEL_SPREAD, CHANGE_SPREAD])[:, None]


def parameters_of(scenario: Scenario, own: np.ndarray, arm: int, time: float) -> np.ndarray:
    """The parameters of people with these deviations, in one arm and at one time."""
    progress = time / (scenario.times - 1)
    level, change = own
    shift = np.array([arm, progress, arm * progress]) @ scenario.shifts
    return tree.to_parameters(ndtr(CENTRE + shift + level + (progress - 0.5) * change))


def true_effects(scenario: Scenario, population: int) -> pd.Series:
    """The effect of each term on each parameter's mean. That of time is for a step of 1."""
    half = deviations(population // 2, np.random.default_rng(0))
    # With each change also reversed, no effect is exactly none.
    own = np.concatenate([half, half * np.array([1, -1])[:, None, None]], axis=1)
    means = np.array(
        [
            [parameters_of(scenario, own, arm, time).mean(axis=0) for time in range(scenario.times)]
            for arm in (0, 1)
        ]
    )
    control, treated = np.gradient(means, axis=1).mean(axis=1)
    effects = {
        "arm = treated": (means[1] - means[0]).mean(axis=0),
        "time": (control + treated) / 2,
        "arm = treated:time": treated - control,
    }
    return pd.DataFrame(effects, PARAMETERS).unstack().rename_axis(["term", "parameter"])


def simulated_study(scenario: Scenario, people: int, rng: np.random.Generator) -> Study:
    """Half of the people are treated. Each meets the syllogisms in an order of their own."""
    table = PHM().table(5)
    rows = []
    for person in range(people):
        arm = person % 2
        own = deviations(1, rng)
        order = np.resize(rng.permutation(len(SYLLOGISMS)), (scenario.times, scenario.trials))
        for time, asked in enumerate(order):
            (chances,) = table.probabilities(parameters_of(scenario, own, arm, time)).clip(0, 1)
            given = rng.multinomial(1, chances[asked]).argmax(axis=1)
            facts = (str(person), ("control", "treated")[arm], str(time))
            rows += [(*facts, SYLLOGISMS[s], ANSWERS[5][a]) for s, a in zip(asked, given)]
    columns = ["person", "arm", "time", "syllogism", "answer"]
    return Study.from_trials("simulated", pd.DataFrame(rows, columns=columns))


def intervals(name: str, number: int, people: int, draws: int) -> pd.DataFrame:
    """The effects in one study by the hierarchical fit, and that of the arm by the pooled one."""
    rng = np.random.default_rng([list(SCENARIOS).index(name), number])
    study = simulated_study(SCENARIOS[name], people, rng)
    with warnings.catch_warnings(action="ignore", category=Notice):
        fit = fit_hierarchical(study, formula="arm * time", draws=draws, seed=number)
    pooled = fit_pooled(study, by="arm", seed=number).differences().loc["treated", "control"]
    found = {
        "hierarchical": fit.effects(),
        "pooled": pd.concat({"arm = treated": pooled}, names=["term"]),
    }
    return pd.concat(found, names=["method"]).assign(scenario=name, study=number).reset_index()


def make(studies: int, people: int, draws: int, population: int) -> Files:
    """For each scenario, method, term and parameter: the truth, and how the intervals did."""
    jobs = [
        delayed(intervals)(name, number, people, draws)
        for name in SCENARIOS
        for number in range(studies)
    ]
    found = pd.concat(Parallel()(jobs))
    truths = {name: true_effects(scenario, population) for name, scenario in SCENARIOS.items()}
    truth = pd.concat(truths, names=["scenario"]).rename("truth")
    found = found.join(truth, on=truth.index.names)
    found["covered"] = found.truth.between(found.low, found.high)
    found["found"] = (found.low > 0) | (found.high < 0)
    found["width"] = found.high - found.low

    groups = found.groupby(["scenario", "method", "term", "parameter"], sort=False)
    summary = groups.agg(
        studies=("study", "size"),
        truth=("truth", "first"),
        mean=("mean", "mean"),
        width=("width", "mean"),
        covered=("covered", "sum"),
        found=("found", "sum"),
    )
    return {"effect_coverage.csv": summary.reset_index()}


RECIPE = Recipe(
    make,
    # Chains are this short so that many studies can be afforded. That blurs an interval's ends.
    full={"studies": 40, "people": 24, "draws": 200, "population": 200_000},
    small={"studies": 1, "people": 4, "draws": 5, "population": 200},
)
