"""What a `Posterior` shows of its design and of its sampler: as tables, as sentences, as JSON."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from boundedmind.tables import p_value

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

# A table whose values all lie below this gets more decimals.
SMALL_EFFECT = 0.01
WHAT_POOLING_IS_FOR = (
    "These intervals take every answer as independent, as the paper does. They are for the pooled "
    "answers of just these people, and too narrow for people in general. For those, give each "
    "person's answers to the method hierarchical."
)
OF_THE_CONTRAST = "The differences come from a hierarchical fit, in which people are the unit."


def has_differences(fit: "Posterior") -> bool:
    """Whether there are groups, and they could be compared."""
    return len(fit.groups) > 1 and not fit.about.get("no_differences")


def contrasts(fit: "Posterior") -> dict[str, pd.DataFrame]:
    """The differences between groups and the effects, each under its title."""
    shown = {}
    if has_differences(fit):
        for (second, first), pair in fit.differences().groupby(["group", "minus"], sort=False):
            differences = pair.droplevel(["group", "minus"]).rename_axis(None)
            shown[f"Differences between groups: {second} minus {first}"] = differences

    # The effects of one column of groups are the differences above.
    has_more = fit.about["covariates"] or fit.about.get("formula")
    if "change" in fit.arrays["posterior"] and (has_more or len(fit.about["by"]) > 1):
        for term, effects in fit.effects().groupby("term", sort=False):
            title = f"Effect of {fit.about['contrasts'][term]}"
            shown[title] = effects.droplevel("term").rename_axis(None)
    elif has_more and "effect" in fit.arrays["posterior"]:
        shown["Effects on the probit scale"] = fit.population("effect")
    return shown


def verdicts(fit: "Posterior") -> list[str]:
    """What the intervals are for, whether the sampler worked, and whether the model fits."""
    if fit.about.get("is_group"):
        return []
    sentences = _on_checks(fit.about)
    if fit.method == "bayes" and fit.n_participants != 1:
        sentences.insert(0, WHAT_POOLING_IS_FOR)
    if "contrast" in fit.about:
        sentences += [OF_THE_CONTRAST, *_on_checks(fit.about["contrast"])]
    return sentences


def _on_checks(about: dict[str, Any]) -> list[str]:
    sentences = []
    if diagnostics := about["diagnostics"]:
        sentences.append(
            f"Largest R-hat {diagnostics['r_hat']:.3f}, smallest effective sample "
            f"{diagnostics['ess']:,.0f}, {diagnostics['divergences']:.0f} divergences."
        )
    if about.get("check"):
        values = [f"{name} {p_value(row['p'])}" for name, row in about["check"].items()]
        sentences.append(f"Predictive check, p: {', '.join(values)}.")
    return sentences


def effects_as_records(fit: "Posterior") -> dict[str, Any]:
    """Without a formula, `effects` is on the probit scale, as the first release had it."""
    records: dict[str, Any] = {}
    if "effect" in fit.arrays["posterior"]:
        records["effects"] = fit.population("effect").reset_index().to_dict("records")
    if "change" in fit.arrays["posterior"]:
        effects = fit.effects().reset_index()
        effects["contrast"] = effects.term.map(fit.about["contrasts"])
        records["parameter_effects"] = effects.to_dict("records")
    if fit.about.get("formula") and not fit.about.get("is_group"):
        records["formula"] = fit.about["formula"]
        records["effects"] = records.get("parameter_effects", [])
    return records


def titled(title: str, table: pd.DataFrame) -> str:
    """A table with four decimals, or six for values as small as the effect of one more trial."""
    decimals = 6 if table.abs().max(axis=None) < SMALL_EFFECT else 4
    return f"{title}\n{table.to_string(float_format=lambda value: f'{value:.{decimals}f}')}"
