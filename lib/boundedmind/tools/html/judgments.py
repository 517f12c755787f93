"""The sections of a report on probability judgments: the sampling paper's analyses."""

import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.provenance import Provenance
from boundedmind.sampling.experiments.analysis import QUESTIONS, Analysis
from boundedmind.tools.html.page import Report, Section, data_checks
from boundedmind.tools.references import SOFTWARE_CITATION, references, software_reference

METHODS = (
    "We analysed the judgments as Dasgupta et al. (2018) did. Effects of unpacking the first "
    "question were tested against the packed framing with two-sided paired t-tests over "
    "participants, and with linear mixed models that had crossed random intercepts for "
    "participants and items. Carry-over was measured as the second answer minus the mean answer "
    "to the same question after a packed first question, and by the correlation and slope between "
    "both answers. No correction was made for multiple tests. All analyses used boundedmind {}."
)
# Carry-over is measured apart for each combination of these columns that the data have.
CONDITIONS = ("q2_relation", "load")


def describe(trials: pd.DataFrame) -> Report:
    """Analyse trials from `read_judgments`, each experiment by itself."""
    notices = tuple(trials.attrs["notices"])
    read = trials.attrs.get("read")
    provenance = Provenance.from_dict(read) if read else None
    sections = [data_checks(notices, provenance=provenance), *_experiments(trials), _methods()]
    return Report(trials.attrs["name"], sections, notices, provenance=provenance)


def _experiments(trials: pd.DataFrame) -> list[Section]:
    """One section for each experiment. If there are several, their tables' names are numbered."""
    if "experiment" not in trials or trials["experiment"].isna().all():
        return [_results("Results", Analysis(trials), suffix="")]
    experiments = list(trials.groupby("experiment", sort=False))
    sections = []
    for number, (label, its_trials) in enumerate(experiments, start=1):
        suffix = f"_{number}" if len(experiments) > 1 else ""
        sections.append(_results(f"Experiment {label}", Analysis(its_trials), suffix))
    return sections


def _results(title: str, analysis: Analysis, suffix: str) -> Section:
    """The tables and charts of one experiment. `suffix` ends the name of each table."""
    trials = analysis.trials
    people = trials["participant"].nunique()
    items = trials["item"].nunique()
    mixed_models = {question: analysis.mixed_model(question) for question in QUESTIONS}
    conditions = [column for column in CONDITIONS if column in trials]
    carry_over = {
        condition: Analysis(its_trials).carry_over()
        for condition, its_trials in trials.groupby(conditions, sort=False)
    }

    section = Section(title)
    section.say(f"{len(trials):,} trials, {people:,} people and {items:,} items.")
    section.table(
        f"means{suffix}",
        analysis.means(),
        "The mean answer to each question, by the first's framing.",
    )
    section.table(
        f"paired_tests{suffix}", analysis.paired_tests(), "Each unpacked framing against packed."
    )
    section.table(
        f"mixed_models{suffix}",
        pd.concat(mixed_models, names=["question"]),
        "The same, with random intercepts for people and items.",
    )
    section.table(
        f"carry_over{suffix}",
        pd.concat(carry_over, names=conditions),
        "The second answer against its packed baseline.",
    )
    section.table(
        f"correlations{suffix}", analysis.correlations().rename_axis("over"), "Q1 with Q2."
    )
    section.table(
        f"slopes{suffix}",
        analysis.slopes(),
        "The slope of Q2 on Q1, with an intercept for each item.",
    )
    labelled = {
        _in_words(condition): table.reset_index() for condition, table in carry_over.items()
    }
    section.chart(
        charts.carry_over(labelled), "Away from the dashed line, the first answer carries over."
    )
    section.chart(
        charts.deviations(analysis, "your data"),
        "Deviations are from the truth if the file gives them, and otherwise from the item's mean. "
        "A response bias gives a positive slope too, so a slope alone does not show reuse.",
    )
    return section


def _in_words(condition: tuple[str, ...]) -> str:
    return ", ".join(condition).replace("_", " ")


def _methods() -> Section:
    text = METHODS.format(f"{boundedmind.__version__} {SOFTWARE_CITATION}")
    works = [*references(["dasgupta2018"]), software_reference()]
    return Section("Methods and references").say(text, *works)
