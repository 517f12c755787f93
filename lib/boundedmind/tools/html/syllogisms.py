"""The sections of a report on syllogisms. What the data cannot support is left out, with why."""

from typing import Any

import altair as alt
import pandas as pd

from boundedmind import charts
from boundedmind.charts.posteriors import parameter_label, value_title
from boundedmind.charts.syllogisms import cells
from boundedmind.errors import listing
from boundedmind.released import moved_from
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.theory import Theory
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.fit import Groups
from boundedmind.tools.html import wording
from boundedmind.tools.html.diagnostics import add_diagnostics
from boundedmind.tools.html.effects import effects_section
from boundedmind.tools.html.findings import LEAST_PEOPLE, Findings, analyse
from boundedmind.tools.html.groups import groups_section
from boundedmind.tools.html.methods import methods_section, theory_in_words
from boundedmind.tools.html.page import Report, Section, data_checks
from boundedmind.tools.theories import Fittable

# The calibration of more models than this would crowd one chart.
LEADING_MODELS = 4
PERSON_BINS = 20
PARAMETERS_OF_PHM = (
    "Each “Copy” (p_A to p_O) is the chance of answering with the less informative premise's "
    "quantifier, given that the more informative premise is All, Some, No or Some not. “Entail” "
    "(p_ent) is the chance of the entailed quantifier, and “Each error” (p_err) that of each "
    "other conclusion."
)
# What a model does, where its name does not say.
MODELS_EXPLAINED = {
    "phm": "learns each person's own parameters",
    "phm_pooled": "has one set of parameters for all",
    "phm_table": "only lists PHM's answers",
    "habits": "weighs many heuristics for each person",
    "few_samples": "imagines a few individuals",
    "most_frequent": "is what other people said",
}


def describe(
    study: Study,
    answers: int | None,
    method: str | None,
    by: Groups,
    models: Entries,
    seed: int,
    model: Fittable | str | None = None,
    formula: str | None = None,
) -> Report:
    """Fit and compare as far as the data allow."""
    findings = analyse(study, answers, method, by, models, seed, model, formula)
    sections = [
        data_checks(findings.notices, _sizes(study), study.provenance),
        _observed_section(findings),
        _parameters_section(findings),
    ]
    if findings.by:
        sections.append(groups_section(findings))
    has_crossed_groups = len(findings.by) > 1 and findings.contrast is not None
    if formula is not None or has_crossed_groups:
        sections.append(effects_section(findings))
    sections += [
        _people_section(findings),
        _comparison_section(findings.comparison),
        methods_section(findings),
    ]
    return Report(study.name, sections, findings.notices, seed, provenance=study.provenance)


def _sizes(study: Study) -> pd.DataFrame:
    syllogisms, answers = study.table.shape
    sizes = {
        "people": study.n_participants,
        "trials": study.n_trials,
        "syllogisms": syllogisms,
        "answers": answers,
    }
    return pd.DataFrame([sizes])


def _observed_section(findings: Findings) -> Section:
    point = findings.least_squares
    shares = cells(observed=point.observed, predicted=point.predicted)
    return (
        Section("Observed against predicted")
        .say(
            f"The least-squares fit of {theory_in_words(findings)} has a root mean square error "
            f"(RMSE) of {point.rmse:.3f}."
        )
        .chart(charts.observed_against_predicted(point), "A perfect fit would lie on the diagonal.")
        .chart(charts.residual_grid(point), "Red answers are commoner than predicted; blue, rarer.")
        .table("observed_and_predicted", shares, "Each answer's share.")
    )


