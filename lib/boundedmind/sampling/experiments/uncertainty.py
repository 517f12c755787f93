"""Intervals for the analyses of pairs of judgments, with people as the unit.

One person's trials are not independent, and baselines and item levels are estimated from the same
people. The jackknife allows for both: it repeats the whole analysis without each person in turn.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.inference.intervals import NO_SPREAD, UPPER_QUANTILE
from boundedmind.sampling.experiments.analysis import Analysis

# More people than this are left out several at a time, which keeps the cost linear in trials.
MOST_REPEATS = 100
FEWEST_PEOPLE = 3

Table = Callable[[Analysis], pd.DataFrame]


def over_people(analysis: Analysis, table: Table, estimate: str) -> pd.DataFrame:
    """A table's column `estimate`, with its `error`, its 95% interval and its `p` against zero.

    They are missing if the estimate needs every one of the people. A correlation `r` gets its
    interval on Fisher's scale, and has no `error`.
    """
    whole = table(analysis)
    person, _ = pd.factorize(analysis.trials["participant"], sort=True)
    part = person % MOST_REPEATS
    n_parts = part.max() + 1
    rests = [Analysis(analysis.trials[part != left_out]) for left_out in range(n_parts)]
    repeats = [table(rest)[estimate] for rest in rests if n_parts >= FEWEST_PEOPLE]
    values = pd.concat([whole[estimate], *repeats], axis=1).reindex(whole.index).astype(float)

    is_correlation = estimate == "r"
    if is_correlation:
        values = np.arctanh(values.where(values.abs() < 1 - NO_SPREAD))
    centre = values.iloc[:, 0]
    error = np.sqrt((n_parts - 1) * values.iloc[:, 1:].var(axis=1, ddof=0, skipna=False))
    error = error.where(error > NO_SPREAD)
    # Where a row rests on only some of the people, `n` counts them.
    distribution = stats.t(df=np.minimum(whole.get("n", n_parts), n_parts) - 1)
    margin = distribution.ppf(UPPER_QUANTILE) * error

    ends = pd.DataFrame({"low": centre - margin, "high": centre + margin})
    tests = np.tanh(ends) if is_correlation else ends.assign(error=error, t=centre / error)
    tests["p"] = 2 * distribution.sf((centre / error).abs())
    return pd.concat([whole[[estimate]], tests, whole.filter(["n"])], axis=1)
