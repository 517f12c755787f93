"""The sections of a report on syllogisms. What the data cannot support is left out, with why."""

import numpy as np
import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.syllogisms.bayesian import posterior
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.fitting import estimators
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import fit
from boundedmind.tools.html.page import Report, Section
from boundedmind.tools.references import references

REPLICATES = 1000


def describe(
    study: Study, answers: int, method: str, by: str | None, models: Entries, seed: int
) -> Report:
    """Fit and compare as far as the data allow."""
    has_counts = study.asked is not None and not study.endorsements
    several = (study.n_participants or 0) > 1 and study.trials is not None
    contest = compare(study, models, seed=seed) if several or models else None
    point, bayes = fit(study, answers=answers, by=by), None
    if has_counts or method == "hierarchical":
        bayes = fit(study, answers=answers, method=method, by=by, seed=seed, progress=True)
    assert bayes is None or isinstance(bayes, Posterior)
    results = (result for result in (point, bayes, contest) if result is not None)
    notices = tuple(dict.fromkeys(notice for result in results for notice in result.notices))
    sections = [
        _checks(study, notices),
        _observed(point),
        _parameters(study, point, bayes, _bootstrap(study, point, seed) if several else None),
        _people(bayes),
        _contest(contest),
        _methods(study, point, bayes, contest),
    ]
    return Report(study.name, sections, notices, seed)


def _checks(study: Study, notices: tuple[str, ...]) -> Section:
    rows, columns = study.table.shape
    sizes = {"people": study.n_participants, "trials": study.n_trials}
    table = pd.DataFrame([sizes | {"syllogisms": rows, "answers": columns}])
    section = Section("Data checks").table("data", table, "What was read.")
    return section.say(*notices or ["Nothing was skipped or assumed."])


def _observed(point: Fit) -> Section:
    cells = charts.syllogisms.cells(observed=point.observed, predicted=point.predicted)
    return (
        Section("Observed against predicted")
        .say(f"The least-squares fit of PHM has an RMSE of {point.rmse:.4f}.")
        .chart(charts.observed_against_predicted(point), "A perfect fit would lie on the diagonal.")
        .chart(charts.residual_grid(point), "Red answers are commoner than predicted; blue, rarer.")
        .table("observed_and_predicted", cells, "Each answer's share.")
    )


def _bootstrap(study: Study, point: Fit, seed: int) -> pd.DataFrame:
    """Least squares on reweighted people (Rubin, 1981), which never loses a syllogism."""
    answers, rng = point.observed.shape[1], np.random.default_rng(seed)
    counts, table = study.person_counts(answers)[1].astype(float), PHM().table(answers)
    pooled = np.tensordot(rng.exponential(size=(REPLICATES, len(counts))), counts, axes=1)
    with np.errstate(invalid="ignore"):
        fits = estimators.least_squares(table, pooled / pooled.sum(axis=-1, keepdims=True))
    found = posterior.describe(pd.DataFrame(fits, columns=table.parameters))
    return found.drop(columns="mean").mask(point.parameters.isna(), axis=0)


def _parameters(
    study: Study, point: Fit, bayes: Posterior | None, bootstrap: pd.DataFrame | None
) -> Section:
    section = Section("Parameters").say(
        "p_A to p_O are the chances of answering with the less informative premise's quantifier, "
        "when the more informative premise is All, Some, No or Some not. p_ent is the chance of "
        "the entailed quantifier, and p_err that of each other conclusion."
    )
    parts = {"least squares": pd.concat([point.summary(), bootstrap], axis=1)}
    if bayes is not None:
        name = "pooled posterior" if bayes.method == "bayes" else "population mean"
        parts[name] = bayes.summary().rename(columns={"mean": "estimate"})
    table = pd.concat(parts, names=["method", "parameter"])
    frame = (
        table.reset_index().dropna(subset="estimate").rename(columns={"estimate": "Probability"})
    )
    chart = charts.intervals(frame, "Probability", "parameter", "Each parameter.", "method")
    section.chart(chart, "Estimates, with 95% intervals where the data give them.")
    section.table("parameters", table, "The same, as numbers.")
    if bayes is None:
        fix = "endorsement rates are not." if study.endorsements else "--n gives the people."
        return section.say(f"There are no intervals, since they need counts: {fix}")
    if bayes.method == "bayes":
        section.say(
            "The pooled posterior takes every answer as independent, so its intervals are too "
            "narrow if people differ. Intervals from the bootstrap over people, and those of "
            "--method hierarchical, allow for that; both need each person's answers."
        )
    if bayes.groups:
        groups = {label: group.summary() for label, group in bayes.groups.items()}
        section.chart(charts.parameter_intervals(bayes), "Each group's posterior.")
        section.table("groups", pd.concat(groups, names=["group", "parameter"]), "By group.")
    if len(bayes.groups) > 1:
        section.table("differences", bayes.differences(), "Differences between groups.")
    return section


