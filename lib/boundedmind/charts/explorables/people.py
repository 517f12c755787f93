"""Explorable charts of one person's parameters among those of everyone."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from boundedmind.charts.basic import finish
from boundedmind.charts.explorables.controls import slider
from boundedmind.charts.theme import GREY, RED, VIOLET
from boundedmind.syllogisms.fitting.result import PARAMETER_WORDS
from boundedmind.syllogisms.phm import PARAMETERS

# Errors are rare, so their axis ends early.
AXIS_ENDS = dict.fromkeys(PARAMETERS, 1.0) | {"p_err": 0.4}


def person_posterior(draws: np.ndarray, bins: int = 40) -> Any:
    """One person's posterior beside the mean of all, from draws × people × parameters."""
    curves = (
        alt.Chart()
        .transform_filter("datum.number == 0 || datum.number == person")
        .transform_flatten(["Density"])
        .transform_window(bin="row_number()", groupby=["number"])
        .transform_calculate(
            Value="(datum.bin - 0.5) * datum.width", who="datum.number ? 'this person' : 'everyone'"
        )
        .mark_line(interpolate="basis")
        .encode(
            x=alt.X("Value:Q", title="Probability"),
            y="Density:Q",
            color=alt.Color("who:N", scale=alt.Scale(range=[GREY, VIOLET]), title=None),
            tooltip=["who:N", "Value:Q", "Density:Q"],
        )
    )
    _, people, _ = draws.shape
    person = slider("person", "Person ", value=1, low=1, high=people, step=1)
    description = "The posterior of each parameter for a person of your choice, and for everyone."
    frame = _histograms(draws, bins)
    chart = finish([curves], frame, description, panel="parameter", height=100, free="xy")
    return chart.add_params(person)


def _histograms(draws: np.ndarray, bins: int) -> pd.DataFrame:
    """A row for each parameter and person, where the `number` 0 stands for the mean of all.

    A row holds a whole histogram as a list, which keeps the table within Altair's limit on rows.
    """
    rows = []
    for position, name in enumerate(PARAMETERS):
        end = AXIS_ENDS[name]
        label = PARAMETER_WORDS[name]
        of_each_person = []
        for own_draws in draws[..., position].T:
            density, _ = np.histogram(own_draws, bins, range=(0, end), density=True)
            of_each_person.append(density)
        of_everyone = np.mean(of_each_person, axis=0)
        for number, density in enumerate([of_everyone, *of_each_person]):
            heights = density.round(2).tolist()
            rows.append(
                {"parameter": label, "number": number, "width": end / bins, "Density": heights}
            )
    return pd.DataFrame(rows)


def among_people(people: pd.DataFrame) -> Any:
    """Everyone's posterior means, with a layer for the dataset "you", which a page fills in."""
    x = alt.X("mean:Q", title="Probability", scale=alt.Scale(domain=[0, 1]))
    y = alt.Y("parameter:N", scale=alt.Scale(domain=list(PARAMETERS)), title=None)
    y = y.axis(labelExpr=f"{PARAMETER_WORDS}[datum.value]")
    others = alt.Chart().mark_tick(color=GREY, opacity=0.4).encode(x=x, y=y, tooltip=["mean:Q"])

    you = alt.Chart(alt.NamedData("you")).encode(y=y, tooltip=["mean:Q", "low:Q", "high:Q"])
    your_interval = you.mark_rule(color=RED, strokeWidth=3).encode(
        x=alt.X("low:Q", title="Probability"), x2="high:Q"
    )
    your_mean = you.mark_circle(color=RED, size=130, opacity=1).encode(x=x)

    description = "Your posterior for each parameter, among the posterior means of other people."
    layers = [others, your_interval, your_mean]
    return finish(layers, people[["parameter", "mean"]], description, height=240)
