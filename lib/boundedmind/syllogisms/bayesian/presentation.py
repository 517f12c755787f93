"""What a `Posterior` shows of its design and of its sampler: as tables, as sentences, as JSON."""

from typing import TYPE_CHECKING, Any

import pandas as pd

from boundedmind.tables import p_value

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

# A table whose values all lie below this gets more decimals.
SMALL_EFFECT = 0.01


def contrasts(fit: "Posterior") -> dict[str, pd.DataFrame]:
    """The differences between groups and the effects, each under its title."""
    shown = {}
    if len(fit.groups) > 1:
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
    """Whether the sampler worked and whether the model fits, as far as that is known."""
    sentences = []
    diagnostics = fit.about["diagnostics"]
    if diagnostics and not fit.about.get("is_group"):
        sentences.append(
            f"Largest R-hat {diagnostics['r_hat']:.3f}, smallest effective sample "
            f"{diagnostics['ess']:,.0f}, {diagnostics['divergences']:.0f} divergences."
        )
    if fit.about.get("check"):
        values = [f"{name} {p_value(row['p'])}" for name, row in fit.about["check"].items()]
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
