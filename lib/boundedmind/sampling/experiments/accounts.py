"""Fitting accounts of carry-over to trials, and comparing them on held-out people.

An answer is the sampler's judgment times a gain, plus an intercept and normal noise. The two
judgments of a trial are taken as jointly normal, with the moments that the sampler gives in
that condition, so Q2 given Q1 is normal too. An unknown load is averaged over.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from boundedmind.errors import choose
from boundedmind.sampling.experiments.designs import LOADS, Condition
from boundedmind.sampling.experiments.participants import Bank
from boundedmind.sampling.reuse import SCHEMES

# "bias" adds a shift that both answers share. With no reuse, that is the plain response bias.
ACCOUNTS = (*SCHEMES, *(f"{scheme} + bias" for scheme in SCHEMES))
RANGES = {"gain": (0.0, 2.0), "noise": (1.0, 60.0), "bias": (0.0, 60.0), "weight": (0.0, 1.0)}

# The search for each parameter starts this far along its range.
START = 0.25


class Moments(NamedTuple):
    """The means, variances and covariance of Q1 and Q2. Each is a number or an array."""

    mean_1: Any
    mean_2: Any
    variance_1: Any
    variance_2: Any
    covariance: Any


def anchored(judgments: Moments, weight: float) -> Moments:
    """The two judgments when the second is pulled towards the first by `weight`."""
    kept = 1 - weight
    return judgments._replace(
        mean_2=kept * judgments.mean_2 + weight * judgments.mean_1,
        variance_2=(
            kept**2 * judgments.variance_2
            + weight**2 * judgments.variance_1
            + 2 * weight * kept * judgments.covariance
        ),
        covariance=kept * judgments.covariance + weight * judgments.variance_1,
    )


def answered(judgments: Moments, gain: float, noise: float, bias: float) -> Moments:
    """The answers: the judgments times `gain`, plus a shared `bias` and each one's own `noise`."""
    return Moments(
        mean_1=gain * judgments.mean_1,
        mean_2=gain * judgments.mean_2,
        variance_1=gain**2 * judgments.variance_1 + bias**2 + noise**2,
        variance_2=gain**2 * judgments.variance_2 + bias**2 + noise**2,
        covariance=gain**2 * judgments.covariance + bias**2,
    )


@dataclass(frozen=True, eq=False)
class Account:
    """One account of some trials.

    `free` names the parameters to fit. `moments` holds the five fields of `Moments`, each as
    trials × two loads; a trial whose load is known has that load twice. `answers` is
    (Q1, Q2) × trials, and `cells`, of the same shape, numbers the intercept of each answer.
    """

    free: tuple[str, ...]
    moments: np.ndarray
    answers: np.ndarray
    cells: np.ndarray

    @classmethod
    def of(cls, name: str, trials: pd.DataFrame, bank: Bank) -> "Account":
        """Line the sampler's moments up with the trials."""
        choose(name, ACCOUNTS, "an account")
        scheme = name.removesuffix(" + bias")
        free = ["gain", "noise"]
        if name.endswith(" + bias"):
            free.append("bias")
        if scheme == "anchoring":
            # The weight is fitted, so we start from judgments that are not yet anchored.
            free.append("weight")
            scheme = "none"

        first_cells = trials.groupby("item").ngroup()
        second_cells = trials.groupby(["item", "q2_relation"]).ngroup()
        return cls(
            free=tuple(free),
            moments=_moments_by_trial(trials, bank, scheme),
            answers=trials[["q1", "q2_deviation"]].to_numpy().T,
            cells=np.array([first_cells, second_cells]),
        )

    def log_likelihood(self, p: dict[str, float], train: np.ndarray) -> np.ndarray:
        """Each trial's log density of Q2 given Q1, with intercepts from the `train` trials."""
        judgments = anchored(Moments(*self.moments), p.get("weight", 0))
        expected = answered(judgments, p["gain"], p["noise"], p.get("bias", 0))
        q1, q2 = self.answers[:, :, np.newaxis]
        cells_1, cells_2 = self.cells

        # Q1 is normal. From here on, arrays are trials × two loads.
        gap_1 = _without_intercepts(q1 - expected.mean_1, cells_1, train)
        log_first = _log_normal(gap_1, expected.variance_1)

        # Given Q1, Q2 is normal about a line, with the variance that the line leaves.
        slope = expected.covariance / expected.variance_1
        gap_2 = _without_intercepts(q2 - expected.mean_2 - slope * gap_1, cells_2, train)
        variance_left = expected.variance_2 - expected.covariance**2 / expected.variance_1
        log_both = log_first + _log_normal(gap_2, variance_left)

        # P(Q2 | Q1) = P(Q1, Q2) / P(Q1), where each is summed over the two loads.
        return np.logaddexp(*log_both.T) - np.logaddexp(*log_first.T)

    def fit(self, train: np.ndarray | None = None) -> dict[str, float]:
        """The most likely parameters for the `train` trials, or for all."""
        rows = np.ones(self.answers.shape[1], dtype=bool) if train is None else train
        low, high = np.array([RANGES[name] for name in self.free]).T

        # The search is over shares of each range, so that all parameters have the same scale.
        def parameters(shares: np.ndarray) -> dict[str, float]:
            values = low + shares * (high - low)
            return dict(zip(self.free, values.tolist()))

        def loss(shares: np.ndarray) -> float:
            return -self.log_likelihood(parameters(shares), rows)[rows].mean()

        start = np.full(len(self.free), START)
        best = minimize(loss, start, bounds=[(0, 1) for _ in self.free])
        return parameters(best.x)

    def held_out(self, fold: np.ndarray) -> np.ndarray:
        """Each trial's log likelihood under the fit to the other folds."""
        logs = np.empty(len(fold))
        for number in np.unique(fold):
            test = fold == number
            train = ~test
            logs[test] = self.log_likelihood(self.fit(train), train)[test]
        return logs