def _parameters_section(findings: Findings) -> Section:
    section = Section("Parameters")
    if findings.is_phm:
        section.say(PARAMETERS_OF_PHM)
    elif isinstance(findings.theory, Theory):
        section.say(_ranges_in_words(findings.theory))

    estimates = _estimates(findings)
    known = estimates.reset_index().dropna(subset="estimate")
    if len(known):
        title = value_title(known.parameter)
        known = known.assign(parameter=known.parameter.map(parameter_label))
        known = known.rename(columns={"estimate": title})
        chart = charts.intervals(known, title, "parameter", "Each parameter.", colour="method")
        section.chart(chart, "Estimates, with 95% intervals where the data give them.")
    shown = _methods_side_by_side(estimates)
    section.table("parameters", estimates, "The same, as numbers.", shown, for_manuscript=True)
    section.say(*_on_intervals(findings))

    # With a design, the diagnostics stand beside its results.
    has_design = findings.contrast is not None or findings.formula is not None
    if findings.hierarchical is not None and not has_design:
        add_diagnostics(section, findings.hierarchical)
    return section


def _ranges_in_words(theory: Theory) -> str:
    ranges = [f"{name} ({low:g} to {high:g})" for name, (low, high) in theory.ranges.items()]
    listed = listing(ranges, "and", most=len(ranges))
    listed = listed.replace("-inf ", "−∞ ").replace(" inf)", " ∞)")
    return f"The parameters have the names and the ranges that the theory gives them: {listed}."


def _on_intervals(findings: Findings) -> list[str]:
    """Which intervals are missing and why, and how far those given can be trusted."""
    sentences = []
    if findings.comparison is not None and findings.bootstrap is None:
        reason = "a bootstrap would have to fit this theory many times over."
        if isinstance(findings.theory, PHM):
            reason = (
                f"a bootstrap needs {LEAST_PEOPLE} or more people to have answered a typical "
                "syllogism."
            )
        sentences.append(f"Least squares has no intervals: {reason}")
    if findings.pooled is None and findings.hierarchical is None:
        sentences.append(findings.no_posterior or _why_no_intervals(findings.study))
    if findings.hierarchical is not None:
        sentences.append(
            "The population means come from a hierarchical model, in which people are the unit. "
            "Their intervals are for people like these in general."
        )
    if findings.pooled is not None and findings.study.n_participants != 1:
        sentences.append(
            "The pooled posterior takes every answer as independent, as the paper does. Its "
            "intervals are for the pooled answers of just these people. They are too narrow for "
            "people in general, which needs each person's answers and a hierarchical model."
        )
    return sentences


def _methods_side_by_side(estimates: pd.DataFrame) -> pd.DataFrame:
    """The estimates in words, with a row for each parameter and a column for each method."""
    columns = []
    for method, rows in estimates.groupby("method", sort=False):
        written = wording.in_words(rows.droplevel("method"), {"estimate": method.capitalize()})
        columns.append(written.set_index("Parameter"))
    return pd.concat(columns, axis="columns").reset_index()


def _estimates(findings: Findings) -> pd.DataFrame:
    """A row for each method and parameter, with its `estimate` and any interval."""
    point = findings.least_squares.summary()
    by_method = {"least squares": pd.concat([point, findings.bootstrap], axis="columns")}
    posteriors = {"population mean": findings.hierarchical, "pooled posterior": findings.pooled}
    for name, posterior in posteriors.items():
        if posterior is not None:
            by_method[name] = posterior.summary().rename(columns={"mean": "estimate"})
    return pd.concat(by_method, names=["method", "parameter"])


def _why_no_intervals(study: Study) -> str:
    reason = "endorsement rates are not." if study.endorsements else "--n gives the people."
    return f"There are no intervals, since they need counts: {reason}"


def _people_section(findings: Findings) -> Section:
    section = Section("Individual differences")
    fit = findings.hierarchical or findings.pooled
    if fit is None or "people" not in fit.arrays:
        return section.say(_why_no_people(findings))

    if fit.method == "hierarchical":
        section.say(
            "Each person's estimate is drawn towards the others', the more so the fewer answers "
            "it rests on."
        )
    people = fit.people()
    if not findings.by:
        people = people.drop(columns="group")
    elif not fit.groups:
        people["group"] = people.person.map(_groups_of_people(findings))
    caption = "Each person's posterior mean and interval."
    measured = shown = people.drop(columns="rate")
    if findings.is_phm:
        caption = "Each person's raw rate, posterior mean and interval."
        # Where a person has no raw rate, their posterior says nothing of their own.
        measured = people.dropna(subset="rate")
        shown = people
    section.chart(
        _histograms(measured),
        "Each parameter across people. Some of the spread is sampling noise.",
    )
    shown = wording.in_words(shown, {"mean": "Posterior mean"})
    return section.table("people", people, caption, shown)


