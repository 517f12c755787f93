"""The sections of a report on syllogisms. What the data cannot support is left out, with why."""

import pandas as pd

from boundedmind import charts
from boundedmind.charts.syllogisms import cells
from boundedmind.released import moved_from
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.study import Study
from boundedmind.tools.html.findings import LEAST_PEOPLE, Findings, analyse
from boundedmind.tools.html.methods import methods_section
from boundedmind.tools.html.page import Report, Section, data_checks

# The calibration of more models than this would crowd one chart.
LEADING_MODELS = 4


def describe(
    study: Study, answers: int, method: str, by: str | None, models: Entries, seed: int
) -> Report:
    """Fit and compare as far as the data allow."""
    findings = analyse(study, answers, method, by, models, seed)
    sections = [
        data_checks(findings.notices, _sizes(study), study.provenance),
        _observed_section(findings.least_squares),
        _parameters_section(findings),
        _people_section(findings.posterior),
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


def _observed_section(point: Fit) -> Section:
    shares = cells(observed=point.observed, predicted=point.predicted)
    return (
        Section("Observed against predicted")
        .say(f"The least-squares fit of PHM has an RMSE of {point.rmse:.4f}.")
        .chart(charts.observed_against_predicted(point), "A perfect fit would lie on the diagonal.")
        .chart(charts.residual_grid(point), "Red answers are commoner than predicted; blue, rarer.")
        .table("observed_and_predicted", shares, "Each answer's share.")
    )


def _parameters_section(findings: Findings) -> Section:
    section = Section("Parameters").say(
        "p_A to p_O are the chances of answering with the less informative premise's quantifier, "
        "when the more informative premise is All, Some, No or Some not. p_ent is the chance of "
        "the entailed quantifier, and p_err that of each other conclusion."
    )
    estimates = _estimates(findings)
    known = estimates.reset_index().dropna(subset="estimate")
    known = known.rename(columns={"estimate": "Probability"})
    chart = charts.intervals(known, "Probability", "parameter", "Each parameter.", colour="method")
    section.chart(chart, "Estimates, with 95% intervals where the data give them.")
    section.table("parameters", estimates, "The same, as numbers.")

    if findings.comparison is not None and findings.bootstrap is None:
        section.say(
            f"Least squares has no intervals: a bootstrap needs {LEAST_PEOPLE} or more people to "
            "have answered a typical syllogism."
        )
    posterior = findings.posterior
    if posterior is None:
        return section.say(_why_no_intervals(findings.study))
    if posterior.method == "bayes":
        section.say(
            "The pooled posterior takes every answer as independent, so its intervals are too "
            "narrow if people differ. Intervals from the bootstrap over people, and those of "
            "--method hierarchical, allow for that; both need each person's answers."
        )
    if posterior.groups:
        _add_groups(section, posterior)
    return section


def _estimates(findings: Findings) -> pd.DataFrame:
    """A row for each method and parameter, with its `estimate` and any interval."""
    point = findings.least_squares.summary()
    by_method = {"least squares": pd.concat([point, findings.bootstrap], axis="columns")}
    posterior = findings.posterior
    if posterior is not None:
        name = "pooled posterior" if posterior.method == "bayes" else "population mean"
        by_method[name] = posterior.summary().rename(columns={"mean": "estimate"})
    return pd.concat(by_method, names=["method", "parameter"])


def _why_no_intervals(study: Study) -> str:
    reason = "endorsement rates are not." if study.endorsements else "--n gives the people."
    return f"There are no intervals, since they need counts: {reason}"


def _add_groups(section: Section, posterior: Posterior) -> None:
    summaries = {label: group.summary() for label, group in posterior.groups.items()}
    section.chart(charts.parameter_intervals(posterior), "Each group's posterior.")
    section.table("groups", pd.concat(summaries, names=["group", "parameter"]), "By group.")
    if len(summaries) > 1:
        section.table("differences", posterior.differences(), "Differences between groups.")


def _people_section(posterior: Posterior | None) -> Section:
    section = Section("Individual differences")
    if posterior is None or "people" not in posterior.arrays:
        return section.say("These need each person's answers, and the data are pooled.")
    people = posterior.people()
    if not posterior.groups:
        people = people.drop(columns="group")
    title = "Posterior mean of a person"
    # Where a person has no raw rate, their posterior says nothing of their own.
    measured = people.dropna(subset="rate").rename(columns={"mean": title})
    chart = charts.histogram(
        measured, title, "How each parameter varies.", panel="parameter", bins=20
    )
    section.chart(chart, "Each parameter across people. Some of the spread is sampling noise.")
    return section.table("people", people, "Each person's raw rate, posterior mean and interval.")


def _comparison_section(comparison: Comparison | None) -> Section:
    section = Section("Comparison of theories")
    if comparison is None:
        return section.say(
            "Theories are scored on held-out people, which needs the single trials of at least two."
        )
    section.say(
        "Each model predicts people whom it was not fitted to. phm learns each person's own "
        "parameters, phm_pooled has one set for all, and phm_table only lists PHM's answers. "
        "habits weighs many heuristics for each person, few_samples imagines a few individuals, "
        "and most_frequent is what other people said."
    )
    adapting = comparison.scores()
    not_adapting = comparison.scores(adapt=False)
    section.chart(
        charts.gains({"adapting": adapting, "not adapting": not_adapting}),
        "Further right is better. Bars are 95% intervals over people.",
    )
    section.table("scores", adapting, "Adapting to each person. Gains are over most_frequent.")
    section.table("scores_without_adapting", not_adapting, "Without adapting.")
    section.table(
        "ceiling", comparison.ceiling(), "The range of the best possible accuracy, from repeats."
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
        section.table(f"scores_by_{feature}", scores, f"Scores by {feature}.")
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
