"""Fitting accounts of carry-over to trials, and comparing them on held-out people.

An answer is the sampler's judgment times a gain, plus an intercept and normal noise. The two
judgments of a trial are taken as jointly normal, with the moments that the sampler gives in
that condition, so Q2 given Q1 is normal too. An unknown load is averaged over.
"""

from collections.abc import Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Account:
    """One account of some trials. `moments` is (m1, m2, v1, v2, c) × trials × two loads."""

    free: tuple[str, ...]
    moments: np.ndarray
    answers: np.ndarray
    cells: np.ndarray

    @classmethod
    def of(cls, name: str, trials: pd.DataFrame, bank: Bank) -> "Account":
        """Line the sampler's moments up with the trials."""
        choose(name, ACCOUNTS, "an account")
        scheme = name.removesuffix(" + bias")
        free = (
            "gain",
            "noise",
            *["bias"] * (scheme != name),
            *["weight"] * (scheme == "anchoring"),
        )
        column = "none" if scheme == "anchoring" else scheme  # its weight is fitted
        moments = np.empty((5, len(trials), 2))
        keys = [
            "experiment",
            "item",
            "framing",
            "q2_relation",
            *trials.columns.intersection(["load"]),
        ]
        for (experiment, item, framing, relation, *known), rows in trials.groupby(
            keys
        ).indices.items():
            loads = known or LOADS[experiment]
            for i, load in enumerate((loads[0], loads[-1])):
                judged = bank.judgments[Condition(item, framing, relation, load)]
                both = np.array([judged["q1"], judged[column]])
                cov = np.cov(both)
                moments[:, rows, i] = np.c_[[*both.mean(axis=1), cov[0, 0], cov[1, 1], cov[0, 1]]]
        cells = [trials.groupby(by).ngroup() for by in (["item"], ["item", "q2_relation"])]
        return cls(free, moments, trials[["q1", "q2_deviation"]].to_numpy().T, np.array(cells))

    def log_likelihood(self, p: dict[str, float], train: np.ndarray) -> np.ndarray:
        """Each trial's log density of Q2 given Q1, with intercepts from the `train` trials."""
        m_1, m_2, v_1, v_2, c = self.moments
        w, gain, shared = p.get("weight", 0), p["gain"], p.get("bias", 0) ** 2
        m_2, v_2 = (1 - w) * m_2 + w * m_1, (1 - w) ** 2 * v_2 + w**2 * v_1 + 2 * w * (1 - w) * c
        c = gain**2 * ((1 - w) * c + w * v_1) + shared
        v_1, v_2 = (gain**2 * v + shared + p["noise"] ** 2 for v in (v_1, v_2))

        def without_intercepts(gaps: np.ndarray, cells: np.ndarray) -> np.ndarray:
            total = np.bincount(cells, train * (gaps[:, 0] + gaps[:, 1]) / 2)
            return gaps - (total / np.bincount(cells, train).clip(1))[cells, None]

        first = without_intercepts(self.answers[0, :, None] - gain * m_1, self.cells[0])
        second = self.answers[1, :, None] - gain * m_2 - c / v_1 * first
        load = _log_normal(first, v_1)
        both = load + _log_normal(without_intercepts(second, self.cells[1]), v_2 - c**2 / v_1)
        return np.logaddexp(*both.T) - np.logaddexp(*load.T)

    def fit(self, train: np.ndarray | None = None) -> dict[str, float]:
        """The most likely parameters for the `train` trials, or for all."""
        rows = np.ones(self.answers.shape[1], dtype=bool) if train is None else train
        low, high = np.array([RANGES[name] for name in self.free]).T

        def named(x: np.ndarray) -> dict[str, float]:
            return dict(zip(self.free, (low + x * (high - low)).tolist()))

        start, bounds = np.full(len(low), 0.25), [(0, 1)] * len(low)
        best = minimize(
            lambda x: -self.log_likelihood(named(x), rows)[rows].mean(), start, bounds=bounds
        )
        return named(best.x)

    def held_out(self, fold: np.ndarray) -> np.ndarray:
        """Each trial's log likelihood under the fit to the other folds."""
        logs = np.empty(len(fold))
        for k in np.unique(fold):
            logs[fold == k] = self.log_likelihood(self.fit(fold != k), fold != k)[fold == k]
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
    fold = (rng.permutation(person.max() + 1) % folds)[person]
    logs = {name: Account.of(name, trials, bank).held_out(fold) for name in names}
    return pd.DataFrame(logs).groupby(person).sum()


def _log_normal(gap: np.ndarray, variance: np.ndarray) -> np.ndarray:
    return -(gap**2 / variance + np.log(2 * np.pi * variance)) / 2
