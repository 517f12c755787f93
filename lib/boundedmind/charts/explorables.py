"""Charts with controls. All that they can show is computed here, so they need no kernel."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from boundedmind.charts.basic import base, finish, guide
from boundedmind.charts.syllogisms import cells, grid, share_layer
from boundedmind.charts.theme import GREY, RED, VIOLET, colour_scale
from boundedmind.syllogisms import diagram
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import SYLLOGISMS, Syllogism, in_words
from boundedmind.syllogisms.variants import PHM


def slider(name: str, label: str, value: float, low: float, high: float, step: float) -> Any:
    """A number that the reader sets."""
    return alt.param(name, value, alt.binding_range(min=low, max=high, step=step, name=label))


def menu(name: str, label: str, options: list[str], value: str | None = None) -> Any:
    """One of several options that the reader picks."""
    return alt.param(name, value or options[0], alt.binding_select(options=options, name=label))


def phm_sliders(fit: Fit) -> Any:
    """PHM's table and its error, for parameters that start at those of a fit."""
    table = PHM().table(fit.observed.shape[1])
    frame = cells(observed=fit.observed.loc[list(table.syllogisms)])
    frame[["base", *(f"x_{p}" for p in PARAMETERS)]] = np.c_[
        table.offset.ravel(), table.design.reshape(-1, len(PARAMETERS))
    ]
    share = {"share": " + ".join(["datum.base", *(f"datum.x_{p} * {p}" for p in PARAMETERS)])}
    chart = grid(frame, [share_layer(fit.observed.columns).transform_calculate(**share)], "")
    rmse = "'RMSE ' + format(sqrt(datum.mse), '.4f')"
    says = f"datum.least < -1e-9 ? 'Not valid: NVC would be negative' : {rmse}"
    error = (
        alt.Chart(frame.round(6), width=250, height=20)
        .transform_calculate(**share)
        .transform_calculate(square="pow(datum.share - datum.observed, 2)")
        .transform_aggregate(mse="mean(square)", least="min(share)")
        .transform_calculate(says=says)
        .mark_text(color="currentColor", fontSize=15, fontWeight=600)
        .encode(text="says:N")
    )
    highs = dict.fromkeys(PARAMETERS, 1.0) | {"p_ent": 0.5, "p_err": 0.1}
    controls = [
        slider(p, f"{p} ", round(v, 3), 0, highs[p], 0.001) for p, v in fit.parameters.items()
    ]
    description = f"PHM's predicted answers and their RMSE against {fit.name}, with six sliders."
    return alt.vconcat(error, chart, description=description).add_params(*controls)


def heuristics_path(fit: Fit) -> Any:
    """One syllogism's nine answers: the path of each through the heuristics, and its share."""

    def path(syllogism: str, answer: str) -> str:
        if answer == "NVC":
            return "whatever is left"
        nodes = diagram.path(Syllogism(syllogism), answer)
        passed = (diagram.DIAGRAM[node][0] == then for node, then in zip(nodes, nodes[1:]))
        steps = ", ".join(f"{node} {'yes' if ok else 'no'}" for node, ok in zip(nodes, passed))
        halved = " / 2" if syllogism[2] in "34" and nodes[-1] != "p_err" else ""
        return f"{steps}: {nodes[-1]}{halved}"

    names = {s: f"{s}: " + "; ".join(in_words(p) for p in s.premises) for s in SYLLOGISMS}
    frame = cells(PHM=fit.predicted, people=fit.observed)
    frame["path"] = list(map(path, frame.syllogism, frame.answer))
    frame = frame.assign(words=frame.answer.map(in_words), syllogism=frame.syllogism.map(names))
    rows = alt.Y("words:N", scale=alt.Scale(domain=frame.words.unique().tolist()), title=None)
    chart = base(frame).transform_filter("datum.syllogism == picked").encode(y=rows)
    x = alt.X("PHM:Q", title="Share of answers", scale=alt.Scale(domain=[0, 1]))
    colour = alt.Color("answer:N", scale=colour_scale(frame.answer), legend=None)
    text = chart.mark_text(align="left", dx=3, dy=-13, fontSize=11, color="currentColor")
    layers = [
        chart.mark_bar(size=10).encode(x=x, color=colour),
        chart.mark_point(color="currentColor", shape="diamond").encode(x="people:Q"),
        text.encode(x=alt.datum(0), text="path:N"),
    ]
    description = (
        "The path of each answer through PHM's heuristics, for a syllogism of your choice."
    )
    picked = menu("picked", "Syllogism ", list(names.values()), names[Syllogism("AI1")])
    return finish(layers, frame, description, height=360).add_params(picked)


def person_posterior(draws: np.ndarray, bins: int = 40) -> Any:
    """One person's posterior beside the mean of all, from draws × people × parameters."""
    rows = []
    for j, name in enumerate(PARAMETERS):
        reach = 0.4 if name == "p_err" else 1.0
        each = np.array(
            [np.histogram(d, bins, (0, reach), density=True)[0] for d in draws[..., j].T]
        )
        for person, density in enumerate([each.mean(axis=0), *each]):
            rows.append((name, person, reach / bins, density.round(2).tolist()))
    frame = pd.DataFrame(rows, columns=["parameter", "number", "width", "Density"])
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
            x="Value:Q",
            y="Density:Q",
            color=alt.Color("who:N", scale=alt.Scale(range=[GREY, VIOLET]), title=None),
            tooltip=["who:N", "Value:Q", "Density:Q"],
        )
    )
    description = "The posterior of each parameter for a person of your choice, and for everyone."
    person = slider("person", "Person ", 1, 1, draws.shape[1], 1)
    return finish([curves], frame, description, "parameter", 100, "xy").add_params(person)


