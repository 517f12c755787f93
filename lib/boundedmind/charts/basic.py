"""Four kinds of chart for tidy tables. A column's name is its axis title, so name it in words.

Each takes a `description` as its alt text. `colour` and `panel` name columns to split by.
The columns `low` and `high`, where a table has them, are drawn as uncertainty.
"""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from boundedmind.charts.theme import GREY, colour_scale

# A width of "container" freezes JupyterLab's tab. So a chart has a fixed width, and its
# `usermeta` says "fluid" where a page may fit it to the room that it has.
NOTEBOOK_WIDTH = 600
PANEL_WIDTH = 250


def tooltips(frame: pd.DataFrame) -> list[str]:
    """Every column, with its type."""
    return [f"{c}:{'Q' if frame[c].dtype == float else 'N'}" for c in frame.columns]


def base(frame: pd.DataFrame, colour: str | None = None) -> alt.Chart:
    """A layer with no mark yet, in which every column is a tooltip."""
    chart = alt.Chart().encode(tooltip=tooltips(frame))
    if colour is None:
        return chart
    long = frame[colour].astype(str).drop_duplicates().str.len()
    columns = max(1, 44 // (long.max() + 4))
    legend = alt.Legend(title=None, columns=int(columns), symbolOpacity=1)
    return chart.encode(
        color=alt.Color(f"{colour}:N", scale=colour_scale(frame[colour]), legend=legend)
    )


def finish(
    layers: list[Any],
    frame: pd.DataFrame,
    description: str,
    panel: str | None = None,
    height: int | None = None,
    free: str = "",
) -> Any:
    """Stack layers and size them to the page. `free` names the axes that panels do not share."""
    if panel is None:
        fit = {"type": "fit-x", "contains": "padding"}
        chart = alt.layer(*layers, data=frame.round(5), autosize=fit, usermeta={"fluid": True})
        return chart.properties(width=NOTEBOOK_WIDTH, height=height or 280, description=description)
    small = height or 170
    panels = [
        alt.layer(*layers, data=rows.round(5), title=str(label), width=PANEL_WIDTH, height=small)
        for label, rows in frame.groupby(panel, sort=False)
    ]
    scales = {axis: "independent" if axis in free else "shared" for axis in "xy"}
    scales["yOffset"] = scales["y"]
    return alt.concat(*panels, columns=2, description=description).resolve_scale(**scales)


def guide(**position: float) -> alt.Chart:
    """A dashed line at a fixed x or y."""
    data = alt.Chart().transform_aggregate(rows="count()")
    channels = {axis: alt.datum(value) for axis, value in position.items()}
    return data.mark_rule(color=GREY, strokeDash=[4, 3]).encode(**channels)


def intervals(
    frame: pd.DataFrame,
    x: str,
    y: str,
    description: str,
    colour: str | None = None,
    panel: str | None = None,
    mark: float | None = None,
    free: str = "",
) -> Any:
    """A dot for each label in `y`, with its interval. `mark` draws a line of reference."""
    labels = alt.Y(f"{y}:N", sort=frame[y].drop_duplicates().tolist(), title=None)
    chart = base(frame, colour).encode(y=labels.axis(labelLimit=200, grid=True, gridOpacity=0.25))
    shape = {}
    if colour and frame.duplicated([y, panel] if panel else [y]).any():
        order = frame[colour].drop_duplicates().tolist()
        chart = chart.encode(yOffset=alt.YOffset(f"{colour}:N", sort=order))
        shape = {"shape": alt.Shape(f"{colour}:N", scale=alt.Scale(domain=order), title=None)}
    value = alt.X(f"{x}:Q", title=x, scale=alt.Scale(zero=False, padding=8))
    layers = [chart.mark_point(filled=True, size=60, opacity=1).encode(x=value, **shape)]
    if "low" in frame:
        layers.append(chart.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", title=x), x2="high:Q"))
    layers += [] if mark is None else [guide(x=mark)]
    rows = int(frame.groupby(panel)[y].nunique().max() if panel else frame[y].nunique())
    step = 12 + 9 * (frame[colour].nunique() if shape else 1)
    return finish(layers, frame, description, panel, step * rows, free)


def curves(
    frame: pd.DataFrame,
    x: str,
    y: str,
    description: str,
    colour: str | None = None,
    panel: str | None = None,
    dash: str | None = None,
    mark: float | None = None,
    log: str = "",
    free: str = "",
) -> Any:
    """Lines, with bands. `log` names the axes that are logarithmic."""
    scales = {a: alt.Scale(type="log") if a in log else alt.Scale(zero=False) for a in "xy"}
    chart = base(frame, colour).encode(
        x=alt.X(f"{x}:Q", scale=scales["x"].to_dict() | {"nice": False})
    )
    lines = chart.mark_line(strokeWidth=2).encode(y=alt.Y(f"{y}:Q", title=y, scale=scales["y"]))
    if dash:
        order = frame[dash].drop_duplicates().tolist()
        legend = alt.Legend(title=None, direction="vertical", symbolStrokeColor=GREY)
        lines = lines.encode(strokeDash=alt.StrokeDash(f"{dash}:N", sort=order, legend=legend))
    layers = [lines]
    if "low" in frame:
        band = chart.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title=y), y2="high:Q")
        layers.append(band.encode(detail=f"{dash}:N") if dash else band)
    layers += [] if mark is None else [guide(y=mark)]
    return finish(layers, frame, description, panel, free=free)


