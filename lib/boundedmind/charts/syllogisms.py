"""Charts of answers to syllogisms, and of PHM's fit to them."""

from typing import Any

import altair as alt
import pandas as pd

from boundedmind.charts.basic import finish, scatter, tooltips
from boundedmind.charts.theme import BLUE, GREY, RED, VIOLET, colour_scale
from boundedmind.syllogisms.diagram import DIAGRAM
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import SENTENCES, undirected


def cells(**tables: pd.DataFrame) -> pd.DataFrame:
    """Tables of syllogisms × answers as one tidy table, with a column for each."""
    stacked = {name: table.stack() for name, table in tables.items()}
    return pd.DataFrame(stacked).rename_axis(["syllogism", "answer"]).reset_index()


def grid(frame: pd.DataFrame, layers: list[Any], description: str) -> Any:
    """Lay cells out as syllogisms × answers, in one panel for each first quantifier."""
    answers = frame.answer.drop_duplicates().tolist()
    order = frame.syllogism.drop_duplicates().tolist()
    names = {q: "First premise: " + words.format("…", "…") for q, words in SENTENCES.items()}
    frame = frame.round(4).assign(first=frame.syllogism.str[0].map(names))
    axis = alt.Axis(orient="top", labelAngle=0, labelFontSize=10, ticks=False, domain=False)
    position = {
        "x": alt.X("answer:N", sort=answers, title="Answer", axis=axis),
        "y": alt.Y("syllogism:N", sort=order, title=None, axis=alt.Axis(ticks=False, domain=False)),
    }
    placed = [layer.encode(**position) for layer in layers]
    return finish(placed, frame, description, "first", 250, free="xy")


def share_layer(answers: pd.Index) -> alt.Chart:
    """Cells in their answer's colour, as strong as the column `share`."""
    strength = alt.Scale(domain=[0, 1], range=[0.03, 1])
    legend = alt.Legend(title="Share", values=[0.1, 0.4, 0.7, 1], symbolFillColor=GREY)
    return (
        alt.Chart()
        .mark_rect()
        .encode(
            color=alt.Color("answer:N", scale=colour_scale(answers), legend=None),
            opacity=alt.Opacity("share:Q", scale=strength, legend=legend),
            tooltip=["syllogism:N", "answer:N", alt.Tooltip("share:Q", format=".3f")],
        )
    )


def answer_grid(table: pd.DataFrame, description: str, mark_valid: bool = False) -> Any:
    """Every answer to every syllogism at a glance; `mark_valid` outlines the valid ones of nine."""
    frame, layers = cells(share=table), [share_layer(table.columns)]
    if mark_valid:
        frame["valid"] = [a in valid_answers(s) for s, a in zip(frame.syllogism, frame.answer)]
        outline = alt.Chart().mark_rect(filled=False, stroke="currentColor", strokeWidth=1.2)
        layers.append(outline.transform_filter("datum.valid"))
    return grid(frame, layers, description)


def residual_grid(fit: Fit) -> Any:
    """Observed minus predicted share, for every cell."""
    frame = cells(observed=fit.observed, predicted=fit.predicted, gap=fit.observed - fit.predicted)
    reach = float(frame.gap.abs().max())
    scale = alt.Scale(domain=[-reach, 0, reach], range=[BLUE, "#85858510", RED], interpolate="rgb")
    colour = alt.Color("gap:Q", scale=scale, title="Observed − predicted")
    layer = alt.Chart().mark_rect().encode(color=colour, tooltip=tooltips(frame))
    return grid(frame, [layer], f"Observed minus predicted share of each answer in {fit.name}.")


def observed_against_predicted(fit: Fit) -> Any:
    """One point for each answer to each syllogism."""
    frame = cells(**{"Predicted share": fit.predicted, "Observed share": fit.observed})
    frame["quantifier"] = frame.answer.map(undirected)
    description = f"Observed against predicted share of each answer in {fit.name}."
    return scatter(frame, "Predicted share", "Observed share", description, "quantifier")


def decision_diagram() -> Any:
    """The paper's Figure 1, drawn from the same `DIAGRAM` that `diagram.walk` follows."""
    questions = {"G3": "G3: attached?", "G1": "G1: min-quantifier?", "G2": "G2: entailed?"}
    # The spine runs down the left. Whichever branch ends in a leaf goes to the right.
    edges: list[tuple[Any, ...]] = []
    nodes, node, level = [], "G3", 0
    while node in DIAGRAM:
        yes, no = DIAGRAM[node]
        aside, onward = (no, yes) if yes in DIAGRAM else (yes, no)
        nodes += [(0, level, questions[node]), (1, level, aside)]
        edges.append((0.52, level, 0.8, level, 0.66, level - 0.17, "yes" if aside == yes else "no"))
        edges.append(
            (0, level + 0.2, 0, level + 0.8, 0.12, level + 0.5, "yes" if onward == yes else "no")
        )
        node, level = onward, level + 1
    nodes.append((0, level, node))
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-0.5, 1.25], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[3.3, -0.4], nice=False))
    named = alt.Chart(pd.DataFrame(nodes, columns=["x", "y", "name"])).encode(x, y, text="name:N")
    columns = ["x", "y", "x2", "y2", "tx", "ty", "name"]
    lines = alt.Chart(pd.DataFrame(edges, columns=columns))
    return alt.layer(
        lines.mark_rule(color=VIOLET, strokeWidth=2).encode(x, y, x2="x2", y2="y2"),
        lines.mark_text(color="currentColor", fontSize=13).encode(
            alt.X("tx:Q", axis=None), alt.Y("ty:Q", axis=None), text="name:N"
        ),
        named.mark_text(color="currentColor", fontSize=14, fontWeight=600),
    ).properties(
        width=300,
        height=260,
        description="A conclusion that fails attachment gets p_err. Otherwise it gets p_max if it "
        "has the min-quantifier, p_ent if it has the entailed one, and p_err if it has neither.",
    )
