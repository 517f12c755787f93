"""What a report on pairs of probability judgments computes."""

from typing import Any

import pandas as pd

from boundedmind import charts
from boundedmind.charts.judgments import residuals
from boundedmind.sampling.experiments.analysis import QUESTIONS, Analysis
from boundedmind.sampling.experiments.pairs import Pairs
from boundedmind.sampling.experiments.uncertainty import over_people
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Report, render

# Carry-over is measured apart for each combination of these columns that the data have.
CONDITIONS = ("q2_relation", "load")


def report(study: Pairs) -> Report:
    """Each experiment is analysed by itself."""
    trials = study.for_analysis()
    parts = {"Results": trials}
    if "experiment" in trials and trials["experiment"].notna().any():
        by_experiment = trials.groupby("experiment", sort=False)
        parts = {f"Experiment {label}": part for label, part in by_experiment}
    experiments = {title: _results(Analysis(part)) for title, part in parts.items()}
    return render("pairs.html", study, study.notices, experiments=experiments, with_ends=_with_ends)


def _results(analysis: Analysis) -> dict[str, Any]:
    conditions = [column for column in CONDITIONS if column in analysis.trials]
    carry_over = {
        condition: over_people(Analysis(trials), Analysis.carry_over, "effect")
        for condition, trials in analysis.trials.groupby(conditions, sort=False)
    }
    labelled = {
        _in_words(condition): table.reset_index() for condition, table in carry_over.items()
    }
    mixed_models = {question: analysis.mixed_model(question) for question in QUESTIONS}
    within = over_people(analysis, Analysis.slopes_within_people, "slope")
    return {
        "analysis": analysis,
        "within_people": within,
        "within_chart": None if within.empty else residuals(analysis, "your data"),
        "carry_over": pd.concat(carry_over, names=conditions),
        "carry_over_chart": charts.carry_over(labelled),
        "mixed_models": pd.concat(mixed_models, names=["question"]),
        "correlations": over_people(analysis, Analysis.correlations, "r").rename_axis("over"),
        "across_people": over_people(analysis, Analysis.slopes, "slope"),
    }


def _with_ends(table: pd.DataFrame) -> pd.DataFrame:
    """A table from `over_people` in words, with its interval beside its estimate."""
    estimate = table.columns[0]
    ends = {"low": f"{estimate}_low", "high": f"{estimate}_high"}
    return wording.in_words(
        table.drop(columns=["error", "t"], errors="ignore").rename(columns=ends)
    )


def _in_words(condition: tuple[str, ...]) -> str:
    return ", ".join(condition).replace("_", " ")
