"""Charts of Bayesian fits."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import altair as alt
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d

from boundedmind.charts.basic import DASHED, base, curves, finish, intervals, scatter
from boundedmind.charts.theme import GREY
from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.fitting.result import PARAMETER_WORDS
from boundedmind.syllogisms.task import undirected

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

# A density is a histogram of this many bins, smoothed by a Gaussian whose sd is given in bins.
DENSITY_BINS = 48
SMOOTHING = 1.5
# The panels of `shrinkage` are tall, so that the slopes of their lines can be told apart.
SHRINKAGE_HEIGHT = 260


def parameter_label(name: object) -> str:
    """PHM's parameters have words. Those of any other theory keep the names that it gave them."""
    return PARAMETER_WORDS.get(str(name), str(name))


def value_title(parameters: Iterable[str]) -> str:
    """The title of an axis of parameters. Only PHM's are known to be probabilities."""
    return "Probability" if all(name in PARAMETER_WORDS for name in parameters) else "Value"


def densities(draws: Mapping[str, pd.DataFrame], description: str) -> Any:
    """One panel for each column of the draws, and one curve for each label."""
    parts = []
    names = []
    for label, frame in draws.items():
        for name, values in frame.items():
            title = parameter_label(name)
            parts.append(_density(values).assign(parameter=title, posterior=label))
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
    title = value_title(frame.parameter)
    frame = frame.rename(columns={"mean": title})
    frame["parameter"] = frame.parameter.map(parameter_label)
    colour = "group" if fit.groups else None
    description = f"Posterior means and 95% intervals of the parameters in {fit.name}."
    return intervals(frame, title, "parameter", description, colour=colour)


def predictive_check(fit: "Posterior") -> Any:
    """Each cell's observed share against the range of studies simulated from the posterior."""
    frame = fit.predictive().reset_index()
    frame = frame.rename(columns={"mean": "Predicted share", "observed": "Observed share"})
    frame["quantifier"] = frame.answer.map(undirected)
    description = f"Predicted shares with 95% intervals against those observed in {fit.name}."
    return scatter(frame, "Observed share", "Predicted share", description, colour="quantifier")


def shrinkage(fit: "Posterior", parameters: tuple[str, ...] = ("p_I", "p_O")) -> Any:
    """A line for each person, from their own raw rate to their posterior mean.

    Lines that close in on the dashed line, which is the fit's overall mean, show shrinkage.
    """
    people = fit.people()
    if people.rate.isna().all():
        raise InputError(
            f"Shrinkage starts from each person's raw rates, and {fit.model} has none: only PHM's "
            "parameters can be counted off a person's answers. For each person's estimates, use "
            "fit.people()."
        )
    for name in parameters:
        choose(name, list(fit.parameters.index), f"a parameter of {fit.model}")
    people = people.query("parameter in @parameters").dropna()
    ends = {"rate": "Own rate", "mean": "Model's estimate"}
    frame = people.rename(columns=ends).melt(
        id_vars=["person", "group", "parameter"],
        value_vars=list(ends.values()),
        var_name="Estimate",
        value_name="Probability",
    )
    frame["Overall mean"] = frame.parameter.map(fit.parameters)
    frame["parameter"] = frame.parameter.map(parameter_label)

    x_axis = alt.X("Estimate:N", sort=list(ends.values()), title=None)
    x_axis = x_axis.scale(type="point", padding=0.3).axis(labelAngle=0)
    chart = base(frame).encode(x=x_axis, y="Probability:Q", detail=["person:N", "group:N"])
    overall = alt.Chart().encode(y=alt.Y("mean(Overall mean):Q", title="Probability"))
    layers = [
        chart.mark_line(strokeWidth=1, opacity=0.3),
        chart.mark_circle(size=20, opacity=0.4),
        overall.mark_rule(color=GREY, strokeDash=DASHED, strokeWidth=2),
    ]
    description = f"Each person's own rate, joined to their posterior mean, in {fit.name}."
    return finish(layers, frame, description, "parameter", SHRINKAGE_HEIGHT)
