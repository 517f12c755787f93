"""Altair charts in the book's one theme. Each is an ordinary chart that the caller can restyle."""

from boundedmind.charts import explorables
from boundedmind.charts.basic import curves, histogram, intervals, scatter
from boundedmind.charts.contests import calibration, gains
from boundedmind.charts.designs import effects
from boundedmind.charts.diagram import decision_diagram
from boundedmind.charts.judgments import carry_over, deviations
from boundedmind.charts.posteriors import (
    densities,
    parameter_intervals,
    predictive_check,
    shrinkage,
)
from boundedmind.charts.syllogisms import (
    answer_grid,
    observed_against_predicted,
    residual_grid,
)
from boundedmind.charts.theme import Source, setup

__all__ = [
    "Source",
    "answer_grid",
    "calibration",
    "carry_over",
    "curves",
    "decision_diagram",
    "densities",
    "deviations",
    "effects",
    "explorables",
    "gains",
    "histogram",
    "intervals",
    "observed_against_predicted",
    "parameter_intervals",
    "predictive_check",
    "residual_grid",
    "scatter",
    "setup",
    "shrinkage",
]
