"""The section on what each term of a design does to the parameters."""

import pandas as pd

from boundedmind import charts
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.tools.html import changes, wording
from boundedmind.tools.html.diagnostics import add_diagnostics
from boundedmind.tools.html.findings import Findings
from boundedmind.tools.html.page import Section

HEADERS = {"contrast": "Effect of", "mean": "Change"}


def effects_section(findings: Findings) -> Section:
    """The effects of a formula or of crossed groups, or why there are none."""
    section = Section("Effects")
    fit = findings.hierarchical
    if fit is None:
        return section.say(f"Effects need a hierarchical fit. {findings.no_posterior}")
    if not fit.about["contrasts"]:
        return section.say("The formula names no column, so there are no effects.")

    effects = _with_contrasts(fit)
    section.say(verdict(effects))
    section.say(
        "An effect is the change in a parameter itself, averaged over people. A label is set "
        "against its first level, a number takes a step of 1, and the other columns stay as they "
        "were in the study. An interaction is the change in such a change."
    )
    chart = charts.effects(fit).properties(columns=1)
    section.chart(chart, "Effects with 95% intervals. Each panel has a scale of its own.")
    in_order = effects[["contrast", "parameter", "mean", "low", "high"]]
    section.table(
        "effects",
        effects,
        "The same, as numbers.",
        shown=wording.in_words(in_order, HEADERS, of_changes=True),
        for_manuscript=True,
    )
    if findings.contrast is None:
        add_diagnostics(section, fit)
        return section
    section.say("These come from the fit that compared the groups, so its checks apply here too.")
    if findings.formula is not None:
        section.say(
            "The differences there take the groups as they were, and an effect holds the other "
            "columns equal, so the two need not match."
        )
    return section


def verdict(effects: pd.DataFrame) -> str:
    """Which parameters change with what, and by how much."""
    clear = [
        f"{wording.parameter_in_words(effect.parameter)} changes by {changes.size_of(effect)} "
        f"for {effect.contrast}."
        for _, effect in changes.excluding_zero(effects).iterrows()
    ]
    return changes.verdict(effects, clear, "No effect is clear.")


def _with_contrasts(fit: Posterior) -> pd.DataFrame:
    """The rows of `effects` in the JSON of `fit`."""
    effects = fit.effects().reset_index()
    return effects.assign(contrast=effects.term.map(fit.about["contrasts"]))
