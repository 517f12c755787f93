"""Differences between groups in people's raw rates, which need no model of the population."""

from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.inference.posteriors import INTERVAL

LEAST_PEOPLE = 2
# A standard error below this is 0 but for rounding.
NO_SPREAD = 1e-12


def raw_differences(people: pd.DataFrame) -> pd.DataFrame:
    """For each pair of groups, the second's mean raw rate minus the first's, with a t interval.

    `people` is a fit's `people()`. The rows are those of the fit's `differences()`.
    """
    rates = {
        key: rows.set_index("person").rate.dropna()
        for key, rows in people.groupby(["group", "parameter"], sort=False)
    }
    rows = [
        {"group": second, "minus": first, "parameter": name}
        | _difference(rates[second, name], rates[first, name])
        for first, second in combinations(people.group.unique(), 2)
        for name in people.parameter.unique()
    ]
    return pd.DataFrame(rows).set_index(["group", "minus", "parameter"])


def parting(modelled: pd.DataFrame, raw: pd.DataFrame) -> pd.Series:
    """For each difference, whether the two ways of estimating it would be reported differently.

    That is so if they disagree on whether or on which side zero is excluded, or if either
    estimate lies outside the other's interval.
    """
    raw = raw.reindex(modelled.index)
    disagree = side_of_zero(modelled) != side_of_zero(raw)
    is_outside = _outside(modelled["mean"], raw) | _outside(raw["mean"], modelled)
    return (disagree | is_outside) & raw.low.notna()


def side_of_zero(intervals: pd.DataFrame) -> pd.Series:
    """1 for an interval above zero, -1 for one below it, and 0 for one that includes it."""
    return (intervals.low > 0).astype(int) - (intervals.high < 0).astype(int)


def _outside(estimates: pd.Series, intervals: pd.DataFrame) -> pd.Series:
    return (estimates < intervals.low) | (estimates > intervals.high)


def _difference(second: pd.Series, first: pd.Series) -> dict[str, Any]:
    """People in both groups are paired, unless more can be compared by leaving them out."""
    in_both = second.index.intersection(first.index)
    only_second = second.drop(in_both)
    only_first = first.drop(in_both)
    if len(in_both) > min(len(only_second), len(only_first)):
        changes = second[in_both] - first[in_both]
        return _t_interval(changes.mean(), [changes]) | {"interval": "paired t"}
    difference = only_second.mean() - only_first.mean()
    return _t_interval(difference, [only_second, only_first]) | {"interval": "Welch's t"}


def _t_interval(estimate: float, samples: list[pd.Series]) -> dict[str, Any]:
    """Welch's interval for a difference of means, which for one sample is Student's."""
    sizes = np.array([len(sample) for sample in samples])
    margin = np.nan
    if sizes.min() >= LEAST_PEOPLE:
        variances = np.array([sample.var() for sample in samples]) / sizes
        standard_error = np.sqrt(variances.sum())
        if standard_error > NO_SPREAD:
            freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
            margin = stats.t.ppf(max(INTERVAL), freedom) * standard_error
    return {
        "mean": estimate,
        "low": estimate - margin,
        "high": estimate + margin,
        "people": sizes.sum(),
    }
