"""Altair charts in the book's one theme. Each is an ordinary chart that the caller can restyle."""

from boundedmind.charts.basic import curves, histogram, intervals, scatter
from boundedmind.charts.syllogisms import (
    answer_grid,
    decision_diagram,
    observed_against_predicted,
    residual_grid,
)
from boundedmind.charts.theme import Source, setup

__all__ = [
    "Source",
    "answer_grid",
    "curves",
    "decision_diagram",
    "histogram",
    "intervals",
    "observed_against_predicted",
    "residual_grid",
    "scatter",
    "setup",
]
