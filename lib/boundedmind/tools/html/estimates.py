"""What a report on ordinary probability judgments computes."""

from typing import Any

import pandas as pd

from boundedmind import charts
from boundedmind.errors import InputError
from boundedmind.sampling.estimates.carry_over.lags import carry_over
from boundedmind.sampling.estimates.fitting.result import IN_WORDS
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import fit
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Report, render
from boundedmind.trials import Groups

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


def report(study: Estimates, *, by: Groups = None, models: Any = None, model: Any = None) -> Report:
    """The options go to `fit` and to `compare`."""
    fitted = fit(study, model, by=by)
    comparison = compare(study, models) if study.answers.step.any() else None
    sizes = {"people": len(study.people), "answers": len(study.trials), "events": len(study.events)}
    return render(
        "estimates.html",
        study,
        [*fitted.notices, *(comparison or study).notices],
        sizes=sizes,
        fitted=fitted,
        account=IN_WORDS[fitted.model],
        parameter_words=PARAMETERS,
        comparison=comparison,
        **_identities(fitted.identities),
        **_carry_over(study),
    )


def _identities(table: pd.DataFrame) -> dict[str, Any]:
    if table.empty:
        return {}
    named = table.rename(index=lambda name: IDENTITY_NAMES.get(name, name.capitalize()))
    sources = {"people": named.drop(columns="fitted"), "the fit": named.fitted.to_frame("mean")}
    points = pd.concat(sources, names=["Source"]).reset_index().drop(columns="formula")
    points = points.rename(columns={"mean": "Points", "name": "Sum"})
    chart = charts.intervals(points, "Points", "Sum", "Each identity.", colour="Source", mark=0)
    shown = wording.in_words(named.rename_axis("identity"), {"formula": "Sum"})
    return {"identities_shown": shown, "identities_chart": chart}


def _carry_over(study: Estimates) -> dict[str, Any]:
    try:
        table = carry_over(study)
    except InputError as error:
        return {"no_carry_over": str(error)}
    in_words = table.drop(columns="se").rename(index=TERMS, level="term")
    headers = {"estimate": "Carry-over", "as_asked": "Slope as asked", "shuffled": "Slope shuffled"}
    shown = wording.in_words(in_words.rename(columns={"slope": "estimate"}), headers)
    return {"carry_over": table, "carry_over_shown": shown}
