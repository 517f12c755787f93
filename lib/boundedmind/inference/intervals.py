"""Intervals for a mean over trials, when it is the people who were sampled."""

from typing import NamedTuple

import numpy as np
from scipy import stats

# The quantile at the upper end of a 95% interval.
UPPER_QUANTILE = 0.975
# A standard error below this is 0 but for rounding.
NO_SPREAD = 1e-9


class TrialMean(NamedTuple):
    """A mean over trials, and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


def trial_interval(values: np.ndarray, person: np.ndarray) -> TrialMean:
    """The mean over trials with a 95% interval that takes people, not trials, as independent.

    `person` numbers the person of each value. The standard error is the cluster-robust one, so
    if everyone has as many trials, this is the t interval of the people's means. There is no
    interval (NaN) if people do not differ at all, since nothing then shows how much they could.
    """
    mean = float(values.mean())
    n_people = len(np.unique(person))
    if n_people < 2:
        return TrialMean(mean, np.nan, np.nan)
    deviation_of_person = np.bincount(person, weights=values - mean)
    variance_of_total = (deviation_of_person**2).sum() * n_people / (n_people - 1)
    standard_error = np.sqrt(variance_of_total) / len(values)
    if standard_error < NO_SPREAD:
        return TrialMean(mean, np.nan, np.nan)
    margin = stats.t.ppf(UPPER_QUANTILE, df=n_people - 1) * standard_error
    return TrialMean(mean, mean - margin, mean + margin)
