"""Accounts of carry-over, fitted to shuffled blocks and the next trial, then tested later on."""

from collections.abc import Callable, Sequence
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
    "reuse": Memory(reuse=0.75),
    "fast drift": Memory(drift=1.5, half_life=1),
    "medium drift": Memory(drift=0.75, half_life=5),
    "slow drift": Memory(drift=0.75, half_life=20),
}
LARGEST_OFFSET = 0.5
# A study is summed up by three slopes of the overlap term: "shuffled", which owes nothing to the
# order of the trials, and what their order adds to it at these two sets of lags.
MEASURES = {"next": lags.LAGS["1"], "later": lags.LAGS["2 to 10"]}
OVERLAP = list(lags.TERMS).index("overlap")
# To fit a strength, so many are tried, evenly spaced from 0.
STRENGTHS_TRIED = 4


@dataclass(frozen=True, eq=False)
class Contest:
    """Some studies, pooled, each with the Bayesian samplers that were fitted to its people."""

    studies: Sequence[Answers]
    people: Sequence[SampleFit]

    def observed(self) -> pd.Series:
        """The three measures of the real answers."""
        return self._measured([study.estimate for study in self.studies])

    def simulated(self, memory: Memory, runs: int, rng: np.random.Generator) -> pd.DataFrame:
        """Runs × measures, for the same people and questions under an account."""
        rows = []
        for _ in range(runs):
            answers = [answers_with(memory, *both, rng) for both in zip(self.studies, self.people)]
            rows.append(self._measured(answers))
        return pd.DataFrame(rows)

    def fitted(self, strongest: Memory, runs: int, rng: np.random.Generator) -> Memory:
        """The account, with its reuse or drift weakened until it matches the next trial."""

        def weakened(share: float) -> Memory:
            return strongest._replace(reuse=share * strongest.reuse, drift=share * strongest.drift)

        return self._matching("next", weakened, runs, rng)

    def with_offsets(self, memory: Memory, runs: int, rng: np.random.Generator) -> Memory:
        """The account, with offsets that make up what its shuffled slope lacks."""
        return self._matching(
            "shuffled", lambda share: memory._replace(offset=share * LARGEST_OFFSET), runs, rng
        )

    def fitted_accounts(self, runs: int, rng: np.random.Generator) -> dict[str, Memory]:
        """No carry-over, reuse alone, offsets alone, and each of `STRONGEST` with offsets."""
        offsets = self.with_offsets(Memory(), runs, rng)
        reuse = self.fitted(STRONGEST["reuse"], runs, rng)
        accounts = {"nothing": Memory(), "reuse": reuse, "offsets": offsets}
        for name, strongest in STRONGEST.items():
            # Offsets dilute the other effects a little, and drift does part of their work.
            memory = self.fitted(strongest._replace(offset=offsets.offset), runs, rng)
            accounts[f"offsets and {name}"] = self.with_offsets(memory, runs, rng)
        return accounts

    def _matching(
        self, measure: str, account: Callable[[float], Memory], runs: int, rng: np.random.Generator
    ) -> Memory:
        """The account at the strength, from 0 to 1, whose mean measure is the observed one."""
        shares = np.linspace(0, 1, STRENGTHS_TRIED)
        means = [self.simulated(account(share), runs, rng)[measure].mean() for share in shares]
        rising = np.maximum.accumulate(means)
        return account(float(np.interp(self.observed()[measure], rising, shares)))

    @cached_property
    def _neighbours(self) -> dict[str, list[lags.Neighbours]]:
        return {
            measure: [lags.Neighbours.of(study, steps) for study in self.studies]
            for measure, steps in MEASURES.items()
        }

    def _measured(self, answers: Sequence[np.ndarray]) -> pd.Series:
        shuffled, added = {}, {}
        for measure, neighbours in self._neighbours.items():
            studies = list(zip(neighbours, answers))
            as_asked = _overlap_slope([pairs.products(given) for pairs, given in studies])
            shuffled[measure] = _overlap_slope(
                [pairs.shuffled_products(given) for pairs, given in studies]
            )
            added[measure] = as_asked - shuffled[measure]
        return pd.Series({"shuffled": shuffled["next"], **added})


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


def _overlap_slope(products: Sequence[np.ndarray]) -> float:
    """The slope of the overlap term, from the products of each study's people."""
    return float(lags.slopes(np.concatenate(products).sum(axis=0))[OVERLAP])
