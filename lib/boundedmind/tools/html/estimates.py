"""The sections of a report on ordinary probability judgments."""

from typing import Any

import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.errors import InputError
from boundedmind.sampling.estimates.carry_over.lags import carry_over
from boundedmind.sampling.estimates.fitting.result import IN_WORDS, EstimateFit
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import Groups, fit
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Report, Section, data_checks
from boundedmind.tools.html.parameters import add_parameters
from boundedmind.tools.references import SOFTWARE_CITATION, references, software_reference

PARAMETERS = {
    "n": "Samples (n)",
    "n_compound": 'Samples for "and" and "or" (n_compound)',
    "beta": "Strength of the prior (beta)",
    "d": "Pull towards 50 (d)",
    "d_compound": 'Pull for "and" and "or" (d_compound)',
    "blur": "Blur, in points",
}
IDENTITY_NAMES = {
    "subadditivity": "Two parts of A",
    "subadditivity_of_b": "Two parts of B",
    "four_cells": "Four parts",
    "conditional_complement": "Complement, given B",
    "bayes": "Bayes’ rule",
}
TERMS = {
    "lean": "Any earlier answer",
    "overlap": "More so with overlap",
    "anchor": "The usual answer to the earlier question",
}
METHODS = (
    "We fitted {account} to each person by maximum likelihood, with weak priors. The two accounts "
    "are the Bayesian sampler (Zhu et al., 2020) and probability theory plus noise (Costello & "
    "Watts, 2014, 2016). A binomial count of samples gave a judgment, which was blurred, rounded "
    "to 1, 5 or 10 points, and kept between 0 and 100. Models were compared by predicting each "
    "block from the other blocks, with the two accounts fitted by least squares for the RMSE. "
    "Carry-over was measured from the slopes expected if each block's trials were shuffled. "
    "Intervals of means, gains and slopes are 95% intervals that take people as the unit. "
    "All analyses used boundedmind {version}."
)
WORKS = ("zhu2020", "costello2014", "costello2016")


def describe(
    study: Estimates, *, answers: int | None, by: Groups, models: Any, model: Any, seed: int
) -> Report:
    """Analyse a study. The options go to `fit` and to `compare`."""
    fitted = fit(study, model, answers=answers, by=by, seed=seed)
    prediction, on_folds = _prediction(study, models)
    notices = tuple(dict.fromkeys([*fitted.notices, *on_folds]))
    sizes = {"people": len(study.people), "answers": len(study.trials), "events": len(study.events)}
    sections = [
        data_checks(notices, pd.DataFrame([sizes]), study.provenance),
        _identities(fitted),
        _parameters(fitted),
        prediction,
        _carry_over(study),
        _methods(fitted),
    ]
    return Report(study.name, sections, notices, provenance=study.provenance)


def _identities(fitted: EstimateFit) -> Section:
    section = Section("Are the judgments coherent?")
    table = fitted.identities
    if table.empty:
        return section.say("No identity can be tested: nobody answered all the questions of one.")
    section.say(
        "Each sum is 0 for anyone whose judgments obey probability theory. A and B are the two "
        "events of a pair. The sums are in points, averaged over pairs and people."
    )
    named = table.rename(index=lambda name: IDENTITY_NAMES.get(name, name.capitalize()))
    shown = wording.in_words(named.rename_axis("identity"), {"formula": "Sum"})
    section.table("identities", table, "People's sums, and the fitted account's.", shown)
    sources = {"people": named.drop(columns="fitted"), "the fit": named.fitted.to_frame("mean")}
    points = pd.concat(sources, names=["Source"]).reset_index().drop(columns="formula")
    points = points.rename(columns={"mean": "Points", "name": "Sum"})
    chart = charts.intervals(points, "Points", "Sum", "Each identity.", colour="Source", mark=0)
    return section.chart(chart, "Coherent judgments would lie on the dashed line.")


def _parameters(fitted: EstimateFit) -> Section:
    section = Section("The fit").say(
        f"This is {IN_WORDS[fitted.model]}, fitted to each person alone. Its mean judgments miss "
        f"the answers by {fitted.rmse:.1f} points (RMSE). The number of samples is an estimate "
        "only if the account is true: anything else that makes answers vary may pass for fewer "
        "samples."
    )
    add_parameters(section, fitted, PARAMETERS, "The parameters, over people.")
    each = fitted.each_person()
    shown = wording.in_words(each.rename(columns={"n_low": "fewest", "n_high": "most"}), PARAMETERS)
    caption = "Each person, with the fewest and the most samples of a 95% interval."
    return section.table("people", each, caption, shown)


def _prediction(study: Estimates, models: Any) -> tuple[Section, tuple[str, ...]]:
    """The section, and the comparison's notices."""
    section = Section("Predicting a held-out block")
    if not study.answers.step.any():
        return section.say("Nobody has two answers, so none can be predicted from others."), ()
    result = compare(study, models)
    scores = result.scores()
    section.say(
        "Each block was predicted from the other blocks. RMSE is the typical miss in points. Log "
        "loss is how surprised a model was by the exact number, in nats. Gains are over the "
        "person's own mean answer to that question, and a positive gain is better."
    )
    section.table("comparison", scores, "The models, by log loss, best first.")
    chart = charts.gains({"held out": scores}, "rmse", baseline="the person's own mean")
    caption = "To the right of the dashed line, a model beats the person's own mean."
    return section.chart(chart, caption), result.notices


def _carry_over(study: Estimates) -> Section:
    section = Section("Does one answer carry over to the next?")
    try:
        table = carry_over(study)
    except InputError as error:
        return section.say(str(error))
    section.say(
        "A residual is an answer less the person's mean answer to that question. We take its slope "
        "on the residual some trials earlier (the lag), the rise in that slope when the two "
        "questions overlap, and its slope on the person's usual answer to the earlier question.",
        "Anything that holds for a whole block gives such slopes in any order of the trials. So "
        "the carry-over is the slope in the order asked, less the slope when each block is "
        "shuffled. A real effect at short lags raises that baseline, and so can make long lags "
        "negative. Reused samples give an effect of overlap at lag 1, but so do drifting beliefs. "
        "A term that these trials cannot estimate is left out, and so is anyone whose blocks all "
        "have the questions in one order.",
    )
    in_words = table.drop(columns="se").rename(index=TERMS, level="term")
    headers = {"estimate": "Carry-over", "as_asked": "Slope as asked", "shuffled": "Slope shuffled"}
    shown = wording.in_words(in_words.rename(columns={"slope": "estimate"}), headers)
    return section.table("carry_over", table, "Slopes on earlier trials of the same block.", shown)


def _methods(fitted: EstimateFit) -> Section:
    version = f"{boundedmind.__version__} {SOFTWARE_CITATION}"
    text = METHODS.format(account=IN_WORDS[fitted.model], version=version)
    return Section("Methods and references").say(text, *references(WORKS), software_reference())