def _why_no_people(findings: Findings) -> str:
    if findings.study.trials is None and findings.study.tallies is None:
        return "These need each person's answers, and the data are pooled."
    if findings.no_posterior:
        return "These need a posterior, and there is none."
    return "For this theory, these need the single answers of several people."


def _groups_of_people(findings: Findings) -> pd.Series:
    """Each person's group, or all of their groups."""
    labels = findings.study.labels(findings.by)
    return labels.groupby(findings.study.column("person").astype(str)).unique().str.join("; ")


def _histograms(people: pd.DataFrame) -> Any:
    """A panel for each parameter. Probabilities share their bins, and other parameters do not."""
    title = "Posterior mean of a person"
    description = "How each parameter varies."
    are_probabilities = value_title(people.parameter) == "Probability"
    frame = people.assign(parameter=people.parameter.map(parameter_label))
    frame = frame.rename(columns={"mean": title})

    def draw(rows: pd.DataFrame) -> Any:
        return charts.histogram(rows, title, description, panel="parameter", bins=PERSON_BINS)

    if are_probabilities:
        return draw(frame)
    panels = [draw(rows) for _, rows in frame.groupby("parameter", sort=False)]
    return alt.concat(*panels, columns=2, description=description)


def _comparison_section(comparison: Comparison | None) -> Section:
    section = Section("Comparison of theories")
    if comparison is None:
        return section.say(
            "Theories are scored on held-out people, which needs the single trials of at least two."
        )
    explained = [
        f"“{wording.model_in_words(name)}” {words}."
        for name, words in MODELS_EXPLAINED.items()
        if name in comparison.models
    ]
    section.say(" ".join(["Each model predicts people whom it was not fitted to.", *explained]))
    adapting = comparison.scores()
    not_adapting = comparison.scores(adapt=False)
    section.chart(
        charts.gains({"adapting": adapting, "not adapting": not_adapting}),
        "Further right is better. Bars are 95% intervals over people.",
    )
    section.table(
        "scores", adapting, "Adapting to each person. Gains are over the most frequent answer."
    )
    section.table("scores_without_adapting", not_adapting, "Without adapting.")
    ceiling = comparison.ceiling()
    section.table(
        "ceiling",
        ceiling,
        "The range of the best possible accuracy, from repeats.",
        wording.in_words(ceiling, {"low": "At least", "high": "At most"}),
    )

    calibration = comparison.calibration()
    leaders = adapting.index[:LEADING_MODELS]
    section.chart(
        charts.calibration(calibration.loc[leaders]),
        "For the leading models: a calibrated one lies on the diagonal.",
    )
    section.table("calibration", calibration, "Predicted and observed rates, in tenths.")

    for feature in ("validity", "figure"):
        scores = _scores_by(comparison, feature)
        shown = wording.in_words(scores)
        if feature == "figure":
            shown.columns = shown.columns.str.replace(": ", ", figure ")
        section.table(f"scores_by_{feature}", scores, f"Scores by {feature}.", shown)
    best = comparison.best_theories()
    if len(best):
        section.table("best_theories", best, "Each person's best theory, and its lead in log loss.")
    return section


def _scores_by(comparison: Comparison, feature: str) -> pd.DataFrame:
    """A row for each model, and a column for each measure and value of a syllogism's feature."""
    table = comparison.by(feature).unstack(sort=False)
    table.columns = [f"{measure}: {value}" for measure, value in table.columns]
    return table


__getattr__ = moved_from(__name__)
