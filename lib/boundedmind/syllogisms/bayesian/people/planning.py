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


@cache
def rg16_population() -> Betas:
    """The most likely beta population for RG16."""
    return Betas.fit(
        *counting.branch_counts(counting.count_kinds(load("rg16").person_counts()[1]))[:2]
    )


def shifted(population: Betas, parameter: str, difference: float) -> Betas:
    """The population with one branch moved so that a parameter's mean changes by `difference`."""
    choose(parameter, PARAMETERS, "a parameter")
    i, mean = PARAMETERS.index(parameter), population.mean
    mean[i] *= 1 + difference / tree.to_parameters(mean)[i]
    if not 0 < mean[i] < 1:
        raise InputError(f"{parameter} cannot move by {difference}. Plan for a smaller difference.")
    return Betas.around(mean, (population.a + population.b) ** -0.5)


def _rates(
    parameter: str, difference: float, size: int, trials: int, population: Betas | None, seed: int
) -> list[np.ndarray]:
    if trials < 16 or trials % 16:
        raise InputError(
            "Give the trials as a multiple of 16, so that all moods come equally often."
        )
    first, rng = population or rg16_population(), np.random.default_rng(seed)
    groups = first, shifted(first, parameter, difference)
    asked = counting.full_design() * trials / 64
    kinds = (likelihood.simulate_kinds(group.draw(size, rng), asked, rng) for group in groups)
    return [counting.rates(k)[:, PARAMETERS.index(parameter)] for k in kinds]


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
    rates = _rates(parameter, difference, studies * people, trials, population, seed)
    test = stats.ttest_ind(*(r.reshape(people, studies) for r in rates), equal_var=False)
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
        first, second = _rates(parameter, difference, 50_000, length, population, seed)
        effect = abs(difference) / np.sqrt((first.var() + second.var()) / 2)
        needed[length] = int(np.ceil(tt_ind_solve_power(effect, alpha=alpha, power=target)))
    return pd.Series(needed, name="people in each group").rename_axis("trials")
