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

# A density is a histogram of this many bins, smoothed by a Gaussian whose sd is given in bins.
DENSITY_BINS = 48
SMOOTHING = 1.5


def densities(draws: Mapping[str, pd.DataFrame], description: str) -> Any:
    """One panel for each column of the draws, and one curve for each label."""
    parts = []
    names = []
    for label, frame in draws.items():
        for name, values in frame.items():
            parts.append(_density(values).assign(parameter=name, posterior=label))
            names.append(name)
    panel = "parameter" if names[0] != names[-1] else None
    table = pd.concat(parts)
    return curves(table, "Value", "Density", description, "posterior", panel=panel, free="xy")


def _density(values: pd.Series) -> pd.DataFrame:
    heights, edges = np.histogram(values, DENSITY_BINS, density=True)
    midpoints = (edges[1:] + edges[:-1]) / 2
    return pd.DataFrame({"Value": midpoints, "Density": gaussian_filter1d(heights, SMOOTHING)})


def parameter_intervals(fit: "Posterior") -> Any:
    """Each parameter's mean and 95% interval, for each group if there are groups."""
    groups = fit.groups or {"all": fit}
    summaries = {label: group.summary() for label, group in groups.items()}
    frame = pd.concat(summaries, names=["group", "parameter"]).reset_index()
    frame = frame.rename(columns={"mean": "Probability"})
    colour = "group" if fit.groups else None
    description = f"Posterior means and 95% intervals of the parameters in {fit.name}."
    return intervals(frame, "Probability", "parameter", description, colour=colour)


def predictive_check(fit: "Posterior") -> Any:
    """Each cell's observed share against the range of studies simulated from the posterior."""
    frame = fit.predictive().reset_index()
    frame = frame.rename(columns={"mean": "Predicted share", "observed": "Observed share"})
    frame["quantifier"] = frame.answer.map(undirected)
    description = f"Predicted shares with 95% intervals against those observed in {fit.name}."
    return scatter(frame, "Observed share", "Predicted share", description, colour="quantifier")


def shrinkage(fit: "Posterior", parameters: tuple[str, ...] = ("p_I", "p_O")) -> Any:
    """Each person's estimate against their raw rate."""
    frame = fit.people().query("parameter in @parameters").dropna()
    frame = frame.drop(columns=["low", "high"])
    frame = frame.rename(columns={"rate": "Raw rate", "mean": "Posterior mean"})
    description = f"Each person's posterior mean against their raw rate in {fit.name}."
    return scatter(frame, "Raw rate", "Posterior mean", description, panel="parameter")
