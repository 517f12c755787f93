"""Charts of probability judgments. Each names where its trials come from."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from boundedmind.charts.basic import intervals, scatter
from boundedmind.sampling.experiments.analysis import Analysis

# How a second question can relate to the first, as a reader would say it.
_RELATIONS = {
    "partial_overlap": "Overlap",
    "no_overlap": "No overlap",
    "similar_cue": "Similar cue",
    "dissimilar_cue": "Dissimilar cue",
}


def deviations(analysis: Analysis, origin: str) -> Any:
    """How far the second answer is off against how far the first is, as in Figures 5, 7 and 9."""
    trials = analysis.trials
    x = f"First answer minus {_reference(trials, 'q1')}"
    y = f"Second answer minus {_reference(trials, 'q2')}"
    return _second_against_first(analysis.deviations.set_axis([x, y], axis=1), trials, origin)


def residuals(analysis: Analysis, origin: str) -> Any:
    """The same within people, with the level of each person and each question taken out."""
    labels = ["First answer, above expected", "Second answer, above expected"]
    frame = analysis.residuals.set_axis(labels, axis=1)
    return _second_against_first(frame, analysis.trials, origin)


def _second_against_first(answers: pd.DataFrame, trials: pd.DataFrame, origin: str) -> Any:
    x, y = answers.columns
    frame = answers.copy()
    frame["Framing"] = trials["framing"]
    frame["Second question"] = trials["q2_relation"].replace(_RELATIONS).str.replace("_", " ")
    frame = frame.sort_values(["Second question", "Framing"], ascending=[False, True])

    panel = "Second question" if frame["Second question"].nunique() > 1 else None
    description = f"Each trial's two answers ({origin}), with a line for each framing."
    chart = scatter(frame, x, y, description, colour="Framing", panel=panel, line="fit")
    return chart.properties(title=f"One dot for each trial ({origin})")


def _reference(trials: pd.DataFrame, question: str) -> str:
    """What `Analysis.deviations` measures the answers to a question from."""
    return "truth" if f"{question}_deviation" in trials else "mean"


def carry_over(sources: Mapping[str, pd.DataFrame], panel: str | None = None) -> Any:
    """Tables with `framing`, `effect` and `error`, one row of the chart for each source.

    Lines are the 95% intervals if the tables have `low` and `high`, and otherwise one standard
    error, as in the paper's figures.
    """
    frame = pd.concat(sources, names=["Source"]).reset_index("Source")
    lines = "95% intervals"
    if "low" not in frame:
        lines = "one standard error"
        frame = frame.assign(low=frame.effect - frame.error, high=frame.effect + frame.error)
    shown = ["Source", "framing", "effect", "low", "high"]
    if panel:
        shown.append(panel)
    x = "Carry-over, in points"
    frame = frame[shown].sort_values("framing", kind="stable")
    frame = frame.rename(columns={"effect": x, "framing": "Framing"})
    description = (
        "How far the wording of the first question moves the second answer, "
        f"with {lines}, by source."
    )
    return intervals(frame, x, "Source", description, colour="Framing", panel=panel, mark=0)