def reuse_sliders(carried: pd.DataFrame) -> Any:
    """The effect on Q2 of Q1's framing, for any N₁ of an even grid and any N₂.

    `carried` has `n_1`, `scheme`, `framing`, and the `effect` and `error` in what Q1 leaves
    behind. New samples dilute old ones, and leave a summary as it is.
    """
    sizes, x = np.unique(carried.n_1).tolist(), "Simulated effect on Q2, in points"
    kept = "(datum.scheme == 'samples' ? n_1 / (n_1 + n_2) : 1)"
    sides = alt.Scale(domain=carried.framing.unique().tolist())
    reach = alt.Scale(domain=[carried.effect.min() - 2, carried.effect.max() + 2])
    chart = (
        alt.Chart()
        .transform_filter("datum.n_1 == n_1")
        .transform_calculate(mean=f"datum.effect * {kept}", half=f"2 * datum.error * {kept}")
        .transform_calculate(low="datum.mean - datum.half", high="datum.mean + datum.half")
        .encode(
            y=alt.Y("scheme:N", title="What is reused"),
            yOffset=alt.YOffset("framing:N", scale=sides),
        )
    )
    colour = alt.Color("framing:N", scale=colour_scale(carried.framing), title=None)
    tips = ["scheme:N", "framing:N", alt.Tooltip("mean:Q", format=".1f")]
    layers = [
        chart.mark_bar().encode(
            x=alt.X("mean:Q", title=x, scale=reach), color=colour, tooltip=tips
        ),
        chart.mark_rule(color="currentColor").encode(x=alt.X("low:Q", title=x), x2="high:Q"),
    ]
    span = sizes[len(sizes) // 2], sizes[0], sizes[-1], sizes[1] - sizes[0]
    controls = slider("n_1", "N₁ ", *span), slider("n_2", "N₂ ", *span)
    description = (
        "How far Q1's framing moves Q2 under two kinds of reuse, with sliders for N₁ and N₂."
    )
    return finish(layers, carried, description, height=150).add_params(*controls)


def chain_stepper(chains: dict[str, pd.DataFrame], letter: str, truth: float) -> Any:
    """Chains one step at a time. Each table has one row a sample and one column an object."""
    parts = {}
    for label, names in chains.items():
        hit = names.map(lambda name: name.startswith(letter)).any(axis=1)
        columns = {"Judgment so far": hit.expanding().mean(), "objects": names.to_numpy().tolist()}
        parts[label] = pd.DataFrame(columns).assign(Sample=np.arange(1, len(names) + 1))
    frame = pd.concat(parts, names=["start"]).reset_index("start")
    steps = int(frame.Sample.max())
    chart = alt.Chart().transform_filter("datum.start == begin && datum.Sample <= step")
    now = chart.transform_filter("datum.Sample == step")
    place = {
        "x": alt.X("Sample:Q", scale=alt.Scale(domain=[0, steps], nice=False)),
        "y": alt.Y("Judgment so far:Q", scale=alt.Scale(domain=[0, 1], range=[300, 120])),
        "tooltip": ["Sample:Q", "Judgment so far:Q"],
    }
    scene = (
        now.transform_flatten(["objects"])
        .transform_window(line="row_number()")
        .mark_text(align="left", fontSize=14, y=alt.expr("17 * datum.line - 8"), x=0)
        .encode(
            text="objects:N",
            color=alt.condition(
                f"slice(datum.objects, 0, 1) == '{letter}'",
                alt.value(RED),
                alt.value("currentColor"),
            ),
        )
    )
    layers = [chart.mark_line().encode(**place), now.mark_circle(size=70).encode(**place), scene]
    controls = menu("begin", "Start ", list(chains)), slider("step", "Sample ", 40, 1, steps, 1)
    description = "The objects of a chain's current sample, and its judgment so far."
    return finish([*layers, guide(y=truth)], frame, description, height=300).add_params(*controls)


def among_people(people: pd.DataFrame) -> Any:
    """Everyone's posterior means, with a layer for the dataset "you", which a page fills in."""
    x = alt.X("mean:Q", title="Probability", scale=alt.Scale(domain=[0, 1]))
    y = alt.Y("parameter:N", scale=alt.Scale(domain=list(PARAMETERS)), title=None)
    you = alt.Chart(alt.NamedData("you")).encode(y=y, tooltip=["mean:Q", "low:Q", "high:Q"])
    layers = [
        alt.Chart().mark_tick(color=GREY, opacity=0.4).encode(x=x, y=y, tooltip=["mean:Q"]),
        you.mark_rule(color=RED, strokeWidth=3).encode(
            x=alt.X("low:Q", title="Probability"), x2="high:Q"
        ),
        you.mark_circle(color=RED, size=130, opacity=1).encode(x=x),
    ]
    description = "Your posterior for each parameter, among the posterior means of other people."
    return finish(layers, people[["parameter", "mean"]], description, height=240)
