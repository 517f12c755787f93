"""A sampler's draws as labelled arrays: their summaries, and whether they can be trusted."""

import warnings
from importlib import import_module
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

CHAINS = 4
# ArviZ expects these two axes first.
DRAW = ("chain", "draw")
INTERVAL = (0.025, 0.975)
MAX_R_HAT = 1.01
MIN_ESS = 400
# A quantity that varies less than this is a constant, such as a branch's correlation with itself.
CONSTANT_BELOW = 1e-12


def quietly_import(name: str) -> Any:
    """ArviZ 0 announces its successor on import, which says nothing about a fit."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        return import_module(name)


def label_draws(**variables: tuple[tuple[str, ...], np.ndarray]) -> Any:
    """A dataset of variables, each given as (axes, values), with chains and draws numbered."""
    dataset = xr.Dataset(variables)
    return dataset.assign_coords({axis: np.arange(dataset.sizes[axis]) for axis in DRAW})


def in_chains(values: np.ndarray) -> np.ndarray:
    """An array with one leading axis of draws, as chains × draws × the rest."""
    return values.reshape(CHAINS, -1, *values.shape[1:])


def flat(posterior: Any, name: str) -> np.ndarray:
    """A variable with all chains joined into the first axis."""
    values = posterior[name].values
    chains, draws, *rest = values.shape
    return values.reshape(chains * draws, *rest)


def describe(draws: pd.DataFrame) -> pd.DataFrame:
    """The mean and the central 95% interval of each column."""
    low, high = INTERVAL
    return pd.DataFrame(
        {"mean": draws.mean(), "low": draws.quantile(low), "high": draws.quantile(high)}
    )


def describe_each(draws: Any) -> pd.DataFrame:
    """The mean and interval for each label of an array's axes beyond chain and draw."""
    values = draws.to_series()
    _chain, _draw, *labels = values.index.names
    return describe(values.unstack(labels, sort=False))


def diagnose(posterior: Any, diverging: Any = 0) -> dict[str, float]:
    """The worst R-hat and bulk effective sample size of any quantity, and the divergences."""
    az = quietly_import("arviz")
    varies = posterior.std(("chain", "draw")) > CONSTANT_BELOW
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # constants, which are masked next
        r_hat = az.rhat(posterior).where(varies)
        ess = az.ess(posterior).where(varies)
    return {
        "r_hat": float(r_hat.max().to_dataarray().max()),
        "ess": float(ess.min().to_dataarray().min()),
        "divergences": int(np.sum(diverging)),
    }


def complaints(diagnostics: dict[str, float]) -> list[str]:
    """What is wrong with a run, in plain words. Empty if it can be trusted."""
    found = []
    # The tests are negated so that a NaN fails them too.
    if not diagnostics["r_hat"] <= MAX_R_HAT:
        found.append(
            f"The chains disagree with each other (R-hat {diagnostics['r_hat']:.3f}, above "
            f"{MAX_R_HAT}), so do not trust these estimates yet. Ask for more draws."
        )
    if not diagnostics["ess"] >= MIN_ESS:
        found.append(
            f"The draws are worth only {diagnostics['ess']:.0f} independent ones, fewer than "
            f"{MIN_ESS}, so the intervals are rough. Ask for more draws."
        )
    if diagnostics["divergences"]:
        found.append(
            f"The sampler lost its way in {diagnostics['divergences']} draws (divergences), so it "
            "may have missed part of the posterior. Try tighter priors or a simpler model."
        )
    return found


def worst(runs: list[dict[str, float]]) -> dict[str, float]:
    """The diagnostics of several runs together."""
    return {
        "r_hat": float(np.max([run["r_hat"] for run in runs])),
        "ess": float(np.min([run["ess"] for run in runs])),
        "divergences": sum(run["divergences"] for run in runs),
    }
