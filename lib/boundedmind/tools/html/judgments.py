"""The sections of a report on probability judgments that come in pairs."""

import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.charts.judgments import residuals
from boundedmind.provenance import Provenance
from boundedmind.sampling.experiments.analysis import QUESTIONS, Analysis
from boundedmind.sampling.experiments.uncertainty import over_people
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Report, Section, data_checks
from boundedmind.tools.references import SOFTWARE_CITATION, references, software_reference

METHODS = (
    "The slope of the second answer on the first came from a regression with an intercept for each "
    "participant and each question. As in Dasgupta et al. (2018), carry-over of the framing was "
    "the second answer minus the mean answer to the same question after a packed first question, "
    "and effects of unpacking were tested against the packed framing with two-sided paired t-tests "
    "over participants, and with linear mixed models that had crossed random intercepts for "
    "participants and items, whose t-tests had one degree of freedom fewer than there were "
    "participants. Each question's level was taken out of every correlation. Slopes, carry-over "
    "and correlations have 95% intervals and p-values from a jackknife over participants. No "
    "correction was made for multiple tests. All analyses used boundedmind {}."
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
    section = Section(title)
    section.say(f"{len(trials):,} trials, {people:,} people and {items:,} items.")
    _add_slopes_within_people(section, analysis, suffix)
    _add_carry_over(section, analysis, suffix)
    _add_framings(section, analysis, suffix)
    _add_correlations(section, analysis, suffix)
    return section


def _add_slopes_within_people(section: Section, analysis: Analysis, suffix: str) -> None:
    section.heading("Does the second answer follow the first?")
    slopes = over_people(analysis, Analysis.slopes_within_people, "slope")
    if slopes.empty:
        section.say("To tell, the same people must answer several items, and others the same ones.")
        return
    section.say(
        "Some people give high numbers to everything, and some items get high numbers from "
        "everyone. With both taken out, the slope is how many points the second answer gains for "
        "each point of the first. Reuse gives a positive slope, but so does anchoring, or anything "
        "else that moves both answers of one trial."
    )
    caption = "The slope of the second answer on the first, within people and items."
    _add_table(section, f"slopes_within_people{suffix}", slopes, caption)
    section.chart(
        residuals(analysis, "your data"),
        "Each answer is measured from what its person and its item lead us to expect. "
        "Flat lines mean that the second answer does not follow the first.",
    )


def _add_carry_over(section: Section, analysis: Analysis, suffix: str) -> None:
    conditions = [column for column in CONDITIONS if column in analysis.trials]
    tables = {
        condition: over_people(Analysis(trials), Analysis.carry_over, "effect")
        for condition, trials in analysis.trials.groupby(conditions, sort=False)
    }
    section.heading("Does the first question's framing move the second answer?")
    caption = "The second answer against its packed baseline, in points."
    _add_table(section, f"carry_over{suffix}", pd.concat(tables, names=conditions), caption)
    labelled = {_in_words(condition): table.reset_index() for condition, table in tables.items()}
    section.chart(
        charts.carry_over(labelled),
        "Lines are 95% intervals. One that misses the dashed line is evidence of carry-over.",
    )


def _add_framings(section: Section, analysis: Analysis, suffix: str) -> None:
    mixed_models = {question: analysis.mixed_model(question) for question in QUESTIONS}
    section.heading("The effects of unpacking")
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


def _add_correlations(section: Section, analysis: Analysis, suffix: str) -> None:
    section.heading("Correlations, and the slope across people")
    section.say(
        "Items are taken out of all of these. But the correlations over trials and the slope "
        "across people still hold each person's liking for high or low numbers, which makes them "
        "positive even if nothing carries over. The correlations within people, and between "
        "people's effects of unpacking, are free of it."
    )
    correlations = over_people(analysis, Analysis.correlations, "r").rename_axis("over")
    _add_table(section, f"correlations{suffix}", correlations, "The first answer with the second.")
    slopes = over_people(analysis, Analysis.slopes, "slope")
    caption = "The slope across people, which is no evidence of carry-over."
    _add_table(section, f"slopes{suffix}", slopes, caption)


def _add_table(section: Section, name: str, table: pd.DataFrame, caption: str) -> None:
    """Add a table from `over_people`, shown with its interval beside its estimate."""
    estimate = table.columns[0]
    ends = {"low": f"{estimate}_low", "high": f"{estimate}_high"}
    shown = table.drop(columns=["error", "t"], errors="ignore").rename(columns=ends)
    section.table(name, table, caption, wording.in_words(shown))


def _in_words(condition: tuple[str, ...]) -> str:
    return ", ".join(condition).replace("_", " ")


def _methods() -> Section:
    text = METHODS.format(f"{boundedmind.__version__} {SOFTWARE_CITATION}")
    works = [*references(["dasgupta2018"]), software_reference()]
    return Section("Methods and references").say(text, *works)
