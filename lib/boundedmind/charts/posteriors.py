"""Charts of Bayesian fits."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from boundedmind.charts.basic import curves, intervals, scatter
from boundedmind.syllogisms.task import undirected

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior


def densities(draws: Mapping[str, pd.DataFrame], description: str) -> Any:
    """One panel for each column of the draws, and one curve for each label."""
    parts = []
    for label, frame in draws.items():
        for name, values in frame.items():
            density, edges = np.histogram(values, 48, density=True)
            columns = {
                "Value": (edges[1:] + edges[:-1]) / 2,
                "Density": gaussian_filter1d(density, 1.5),
            }
            parts.append(pd.DataFrame(columns).assign(parameter=name, posterior=label))
    panel = "parameter" if parts[0].parameter[0] != parts[-1].parameter[0] else None
    return curves(pd.concat(parts), "Value", "Density", description, "posterior", panel, free="xy")


def parameter_intervals(fit: "Posterior") -> Any:
    """Each parameter's mean and 95% interval, for each group if there are groups."""
    parts = {label: part.summary() for label, part in (fit.groups or {"all": fit}).items()}
    frame = pd.concat(parts, names=["group", "parameter"]).reset_index()
    frame = frame.rename(columns={"mean": "Probability"})
    description = f"Posterior means and 95% intervals of the parameters in {fit.name}."
    return intervals(
        frame, "Probability", "parameter", description, "group" if fit.groups else None
    )


def predictive_check(fit: "Posterior") -> Any:
    """Each cell's observed share against the range of studies simulated from the posterior."""
    frame = fit.predictive().reset_index()
    frame = frame.rename(columns={"mean": "Predicted share", "observed": "Observed share"})
    frame["quantifier"] = frame.answer.map(undirected)
    description = f"Predicted shares with 95% intervals against those observed in {fit.name}."
    return scatter(frame, "Observed share", "Predicted share", description, "quantifier")


def shrinkage(fit: "Posterior", parameters: tuple[str, ...] = ("p_I", "p_O")) -> Any:
    """Each person's estimate against their raw rate."""
    frame = fit.people().query("parameter in @parameters").dropna().drop(columns=["low", "high"])
    frame = frame.rename(columns={"rate": "Raw rate", "mean": "Posterior mean"})
    description = f"Each person's posterior mean against their raw rate in {fit.name}."
    return scatter(frame, "Raw rate", "Posterior mean", description, panel="parameter")
