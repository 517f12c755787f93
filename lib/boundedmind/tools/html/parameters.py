"""The tables of parameters in the reports on select-all answers and on ordinary judgments."""

from collections.abc import Mapping

import pandas as pd

from boundedmind.sampling.estimates.fitting.result import EstimateFit
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Section


def add_parameters(
    section: Section, fitted: SetFit | EstimateFit, words: Mapping[str, str], caption: str
) -> None:
    """Add the summary of a fit, and those of any groups. `words` spells out each parameter."""
    summary = fitted.summary()
    section.table("parameters", summary, caption, wording.in_words(summary.rename(index=words)))
    if fitted.groups:
        summaries = {label: group.summary() for label, group in fitted.groups.items()}
        groups = pd.concat(summaries, names=["group"])
        shown = wording.in_words(groups.rename(index=words, level="parameter"))
        section.table("groups", groups, "The same for each group. This is no test.", shown)