def compare_accounts(
    trials: pd.DataFrame,
    bank: Bank,
    rng: np.random.Generator,
    names: Sequence[str] = ACCOUNTS,
    folds: int = 10,
) -> pd.DataFrame:
    """People × accounts: the held-out log likelihood of each person's second answers."""
    person = trials.groupby(["experiment", "participant"]).ngroup().to_numpy()
    fold_of_person = rng.permutation(person.max() + 1) % folds
    fold = fold_of_person[person]
    logs = {name: Account.of(name, trials, bank).held_out(fold) for name in names}
    return pd.DataFrame(logs).groupby(person).sum()


def _moments_by_trial(trials: pd.DataFrame, bank: Bank, scheme: str) -> np.ndarray:
    """The moments of the sampler's judgments, as the fields of `Moments` × trials × two loads."""
    keys = ["experiment", "item", "framing", "q2_relation"]
    if "load" in trials:
        keys.append("load")
    moments = np.empty((len(Moments._fields), len(trials), 2))
    for key, rows in trials.groupby(keys).indices.items():
        experiment, item, framing, relation, *known_load = key
        loads = known_load or LOADS[experiment]
        # Where only one load is possible, it is both the first and the last.
        for place, load in enumerate((loads[0], loads[-1])):
            judgments = bank.judgments[Condition(item, framing, relation, load)]
            found = _moments_of(judgments["q1"], judgments[scheme])
            moments[:, rows, place] = np.array(found)[:, np.newaxis]
    return moments


def _moments_of(first: pd.Series, second: pd.Series) -> Moments:
    """The moments of many people's two judgments."""
    both = np.array([first, second])
    mean_1, mean_2 = both.mean(axis=1)
    (variance_1, covariance), (_, variance_2) = np.cov(both)
    return Moments(mean_1, mean_2, variance_1, variance_2, covariance)


def _without_intercepts(gaps: np.ndarray, cells: np.ndarray, train: np.ndarray) -> np.ndarray:
    """The gaps (trials × two loads), less the mean gap of the `train` trials in the same cell."""
    under_one_load, under_the_other = gaps.T
    mean_gaps = (under_one_load + under_the_other) / 2
    totals = np.bincount(cells, weights=np.where(train, mean_gaps, 0))
    counts = np.bincount(cells, weights=train)
    # A cell with no training trials gets an intercept of zero.
    intercepts = totals / counts.clip(min=1)
    return gaps - intercepts[cells, np.newaxis]


def _log_normal(gap: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The log density of a normal, written out because SciPy's checks would slow each fit."""
    return -(gap**2 / variance + np.log(2 * np.pi * variance)) / 2
