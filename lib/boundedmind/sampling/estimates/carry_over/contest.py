"""Reuse against drift: each fitted to the next trial, and tested on the trials after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.sampling.estimates.carry_over import lags
from boundedmind.sampling.estimates.carry_over.accounts import Memory, answers_with
from boundedmind.sampling.estimates.fitting.likelihood import SampleFit
from boundedmind.sampling.estimates.study import Answers

# Each account at the greatest strength that its fit may have.
STRONGEST = {
    "reuse": Memory(reuse=1.0),
    "fast drift": Memory(drift=2.0, half_life=1),
    "medium drift": Memory(drift=1.0, half_life=5),
    "slow drift": Memory(drift=1.0, half_life=20),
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

    def simulated(self, memory: Memory, runs: int, rng: np.random.Generator) -> pd.DataFrame:
        """Runs × `MEASURES`, for the same people and questions under an account."""
        rows = []
        for _ in range(runs):
            answers = [answers_with(memory, *both, rng) for both in zip(self.studies, self.people)]
            rows.append(self._measured(answers))
        return pd.DataFrame(rows)

    def fitted(self, strongest: Memory, runs: int, rng: np.random.Generator) -> Memory:
        """The account, weakened until its mean slope on the next trial is the observed one."""
        shares = np.linspace(0, 1, STRENGTHS_TRIED)
        simulations = [self.simulated(_weakened(strongest, share), runs, rng) for share in shares]
        rising = np.maximum.accumulate([table["next"].mean() for table in simulations])
        return _weakened(strongest, float(np.interp(self.observed()["next"], rising, shares)))

    def fitted_accounts(self, runs: int, rng: np.random.Generator) -> dict[str, Memory]:
        """Those of `STRONGEST`, fitted; one with no carry-over; and one that is half and half."""
        fitted = {name: self.fitted(memory, runs, rng) for name, memory in STRONGEST.items()}
        both = _weakened(fitted["slow drift"]._replace(reuse=fitted["reuse"].reuse), 1 / 2)
        return {"nothing": Memory(), **fitted, "reuse and slow drift": both}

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


def _weakened(memory: Memory, share: float) -> Memory:
    return memory._replace(reuse=share * memory.reuse, drift=share * memory.drift)
