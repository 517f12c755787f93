"""Charts of probability judgments. Each names where its trials come from."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from boundedmind.charts.basic import intervals, scatter
from boundedmind.sampling.experiments.analysis import Analysis


def deviations(analysis: Analysis, origin: str) -> Any:
    """The second answer's deviation against the first's, as in Figures 5, 7 and 9."""
    x = f"Q1 deviation ({origin})"
    y = f"Q2 deviation ({origin})"
    frame = analysis.deviations.set_axis([x, y], axis="columns")
    frame = frame.join(analysis.trials[["framing", "q2_relation"]])
    panel = "q2_relation" if frame.q2_relation.nunique() > 1 else None
    frame["q2_relation"] = frame.q2_relation.str.replace("_", " ")
    frame = frame.sort_values(["q2_relation", "framing"])
    description = f"Each trial's two deviations ({origin}), with a line for each framing."
    return scatter(frame, x, y, description, colour="framing", panel=panel, line="fit")


def carry_over(sources: Mapping[str, pd.DataFrame], panel: str | None = None) -> Any:
    """Tables with `framing`, `effect` and `error`, one row of the chart for each source."""
    frame = pd.concat(sources, names=["Source"]).reset_index("Source")
    frame = frame.assign(low=frame.effect - frame.error, high=frame.effect + frame.error)
    shown = ["Source", "framing", "effect", "low", "high"]
    if panel:
        shown.append(panel)
    x = "Q2 minus its packed baseline"
    frame = frame[shown].rename(columns={"effect": x}).sort_values("framing", kind="stable")
    description = "How far the framing of Q1 moves Q2, with one standard error, by source."
    return intervals(frame, x, "Source", description, colour="framing", panel=panel, mark=0)
