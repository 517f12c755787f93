"""Reuse against drift: each fitted to the next trial, and tested on the trials after it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.sampling.estimates.carry_over import accounts, lags
from boundedmind.sampling.estimates.fitting.likelihood import SampleFit
from boundedmind.sampling.estimates.study import Answers

Simulator = Callable[[Answers, SampleFit, float, np.random.Generator], np.ndarray]


class Account(NamedTuple):
    """How to simulate it, and the greatest strength that its fit may have."""

    simulator: Simulator
    strongest: float


ACCOUNTS = {
    "fresh samples": Account(accounts.reusing, 0.0),
    "reuse": Account(accounts.reusing, 1.0),
    "fast drift": Account(partial(accounts.drifting, half_life=1), 2.0),
    "medium drift": Account(partial(accounts.drifting, half_life=5), 1.0),
    "slow drift": Account(partial(accounts.drifting, half_life=20), 1.0),
}
# A study is summed up by the slope of the overlap term at these two sets of lags.
MEASURES = {"next": lags.LAGS["1"], "later": lags.LAGS["2 to 10"]}
# To fit a strength, so many are tried, evenly spaced from 0.
STRENGTHS_TRIED = 6


@dataclass(frozen=True, eq=False)
class Contest:
    """Some studies, pooled, each with the Bayesian samplers that were fitted to its people."""

    studies: Sequence[Answers]
    people: Sequence[SampleFit]

    def observed(self) -> pd.Series:
        """`MEASURES` of the real answers."""
        return self._measured([study.estimate for study in self.studies])

    def simulated(
        self, account: str, strength: float, runs: int, rng: np.random.Generator
    ) -> pd.DataFrame:
        """Runs × `MEASURES`, for the same people and questions under an account."""
        simulator = ACCOUNTS[account].simulator
        rows = []
        for _ in range(runs):
            answers = [simulator(*both, strength, rng) for both in zip(self.studies, self.people)]
            rows.append(self._measured(answers))
        return pd.DataFrame(rows)

    def fitted_strength(self, account: str, runs: int, rng: np.random.Generator) -> float:
        """The strength at which the account's slope on the next trial is the observed one."""
        strongest = ACCOUNTS[account].strongest
        if not strongest:
            return 0.0
        strengths = np.linspace(0, strongest, STRENGTHS_TRIED)
        slopes = [self.simulated(account, size, runs, rng)["next"].mean() for size in strengths]
        rising = np.maximum.accumulate(slopes)
        return float(np.interp(self.observed()["next"], rising, strengths))

    @cached_property
    def _neighbours(self) -> dict[str, list[lags.Neighbours]]:
        return {
            measure: [lags.Neighbours.of(study, steps) for study in self.studies]
            for measure, steps in MEASURES.items()
        }

    def _measured(self, answers: Sequence[np.ndarray]) -> pd.Series:
        slopes = {}
        for measure, neighbours in self._neighbours.items():
            rows = [pairs.rows(estimates) for pairs, estimates in zip(neighbours, answers)]
            slopes[measure] = lags.slopes(np.vstack(rows))["overlap"]
        return pd.Series(slopes)


def support(measured: pd.DataFrame, simulations: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Studies × accounts: how likely each account makes a study's measures, scaled to sum to 1.

    An account's likelihood is the normal distribution of its simulated measures.
    """
    densities = {
        account: stats.multivariate_normal(runs.mean(), runs.cov()).pdf(measured).reshape(-1)
        for account, runs in simulations.items()
    }
    table = pd.DataFrame(densities, measured.index)
    return table.div(table.sum(axis=1), axis=0)


def recovery(simulations: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """True × chosen account: half of the runs teach `support`, and the others are judged by it."""
    teaching = {account: runs.iloc[::2] for account, runs in simulations.items()}
    rows = {}
    for account, runs in simulations.items():
        chosen = support(runs.iloc[1::2], teaching).idxmax(axis=1)
        rows[account] = chosen.value_counts(normalize=True).reindex(list(simulations), fill_value=0)
    return pd.DataFrame(rows).T.rename_axis(index="true", columns="chosen")