def _people(bayes: Posterior | None) -> Section:
    section = Section("Individual differences")
    if bayes is None or "people" not in bayes.arrays:
        return section.say("These need each person's answers, and the data are pooled.")
    people = bayes.people()
    people = people if bayes.groups else people.drop(columns="group")
    x = "Posterior mean of a person"
    frame = people.dropna(subset="rate").rename(columns={"mean": x})
    chart = charts.histogram(frame, x, "How each parameter varies.", panel="parameter", bins=20)
    section.chart(chart, "Each parameter across people. Some of the spread is sampling noise.")
    return section.table("people", people, "Each person's raw rate, posterior mean and interval.")


def _contest(result: Comparison | None) -> Section:
    section = Section("Comparison of theories")
    if result is None:
        return section.say(
            "Theories are scored on held-out people, which needs the single trials of at least two."
        )
    section.say(
        "Each model predicts people whom it was not fitted to. phm learns each person's own "
        "parameters, phm_pooled has one set for all, and phm_table only lists PHM's answers. "
        "habits weighs many heuristics for each person, few_samples imagines a few individuals, "
        "and most_frequent is what other people said."
    )
    scores, ceiling = result.scores(), result.ceiling()
    both = {"adapting": scores, "not adapting": result.scores(adapt=False)}
    section.chart(
        charts.gains(both), "Further right is better. Bars are 95% intervals over people."
    )
    section.table("scores", scores, "Adapting to each person. Gains are over most_frequent.")
    section.table("scores_without_adapting", both["not adapting"], "Without adapting.")
    section.table("ceiling", ceiling, "The range of the best possible accuracy, from repeats.")
    bins = result.calibration()
    section.chart(
        charts.calibration(bins.loc[scores.index[:4]]),
        "For the leading models: a calibrated one lies on the diagonal.",
    )
    section.table("calibration", bins, "Predicted and observed rates, in tenths.")
    for what in ("validity", "figure"):
        table = result.by(what).unstack(sort=False)
        table.columns = [f"{measure}: {label}" for measure, label in table.columns]
        section.table(f"scores_by_{what}", table, f"Scores by {what}.")
    if len(best := result.best_theories()):
        section.table("best_theories", best, "Each person's best theory, and its lead in log loss.")
    return section


def _methods(
    study: Study, point: Fit, bayes: Posterior | None, result: Comparison | None
) -> Section:
    cited = ["chater1999", "elflein2018"]
    text = (
        f"We fitted the Probability Heuristics Model (Chater & Oaksford, 1999), as formalised by "
        f"Elflein and Ragni (2018), to {len(point.observed)} syllogisms with "
        f"{point.observed.shape[1]} response categories, by least squares on the pooled response "
        f"proportions (RMSE = {point.rmse:.4f})."
    )
    if bayes is not None and bayes.method == "bayes":
        text += " We also computed the posterior of a multinomial model under their uniform priors."
    elif bayes is not None:
        beta, d = bayes.about["population"] == "beta", bayes.about["diagnostics"]
        cited.append("smith2010" if beta else "klauer2010")
        model = (
            "beta model (Smith & Batchelder, 2010)" if beta else "latent-trait model (Klauer, 2010)"
        )
        text += (
            f" We also fitted a hierarchical {model} with four chains of NUTS (largest R-hat "
            f"{d['r_hat']:.3f}, smallest bulk ESS {d['ess']:.0f}, {d['divergences']} divergences)."
        )
    if result is not None:
        cited += ["rubin1981", "khemlani2012", *["brand2019"] * ("transset" in result.models)]
        transset = "; Brand et al., 2019" * ("transset" in result.models)
        text += (
            f" Intervals for least squares come from {REPLICATES:,} Bayesian bootstrap replicates "
            f"over the {study.n_participants} participants (Rubin, 1981). Models (see Khemlani & "
            f"Johnson-Laird, 2012{transset}) were compared by {result.settings['folds']}-fold "
            f"cross-validation over participants on {result.settings['answers']} response "
            "categories, predicting each answer before seeing it. Theories that only list answers "
            "chose evenly among them, with uniform lapses at a rate that varied between "
            "participants. A tie among k answers earned 1/k, log loss is in nats, and intervals "
            "for paired differences treat participants as the independent units."
        )
    text += f" All analyses used boundedmind {boundedmind.__version__}."
    return Section("Methods and references").say(text, *references(cited))
