"""The section that says whether groups differ. People are its unit, and never single answers."""

import pandas as pd

from boundedmind import charts
from boundedmind.charts.posteriors import parameter_label, value_title
from boundedmind.charts.theme import SERIES
from boundedmind.errors import listing
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.tools.html import changes, raw_rates, wording
from boundedmind.tools.html.diagnostics import add_diagnostics, caution
from boundedmind.tools.html.findings import Findings
from boundedmind.tools.html.page import Section

TITLE = "Do the groups differ?"
# With more groups than this, a panel for each pair would fill many screens.
MOST_GROUPS_IN_PAIRS = 4
DIFFERENCE = {"mean": "Difference"}


def groups_section(findings: Findings) -> Section:
    """The contrast of the groups, or each group's point fit and why there is no contrast."""
    section = Section(TITLE)
    contrast = findings.contrast
    if contrast is None:
        section.say(findings.no_contrast)
        _add_groups(section, findings, findings.least_squares)
        return section

    _add_differences(section, contrast)
    _add_groups(section, findings, contrast)
    add_diagnostics(section, contrast)
    if findings.is_phm:
        _add_cross_check(section, contrast)
    return section


def verdict(differences: pd.DataFrame) -> str:
    """Which parameters differ between which groups, and by how much."""
    clear = []
    for (group, other, name), change in changes.excluding_zero(differences).iterrows():
        direction = "higher" if change["mean"] > 0 else "lower"
        clear.append(
            f"{wording.parameter_in_words(name)} is {direction} in “{group}” than in “{other}”: "
            f"the difference is {changes.size_of(change)}."
        )
    return changes.verdict(differences, clear, "No parameter clearly differs between the groups.")


def cross_check(differences: pd.DataFrame, raw: pd.DataFrame) -> str:
    """Whether people's raw rates tell the same story as the model."""
    if raw.low.isna().all():
        return "The raw rates give no intervals here, so they cannot check the model's."
    parted = differences[raw_rates.parting(differences, raw)]
    if parted.empty:
        return "The raw rates agree with the model on every difference that they can check."
    cases = [
        f"For {wording.parameter_in_words(name)}, “{group}” minus “{other}” is "
        f"{changes.size_of(change)} by the model and "
        f"{changes.size_of(raw.loc[group, other, name])} by raw rates."
        for (group, other, name), change in parted.head(changes.MOST_NAMED).iterrows()
    ]
    return (
        f"The model and the raw rates part on {len(parted):,} of the {len(differences):,} "
        f"differences. {' '.join(cases)} The model shares some parameters between syllogisms "
        "and assumes a shape for the population, and raw rates do neither. A conclusion that only "
        "one of them supports is fragile, so report both."
    )


def _add_differences(section: Section, contrast: Posterior) -> None:
    differences = contrast.differences()
    columns = [f"“{name}”" for name in contrast.about["by"]]
    section.say(verdict(differences), *caution(contrast))
    section.say(
        f"People or trials are grouped by {listing(columns, 'and')}. The groups are compared in a "
        "hierarchical model, in which everyone has parameters of their own, so that people are "
        "the unit and not single answers."
    )
    if len(contrast.groups) <= MOST_GROUPS_IN_PAIRS:
        pairs = differences.reset_index()
        pairs["term"] = "“" + pairs.group + "” minus “" + pairs.minus + "”"
        chart = charts.effects(pairs).properties(columns=1)
        section.chart(chart, "A difference is clear if its 95% interval misses the dashed line.")
    section.table(
        "differences",
        differences,
        "Each group's population mean minus that of the group it is compared with.",
        shown=wording.in_words(differences, DIFFERENCE, of_changes=True),
        for_manuscript=True,
    )


def _add_groups(section: Section, findings: Findings, fit: Fit) -> None:
    """The size and the fit of each group, from the hierarchical fit or from least squares."""
    section.heading("Each group").say(_membership(findings))
    sizes = {
        label: {"people": group.n_participants, "trials": group.n_trials, "rmse": group.rmse}
        for label, group in fit.groups.items()
    }
    section.table(
        "group_sizes",
        pd.DataFrame.from_dict(sizes, orient="index").rename_axis("group"),
        "Each group's size, and the root mean square error of its predicted shares.",
    )

    summaries = {label: group.summary() for label, group in fit.groups.items()}
    estimates = pd.concat(summaries, names=["group", "parameter"])
    estimates = estimates.rename(columns={"estimate": "mean"})
    estimates = estimates.reindex(columns=["mean", "low", "high"])
    caption = "Each group's estimates by least squares, which have no intervals."
    if isinstance(fit, Posterior):
        caption = "Each group's population means, with 95% intervals."
    # Beyond this, groups would share colours.
    if len(fit.groups) <= len(SERIES):
        _add_chart_of_groups(section, estimates, caption)
    shown = wording.in_words(estimates, {"mean": "Estimate"})
    section.table("groups", estimates, caption, shown=shown, for_manuscript=True)


def _add_chart_of_groups(section: Section, estimates: pd.DataFrame, caption: str) -> None:
    known = estimates.reset_index().dropna(subset="mean").dropna(axis="columns")
    if known.empty:
        return
    title = value_title(known.parameter)
    known = known.assign(parameter=known.parameter.map(parameter_label))
    known = known.rename(columns={"mean": title})
    section.chart(charts.intervals(known, title, "parameter", caption, colour="group"), caption)


def _membership(findings: Findings) -> str:
    n_people = findings.study.n_participants
    in_several = findings.people_in_several_groups
    if not in_several:
        return "No one is in more than one group."
    who = f"{in_several:,} of the {n_people:,} people are in several groups"
    if findings.contrast is None:
        return f"{who}."
    return f"{who}, and the model compares each of them with themselves."


def _add_cross_check(section: Section, contrast: Posterior) -> None:
    raw = raw_rates.raw_differences(contrast.people())
    section.heading("A cross-check by raw rates")
    section.say(
        "A person's raw rate is the share of their own answers that a parameter stands for, "
        "counted with no model of the population. It checks the result above, and is no second "
        "test of it.",
        cross_check(contrast.differences(), raw),
    )
    section.table(
        "raw_differences",
        raw,
        "Cross-check: differences in the mean of people's raw rates.",
        shown=wording.in_words(raw, DIFFERENCE | {"interval": "Kind of interval"}, of_changes=True),
    )
