"""The sections of a report on probability judgments: the sampling paper's analyses."""

import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.sampling.experiments.analysis import QUESTIONS, Analysis
from boundedmind.tools.html.page import Report, Section
from boundedmind.tools.references import references

METHODS = (
    "We analysed the judgments as Dasgupta et al. (2018) did. Effects of unpacking the first "
    "question were tested against the packed framing with two-sided paired t-tests over "
    "participants, and with linear mixed models that had crossed random intercepts for "
    "participants and items. Carry-over was measured as the second answer minus the mean answer "
    "to the same question after a packed first question, and by the correlation and slope between "
    "both answers. No correction was made for multiple tests. All analyses used boundedmind {}."
)


def describe(trials: pd.DataFrame) -> Report:
    """Analyse trials from `read_judgments`, each experiment by itself."""
    notices = tuple(trials.attrs["notices"])
    parts = dict(list(trials.groupby("experiment", sort=False))) if "experiment" in trials else {}
    sections = [Section("Data checks").say(*notices or ["Nothing was skipped or assumed."])]
    for number, (label, part) in enumerate((parts or {"": trials}).items(), 1):
        title = f"Experiment {label}" if parts else "Results"
        sections.append(_results(title, Analysis(part), f"_{number}" if len(parts) > 1 else ""))
    methods = METHODS.format(boundedmind.__version__), *references(["dasgupta2018"])
    sections.append(Section("Methods and references").say(*methods))
    return Report(trials.attrs["name"], sections, notices)


def _results(title: str, analysis: Analysis, suffix: str) -> Section:
    trials = analysis.trials
    people, items = trials.participant.nunique(), trials["item"].nunique()
    section = Section(title).say(f"{len(trials):,} trials, {people:,} people and {items:,} items.")
    mixed = pd.concat({q: analysis.mixed_model(q) for q in QUESTIONS}, names=["question"])
    keys = [key for key in ("q2_relation", "load") if key in trials]
    cells = {key: Analysis(part).carry_over() for key, part in trials.groupby(keys, sort=False)}
    carried = pd.concat(cells, names=keys)
    for name, table, caption in [
        ("means", analysis.means(), "The mean answer to each question, by the first's framing."),
        ("paired_tests", analysis.paired_tests(), "Each unpacked framing against packed."),
        ("mixed_models", mixed, "The same, with random intercepts for people and items."),
        ("carry_over", carried, "The second answer against its packed baseline."),
        ("correlations", analysis.correlations().rename_axis("over"), "Q1 with Q2."),
        ("slopes", analysis.slopes(), "The slope of Q2 on Q1, with an intercept for each item."),
    ]:
        section.table(name + suffix, table, caption)
    bars = {", ".join(key).replace("_", " "): cell.reset_index() for key, cell in cells.items()}
    section.chart(
        charts.carry_over(bars), "Away from the dashed line, the first answer carries over."
    )
    return section.chart(
        charts.deviations(analysis, "your data"),
        "Deviations are from the truth if the file gives them, and otherwise from the item's mean. "
        "A response bias gives a positive slope too, so a slope alone does not show reuse.",
    )