def scatter(
    frame: pd.DataFrame,
    x: str,
    y: str,
    description: str,
    colour: str | None = None,
    panel: str | None = None,
    line: str | None = "identity",
    free: str = "",
) -> Any:
    """Points, with the line y = x ("identity"), a least-squares line ("fit"), or none."""
    scale = alt.Scale(zero=False, nice=False, padding=10)
    axes = {"x": alt.X(f"{x}:Q", title=x, scale=scale), "y": alt.Y(f"{y}:Q", title=y, scale=scale)}
    chart = base(frame, colour).encode(**axes)
    layers = [chart.mark_circle(size=32, opacity=0.65)]
    if "low" in frame:
        layers.append(chart.mark_rule(opacity=0.5).encode(y=alt.Y("low:Q", title=y), y2="high:Q"))
    if line == "identity":
        diagonal = alt.Chart().encode(x=axes["x"], y=alt.Y(f"{x}:Q", title=y))
        layers.append(diagonal.mark_line(color=GREY, strokeDash=[4, 3], strokeWidth=1))
    elif line == "fit":
        fitted = chart.transform_regression(x, y, groupby=[colour] if colour else [])
        layers.append(fitted.mark_line(strokeWidth=2.5).encode(tooltip=alt.value(None)))
    return finish(layers, frame, description, panel, free=free)


def histogram(
    frame: pd.DataFrame,
    x: str,
    description: str,
    colour: str | None = None,
    panel: str | None = None,
    mark: float | None = None,
    bins: int = 30,
) -> Any:
    """The share of rows in each bin of `x`. `mark` draws a line of reference."""
    edges = np.histogram_bin_edges(frame[x], bins)
    keys = [key for key in dict.fromkeys([colour, panel]) if key]
    parts = []
    for labels, rows in frame.groupby(keys, sort=False) if keys else [((), frame)]:
        share = np.histogram(rows[x], edges)[0] / len(rows)
        columns = {x: edges[:-1], "up to": edges[1:], "Share": share}
        parts.append(pd.DataFrame(columns | dict(zip(keys, labels))))
    binned = pd.concat(parts)
    bars = base(binned, colour).mark_rect(opacity=0.6 if colour and colour != panel else 0.9)
    scale = alt.Scale(zero=False)
    layers = [
        bars.encode(
            x=alt.X(f"{x}:Q", title=x, scale=scale), x2="up to:Q", y="Share:Q", y2=alt.datum(0)
        )
    ]
    layers += [] if mark is None else [guide(x=mark)]
    return finish(layers, binned, description, panel, 150)
