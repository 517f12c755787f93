"""Fitting accounts of carry-over to trials, and comparing them on held-out people.

An answer is an intercept, plus the sampler's judgment times a gain, plus normal noise. An account
names a scheme of reuse, and may add two other links between a person's answers:

- "bias": the person likes high numbers or low ones, by the same amount in all their trials.
- "shared noise": both answers of a trial are shifted alike, by a new amount in each trial.

The two judgments of a trial are taken as jointly normal, with the moments that the sampler gives
in that condition. An account is scored on a person's second answers, given their first answers.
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

# What an account's name may add to its scheme, and the parameters that this sets free.
ADDITIONS = {
    "": (),
    " + bias": ("bias",),
    " + shared noise": ("shared_noise",),
    " + bias + shared noise": ("bias", "shared_noise"),
}
ACCOUNTS = tuple(scheme + addition for addition in ADDITIONS for scheme in SCHEMES)
RANGES = {
    "gain": (0.0, 2.0),
    "noise": (1.0, 60.0),
    "bias": (0.0, 60.0),
    "shared_noise": (0.0, 60.0),
    "weight": (0.0, 1.0),
}
# The search for each parameter starts this far along its range.
START = 0.25


class Moments(NamedTuple):
    """The means, variances and covariance of Q1 and Q2. Each is a number or an array."""

    mean_1: Any
    mean_2: Any
    variance_1: Any
    variance_2: Any
    covariance: Any


def scheme_of(name: str) -> str:
    """The scheme of reuse in an account's name."""
    return name.partition(" + ")[0]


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


def answered(judgments: Moments, gain: float, noise: float, shared_noise: float) -> Moments:
    """A trial's answers before the person's bias: the judgments times `gain`, plus both noises."""
    return Moments(
        mean_1=gain * judgments.mean_1,
        mean_2=gain * judgments.mean_2,
        variance_1=gain**2 * judgments.variance_1 + shared_noise**2 + noise**2,
        variance_2=gain**2 * judgments.variance_2 + shared_noise**2 + noise**2,
        covariance=gain**2 * judgments.covariance + shared_noise**2,
    )


def bias_evidence(pull: np.ndarray, precision: np.ndarray, bias: float) -> np.ndarray:
    """How much more probable each person's answers become if they share a normal bias, as a log.

    A gap g that carries the share s of the bias, and has the variance v, adds s g / v to the
    person's `pull` and s² / v to their `precision`. `bias` is the bias's standard deviation.
    """
    widening = 1 + bias**2 * precision
    return (bias**2 * pull**2 / widening - np.log(widening)) / 2


@dataclass(frozen=True, eq=False)
class Account:
    """One account of some trials.

    `free` names the parameters to fit, and `moments` holds the five fields of `Moments` for each
    trial. `answers` is (Q1, Q2) × trials, and `cells`, of the same shape, numbers the intercept of
    each answer. `person` numbers who gave each trial; without it, each trial is another person's.
    """

    free: tuple[str, ...]
    moments: np.ndarray
    answers: np.ndarray
    cells: np.ndarray
    person: np.ndarray | None = None

    @classmethod
    def of(cls, name: str, trials: pd.DataFrame, bank: Bank) -> "Account":
        """Line the sampler's moments up with the trials."""
        choose(name, ACCOUNTS, "an account")
        scheme = scheme_of(name)
        free = ["gain", "noise", *ADDITIONS[name.removeprefix(scheme)]]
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
            person=_people(trials),
        )

    def log_likelihood(self, p: dict[str, float], train: np.ndarray) -> np.ndarray:
        """The log density of second answers given first ones, with intercepts from `train`.

        There is one value a trial. A person's bias ties their trials together, so only the sum
        over a person's trials is a density.
        """
        moments = self.moments
        if moments.ndim == 3:  # a last axis may hold the moments under each possible load
            moments = _mixed_over_loads(Moments(*moments))
        judgments = anchored(Moments(*moments), p.get("weight", 0))
        expected = answered(judgments, p["gain"], p["noise"], p.get("shared_noise", 0))
        q1, q2 = self.answers
        cells_1, cells_2 = self.cells

        # Given Q1, Q2 is normal about a line, with the variance that the line leaves.
        gap_1 = _without_intercepts(q1 - expected.mean_1, cells_1, train)
        slope = expected.covariance / expected.variance_1
        gap_2 = _without_intercepts(q2 - expected.mean_2 - slope * gap_1, cells_2, train)
        variance_left = expected.variance_2 - slope * expected.covariance
        logs = _log_normal(gap_2, variance_left)
        if "bias" not in p:
            return logs

        # The first gap carries all of a person's bias, and the second what the line leaves of it.
        person = np.arange(len(logs)) if self.person is None else self.person
        share_left = 1 - slope
        pull_1 = np.bincount(person, gap_1 / expected.variance_1)
        pull_2 = np.bincount(person, share_left * gap_2 / variance_left)
        precision_1 = np.bincount(person, 1 / expected.variance_1)
        precision_2 = np.bincount(person, share_left**2 / variance_left)

        # P(second answers | first answers) = P(all answers) / P(first answers).
        with_all = bias_evidence(pull_1 + pull_2, precision_1 + precision_2, p["bias"])
        with_first = bias_evidence(pull_1, precision_1, p["bias"])
        return logs + (with_all - with_first)[person] / np.bincount(person)[person]

    def fit(self, train: np.ndarray | None = None) -> dict[str, float]:
        """The most likely parameters for the `train` trials, or for all. Keep people whole."""
        rows = np.ones(self.answers.shape[1], dtype=bool) if train is None else train
        low, high = np.array([RANGES[name] for name in self.free]).T

        # The search is over shares of each range, so that all parameters have the same scale.
        def parameters(shares: np.ndarray) -> dict[str, float]:
            values = low + shares * (high - low)
            return dict(zip(self.free, values.tolist()))

        def loss(shares: np.ndarray) -> float:
            return -self.log_likelihood(parameters(shares), rows)[rows].mean()

        # A standard deviation has no slope at 0, so a search that reached it would stay there.
        bounds = [(0.001, 1) for _ in self.free]
        best = minimize(loss, np.full(len(self.free), START), bounds=bounds)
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
    person = _people(trials)
    fold_of_person = rng.permutation(person.max() + 1) % folds
    fold = fold_of_person[person]
    logs = {name: Account.of(name, trials, bank).held_out(fold) for name in names}
    return pd.DataFrame(logs).groupby(person).sum()


