"""How many people and trials a study needs to detect a difference between two groups.

The test planned for is Welch's, two-sided, on each person's raw rate. People are simulated from
the beta population fitted to RG16 unless another is given.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.bayesian import counting, likelihood, tree
from boundedmind.syllogisms.bayesian.people.populations import Betas
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import SYLLOGISMS

MOODS = 16
# `plan` finds the variance of a raw rate from this many simulated people in each group.
SIMULATED_PEOPLE = 50_000


@cache
def rg16_population() -> Betas:
    """The most likely beta population for RG16."""
    _, counts = load("rg16").person_counts()
    taken, passed, _ = counting.branch_counts(counting.count_kinds(counts))
    return Betas.fit(taken, passed)


def shifted(population: Betas, parameter: str, difference: float) -> Betas:
    """The population with one branch moved so that a parameter's mean changes by `difference`."""
    choose(parameter, PARAMETERS, "a parameter")
    # Each parameter is proportional to the branch in the same position.
    branch = PARAMETERS.index(parameter)
    mean = population.mean
    mean[branch] *= 1 + difference / tree.to_parameters(mean)[branch]
    if not 0 < mean[branch] < 1:
        raise InputError(f"{parameter} cannot move by {difference}. Plan for a smaller difference.")
    spread = (population.a + population.b) ** -0.5
    return Betas.around(mean, spread)


def _rates(
    parameter: str, difference: float, size: int, trials: int, population: Betas | None, seed: int
) -> list[np.ndarray]:
    """For each of the two groups, a parameter's raw rate in `size` simulated people."""
    if trials < MOODS or trials % MOODS:
        raise InputError(
            "Give the trials as a multiple of 16, so that all moods come equally often."
        )
    first = population or rg16_population()
    second = shifted(first, parameter, difference)
    asked = counting.full_design() * trials / len(SYLLOGISMS)
    rng = np.random.default_rng(seed)
    rates = []
    for group in (first, second):
        kinds = likelihood.simulate_kinds(group.draw(size, rng), asked, rng)
        rates.append(counting.rates(kinds)[:, PARAMETERS.index(parameter)])
    return rates


def power(
    parameter: str,
    difference: float,
    people: int,
    trials: int = 64,
    *,
    alpha: float = 0.05,
    population: Betas | None = None,
    studies: int = 1000,
    seed: int = 0,
) -> float:
    """The share of simulated studies, with `people` in each group, that find the difference."""
    first, second = _rates(parameter, difference, studies * people, trials, population, seed)
    by_study = (people, studies)
    test = stats.ttest_ind(first.reshape(by_study), second.reshape(by_study), equal_var=False)
    return float(np.mean(test.pvalue < alpha))


def plan(
    parameter: str,
    difference: float,
    trials: Sequence[int] = (16, 32, 64, 128),
    *,
    target: float = 0.8,
    alpha: float = 0.05,
    population: Betas | None = None,
    seed: int = 0,
) -> pd.Series:
    """People needed in each group to reach the `target` power, for each number of trials.

    >>> needed = plan("p_I", 0.1)
    >>> bool(needed[16] > needed[64] > 50)
    True
    """
    from statsmodels.stats.power import tt_ind_solve_power

    if not (difference and 0 < alpha < target < 1):
        raise InputError("Give a difference other than 0, and 0 < alpha < target < 1.")
    needed = {}
    for length in trials:
        first, second = _rates(parameter, difference, SIMULATED_PEOPLE, length, population, seed)
        pooled_deviation = np.sqrt((first.var() + second.var()) / 2)
        effect_size = abs(difference) / pooled_deviation
        people = tt_ind_solve_power(effect_size, alpha=alpha, power=target)
        needed[length] = int(np.ceil(people))
    return pd.Series(needed, name="people in each group").rename_axis("trials")
