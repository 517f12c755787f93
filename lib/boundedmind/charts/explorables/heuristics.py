"""Explorable charts of PHM: what its parameters do, and how its heuristics treat an answer."""

from typing import Any

import altair as alt
import pandas as pd

from boundedmind.charts.basic import PANEL_WIDTH, base, finish
from boundedmind.charts.explorables.controls import menu, slider
from boundedmind.charts.syllogisms import cells, grid, share_layer
from boundedmind.charts.theme import colour_scale
from boundedmind.syllogisms import diagram
from boundedmind.syllogisms.fitting.result import PARAMETER_WORDS, Fit
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import NVC, SYLLOGISMS, Syllogism, in_words
from boundedmind.syllogisms.variants import PHM

# The sliders of the two small parameters end early, so that they can be set finely.
SLIDER_ENDS = dict.fromkeys(PARAMETERS, 1.0) | {"p_ent": 0.5, "p_err": 0.1}
# `Table.probabilities` as an expression, over the columns that `_cells_with_design` gives.
PREDICTED_SHARE = " + ".join(["datum.base", *(f"datum.x_{name} * {name}" for name in PARAMETERS)])
# In these figures attachment allows both directions, which then share a probability.
FIGURES_WITH_BOTH_DIRECTIONS = (3, 4)
# The last question of the decision diagram and the leaf that it leads to tell the whole path.
PATHS = {
    ("G3", "p_err"): "wrong order: error",
    ("G1", "p_max"): "right order, min-quantifier",
    ("G2", "p_ent"): "right order, entailed",
    ("G2", "p_err"): "wrong quantifier: error",
}


def phm_sliders(fit: Fit) -> Any:
    """PHM's table and its error, for parameters that start at those of a fit."""
    frame = _cells_with_design(fit)
    shares = share_layer(fit.observed.columns).transform_calculate(share=PREDICTED_SHARE)
    table = grid(frame, [shares], description="")
    controls = [
        slider(name, f"{PARAMETER_WORDS[name]} ", round(value, 3), 0, SLIDER_ENDS[name], 0.001)
        for name, value in fit.parameters.items()
    ]
    description = f"PHM's predicted answers and their RMSE against {fit.name}, with six sliders."
    chart = alt.vconcat(_rmse_readout(frame), table, description=description)
    return chart.add_params(*controls)


def _cells_with_design(fit: Fit) -> pd.DataFrame:
    """Each cell's `observed` share, its offset `base`, and its weight `x_…` on each parameter."""
    table = PHM().table(len(fit.observed.columns))
    frame = cells(observed=fit.observed.loc[list(table.syllogisms)])
    frame["base"] = table.offset.ravel().astype(float)
    for position, name in enumerate(PARAMETERS):
        frame[f"x_{name}"] = table.design[..., position].ravel().astype(float)
    return frame


def _rmse_readout(frame: pd.DataFrame) -> alt.Chart:
    """One line of text: the RMSE at the sliders' values, or a warning that they are not valid."""
    rmse = "'Error (RMSE): ' + format(sqrt(datum.mse), '.4f')"
    says = f"datum.least < -1e-9 ? 'Not valid: shares exceed 1' : {rmse}"
    return (
        alt.Chart(frame.round(6), width=PANEL_WIDTH, height=20)
        .transform_calculate(share=PREDICTED_SHARE)
        .transform_calculate(square="pow(datum.share - datum.observed, 2)")
        .transform_aggregate(mse="mean(square)", least="min(share)")
        .transform_calculate(says=says)
        .mark_text(color="currentColor", fontSize=15, fontWeight=600)
        .encode(text="says:N")
    )


def heuristics_path(fit: Fit) -> Any:
    """One syllogism's nine answers: the path of each through the heuristics, and its share."""
    titles = {syllogism: _title(syllogism) for syllogism in SYLLOGISMS}
    frame = cells(PHM=fit.predicted, people=fit.observed)
    frame["path"] = [
        _path_in_words(Syllogism(syllogism), answer)
        for syllogism, answer in zip(frame.syllogism, frame.answer)
    ]
    frame["words"] = frame.answer.map(in_words)
    frame["syllogism"] = frame.syllogism.map(titles)

    rows = alt.Y("words:N", scale=alt.Scale(domain=frame.words.unique().tolist()), title=None)
    chart = base(frame).transform_filter("datum.syllogism == picked").encode(y=rows)
    predicted = chart.mark_bar(size=10).encode(
        x=alt.X("PHM:Q", title="Share of answers", scale=alt.Scale(domain=[0, 1])),
        color=alt.Color("answer:N", scale=colour_scale(frame.answer), legend=None),
    )
    observed = chart.mark_point(color="currentColor", shape="diamond").encode(x="people:Q")
    above_the_bar = chart.mark_text(align="left", dx=3, dy=-13, fontSize=11, color="currentColor")
    paths = above_the_bar.encode(x=alt.datum(0), text="path:N")

    description = (
        "The path of each answer through PHM's heuristics, for a syllogism of your choice."
    )
    picked = menu("picked", "Syllogism ", list(titles.values()), titles[Syllogism("AI1")])
    return finish([predicted, observed, paths], frame, description, height=360).add_params(picked)


def _title(syllogism: Syllogism) -> str:
    premises = "; ".join(in_words(premise) for premise in syllogism.premises)
    return f"{syllogism}: {premises}"


def _path_in_words(syllogism: Syllogism, answer: str) -> str:
    """An answer's way through the decision diagram, such as "right order, entailed"."""
    if answer == NVC:
        return "whatever is left"
    *_, last_question, leaf = diagram.path(syllogism, answer)
    words = PATHS[last_question, leaf]
    is_shared = syllogism.figure in FIGURES_WITH_BOTH_DIRECTIONS and leaf != "p_err"
    return words.replace("right order", "either order") if is_shared else words