def gains(logs: pd.DataFrame, over: str = "none + bias") -> pd.DataFrame:
    """From `compare_accounts`, each account's total `gain` over another, with its `error`."""
    gaps = logs.sub(logs[over], axis=0)
    return pd.DataFrame({"gain": gaps.sum(), "error": gaps.sem() * len(gaps)})


def _people(trials: pd.DataFrame) -> np.ndarray:
    """A number for each trial's participant, whose own numbers restart in each experiment."""
    return trials.groupby(["experiment", "participant"]).ngroup().to_numpy()


def _moments_by_trial(trials: pd.DataFrame, bank: Bank, scheme: str) -> np.ndarray:
    """The moments of the sampler's judgments, as the fields of `Moments` × trials."""
    keys = ["experiment", "item", "framing", "q2_relation"]
    if "load" in trials:
        keys.append("load")
    moments = np.empty((len(Moments._fields), len(trials)))
    for key, rows in trials.groupby(keys).indices.items():
        experiment, item, framing, relation, *known_load = key
        # Where the load is not known, the judgments under each possible load are pooled.
        loads = known_load or LOADS[experiment]
        tables = [bank.judgments[Condition(item, framing, relation, load)] for load in loads]
        first = np.concatenate([table["q1"].to_numpy() for table in tables])
        second = np.concatenate([table[scheme].to_numpy() for table in tables])
        moments[:, rows] = np.array(_moments_of(first, second))[:, np.newaxis]
    return moments


def _moments_of(first: np.ndarray, second: np.ndarray) -> Moments:
    """The moments of many people's two judgments."""
    (variance_1, covariance), (_, variance_2) = np.cov(first, second)
    return Moments(first.mean(), second.mean(), variance_1, variance_2, covariance)


def _mixed_over_loads(by_load: Moments) -> np.ndarray:
    """The moments of an even mixture of loads, from arrays of trials × loads."""
    spread_1 = by_load.mean_1 - by_load.mean_1.mean(axis=-1, keepdims=True)
    spread_2 = by_load.mean_2 - by_load.mean_2.mean(axis=-1, keepdims=True)
    about_the_mixture = by_load._replace(
        variance_1=by_load.variance_1 + spread_1**2,
        variance_2=by_load.variance_2 + spread_2**2,
        covariance=by_load.covariance + spread_1 * spread_2,
    )
    return np.mean(about_the_mixture, axis=-1)


def _without_intercepts(gaps: np.ndarray, cells: np.ndarray, train: np.ndarray) -> np.ndarray:
    """The gaps, less the mean gap of the `train` trials in the same cell."""
    totals = np.bincount(cells, weights=np.where(train, gaps, 0))
    counts = np.bincount(cells, weights=train)
    # A cell with no training trials gets an intercept of zero.
    intercepts = totals / counts.clip(min=1)
    return gaps - intercepts[cells]


def _log_normal(gap: np.ndarray, variance: np.ndarray) -> np.ndarray:
    """The log density of a normal, written out because SciPy's checks would slow each fit."""
    return -(gap**2 / variance + np.log(2 * np.pi * variance)) / 2
