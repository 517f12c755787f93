"""Whether a hierarchical fit can be trusted: each diagnostic in words, with a verdict."""

from typing import NamedTuple

import pandas as pd

from boundedmind.errors import listing
from boundedmind.syllogisms.bayesian import mcmc
from boundedmind.syllogisms.bayesian.people.checks import FAILING_P, MISSED
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.tables import p_value
from boundedmind.tools.html.page import Section


class Diagnostic(NamedTuple):
    """A question about a fit, the number that answers it, and what that number should be."""

    question: str
    found: str
    needed: str
    passes: bool


def add_diagnostics(section: Section, fit: Posterior) -> None:
    """Add a verdict on the sampler and one on the model, and the table behind them."""
    of_sampler = _of_sampler(fit.about["diagnostics"])
    of_model = _of_model(fit.about["check"])
    section.heading("Can this fit be trusted?")
    section.say(f"{_verdict_on_sampler(fit)} {_verdict_on_model(fit)}")
    table = pd.DataFrame([*of_sampler, *of_model])
    table["verdict"] = table.pop("passes").map({True: "passes", False: "fails"})
    section.table("diagnostics", table, "Checks of the sampler, and then of the model.")


def caution(fit: Posterior) -> list[str]:
    """A sentence to follow a result, if its fit fails a check."""
    if not mcmc.complaints(fit.about["diagnostics"]) and not _missed(fit):
        return []
    return ["Take this with caution: the fit fails one or more of its checks, as shown below."]


def _of_sampler(found: dict[str, float]) -> list[Diagnostic]:
    return [
        Diagnostic(
            "Do the chains agree? (largest R-hat)",
            f"{found['r_hat']:.3f}",
            f"at most {mcmc.MAX_R_HAT}",
            found["r_hat"] <= mcmc.MAX_R_HAT,
        ),
        Diagnostic(
            "Are there enough draws? (smallest effective sample size)",
            f"{found['ess']:,.0f}",
            f"at least {mcmc.MIN_ESS}",
            found["ess"] >= mcmc.MIN_ESS,
        ),
        Diagnostic(
            "Did the sampler keep its way? (divergences)",
            f"{found['divergences']:,.0f}",
            "none",
            not found["divergences"],
        ),
    ]


def _of_model(check: dict[str, dict[str, float]]) -> list[Diagnostic]:
    return [
        Diagnostic(
            f"Does the model reproduce {MISSED[name]}? (predictive p)",
            p_value(row["p"]),
            f"at least {p_value(FAILING_P)}",
            row["p"] >= FAILING_P,
        )
        for name, row in check.items()
    ]


def _missed(fit: Posterior) -> list[str]:
    return [MISSED[name] for name, row in fit.about["check"].items() if row["p"] < FAILING_P]


def _verdict_on_sampler(fit: Posterior) -> str:
    if mcmc.complaints(fit.about["diagnostics"]):
        return "The sampler fails a check, so its intervals may be off."
    return "The sampler passes its checks."


def _verdict_on_model(fit: Posterior) -> str:
    if missed := _missed(fit):
        return (
            f"The model fails its predictive check: studies simulated from it miss "
            f"{listing(missed, 'and')}. Its parameters describe these answers only roughly."
        )
    return "The model passes its predictive check: studies simulated from it look like this one."
