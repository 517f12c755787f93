"""Four kinds of chart for tidy tables. A column's name is its axis title, so name it in words.

Each takes a `description` as its alt text. `colour` and `panel` name columns to split by.
The columns `low` and `high`, where a table has them, are drawn as uncertainty.

A chart is built as layers that hold no data. `finish` then stacks them and gives them the table.
Altair marks a column's type after its name: `:Q` for a quantity and `:N` for labels.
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
CHART_HEIGHT = 280
PANEL_HEIGHT = 170
HISTOGRAM_HEIGHT = 150
# A row of `intervals` has this much padding, and this much more height for each dot in it.
ROW_PADDING = 12
DOT_HEIGHT = 9
# The room in one line of a legend, and what a symbol takes of it, both in characters.
LEGEND_LINE = 44
LEGEND_SYMBOL = 4
# A chart carries its data into the page, where more decimals would only add bytes.
DECIMALS = 5
# A column that stays below this, such as the effect of one millisecond, would lose its digits.
TOO_SMALL_TO_ROUND = 0.01
DASHED = [4, 3]


def tooltips(frame: pd.DataFrame) -> list[str]:
    """Every column, with its type."""
    fields = []
    for column in frame.columns:
        kind = "Q" if frame[column].dtype == float else "N"
        fields.append(f"{column}:{kind}")
    return fields


def in_order(labels: pd.Series) -> list[Any]:
    """Each label once, in the order of the table. Left to itself, Altair would sort them."""
    return labels.drop_duplicates().tolist()


def base(frame: pd.DataFrame, colour: str | None = None) -> alt.Chart:
    """A layer with no mark yet, in which every column is a tooltip."""
    chart = alt.Chart().encode(tooltip=tooltips(frame))
    if colour is None:
        return chart
    labels = frame[colour]
    legend = alt.Legend(title=None, columns=_legend_columns(labels), symbolOpacity=1)
    return chart.encode(color=alt.Color(f"{colour}:N", scale=colour_scale(labels), legend=legend))


def _legend_columns(labels: pd.Series) -> int:
    """How many of the longest label fit side by side."""
    longest = labels.astype(str).drop_duplicates().str.len().max()
    return int(max(1, LEGEND_LINE // (longest + LEGEND_SYMBOL)))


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
        return _single_chart(layers, frame, description, height or CHART_HEIGHT)
    panels = [
        alt.layer(
            *layers,
            data=_rounded(rows),
            title=str(label),
            width=PANEL_WIDTH,
            height=height or PANEL_HEIGHT,
        )
        for label, rows in frame.groupby(panel, sort=False)
    ]
    x_scale = "independent" if "x" in free else "shared"
    y_scale = "independent" if "y" in free else "shared"
    chart = alt.concat(*panels, columns=2, description=description)
    return chart.resolve_scale(x=x_scale, y=y_scale, yOffset=y_scale)


def _single_chart(layers: list[Any], frame: pd.DataFrame, description: str, height: int) -> Any:
    chart = alt.layer(
        *layers,
        data=_rounded(frame),
        autosize={"type": "fit-x", "contains": "padding"},
        usermeta={"fluid": True},
    )
    return chart.properties(width=NOTEBOOK_WIDTH, height=height, description=description)


def _rounded(frame: pd.DataFrame) -> pd.DataFrame:
    largest = frame.select_dtypes(float).abs().max()
    return frame.round(dict.fromkeys(largest.index[largest >= TOO_SMALL_TO_ROUND], DECIMALS))


def guide(**position: float) -> alt.Chart:
    """A dashed line at a fixed x or y."""
    # A rule is drawn once for each row, so the table is first reduced to one.
    one_row = alt.Chart().transform_aggregate(rows="count()")
    channels = {axis: alt.datum(value) for axis, value in position.items()}
    return one_row.mark_rule(color=GREY, strokeDash=DASHED).encode(**channels)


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
    labels = alt.Y(f"{y}:N", sort=in_order(frame[y]), title=None)
    labels = labels.axis(labelLimit=200, grid=True, gridOpacity=0.25)
    chart = base(frame, colour).encode(y=labels)

    dot_channels = {"x": alt.X(f"{x}:Q", title=x, scale=alt.Scale(zero=False, padding=8))}
    dots_in_a_row = 1
    if colour and _rows_hold_several_dots(frame, y, panel):
        # Dots that share a row are set apart, and differ in shape as well as in colour.
        order = in_order(frame[colour])
        chart = chart.encode(yOffset=alt.YOffset(f"{colour}:N", sort=order))
        dot_channels["shape"] = alt.Shape(f"{colour}:N", scale=alt.Scale(domain=order), title=None)
        dots_in_a_row = frame[colour].nunique()

    layers = [chart.mark_point(filled=True, size=60, opacity=1).encode(**dot_channels)]
    if "low" in frame:
        layers.append(chart.mark_rule(strokeWidth=2).encode(x=alt.X("low:Q", title=x), x2="high:Q"))
    if mark is not None:
        layers.append(guide(x=mark))
    row_height = ROW_PADDING + DOT_HEIGHT * dots_in_a_row
    height = row_height * _most_rows(frame, y, panel)
    return finish(layers, frame, description, panel, height, free)


def _rows_hold_several_dots(frame: pd.DataFrame, y: str, panel: str | None) -> bool:
    place = [y, panel] if panel else [y]
    return bool(frame.duplicated(place).any())


def _most_rows(frame: pd.DataFrame, y: str, panel: str | None) -> int:
    """The number of labels in the fullest panel."""
    if panel:
        return int(frame.groupby(panel)[y].nunique().max())
    return int(frame[y].nunique())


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
    x_scale = _curve_scale(logarithmic="x" in log, nice=False)
    y_scale = _curve_scale(logarithmic="y" in log)
    chart = base(frame, colour).encode(x=alt.X(f"{x}:Q", scale=x_scale))

    lines = chart.mark_line(strokeWidth=2).encode(y=alt.Y(f"{y}:Q", title=y, scale=y_scale))
    if dash:
        legend = alt.Legend(title=None, direction="vertical", symbolStrokeColor=GREY)
        pattern = alt.StrokeDash(f"{dash}:N", sort=in_order(frame[dash]), legend=legend)
        lines = lines.encode(strokeDash=pattern)
    layers = [lines]

    if "low" in frame:
        band = chart.mark_area(opacity=0.2).encode(y=alt.Y("low:Q", title=y), y2="high:Q")
        if dash:
            band = band.encode(detail=f"{dash}:N")
        layers.append(band)
    if mark is not None:
        layers.append(guide(y=mark))
    return finish(layers, frame, description, panel, free=free)


def _curve_scale(logarithmic: bool, **settings: Any) -> alt.Scale:
    if logarithmic:
        return alt.Scale(type="log", **settings)
    return alt.Scale(zero=False, **settings)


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
    x_axis = alt.X(f"{x}:Q", title=x, scale=scale)
    y_axis = alt.Y(f"{y}:Q", title=y, scale=scale)
    chart = base(frame, colour).encode(x=x_axis, y=y_axis)

    layers = [chart.mark_circle(size=32, opacity=0.65)]
    if "low" in frame:
        layers.append(chart.mark_rule(opacity=0.5).encode(y=alt.Y("low:Q", title=y), y2="high:Q"))
    if line == "identity":
        diagonal = alt.Chart().encode(x=x_axis, y=alt.Y(f"{x}:Q", title=y))
        layers.append(diagonal.mark_line(color=GREY, strokeDash=DASHED, strokeWidth=1))
    elif line == "fit":
        groups = [colour] if colour else []
        fitted = chart.transform_regression(x, y, groupby=groups)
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
    # The colour and the panel may be the same column, which must then be named only once.
    split_by = [column for column in dict.fromkeys([colour, panel]) if column]
    binned = _binned_shares(frame, x, bins, split_by)

    bars_overlap = colour and colour != panel
    bars = base(binned, colour).mark_rect(opacity=0.6 if bars_overlap else 0.9)
    x_axis = alt.X(f"{x}:Q", title=x, scale=alt.Scale(zero=False))
    layers = [bars.encode(x=x_axis, x2="up to:Q", y="Share:Q", y2=alt.datum(0))]
    if mark is not None:
        layers.append(guide(x=mark))
    return finish(layers, binned, description, panel, HISTOGRAM_HEIGHT)


def _binned_shares(frame: pd.DataFrame, x: str, bins: int, split_by: list[str]) -> pd.DataFrame:
    """A row for each group and bin. All groups have the same bins, and their shares sum to 1."""
    edges = np.histogram_bin_edges(frame[x], bins)
    groups = frame.groupby(split_by, sort=False) if split_by else [((), frame)]
    parts = []
    for labels, rows in groups:
        counts, _ = np.histogram(rows[x], edges)
        columns = {x: edges[:-1], "up to": edges[1:], "Share": counts / len(rows)}
        parts.append(pd.DataFrame(columns | dict(zip(split_by, labels))))
    return pd.concat(parts)
