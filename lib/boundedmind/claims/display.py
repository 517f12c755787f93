"""Judged claims as a table, in text or in HTML, with numbers as precise as the paper's."""

from collections.abc import Iterable
from html import escape
from typing import Any

import pandas as pd

from boundedmind.claims.verdicts import CAUSES, Claim

HEADERS = ("Claim", "Paper", "Ours", "Verdict")


def as_text(claims: Iterable[Claim]) -> str:
    """A table for a terminal, with one line a claim."""
    rows = {
        claim.id: (
            their_value(claim),
            our_value(claim),
            _evidence(claim),
            claim.verdict,
            CAUSES.get(claim.cause or "", ""),
        )
        for claim in claims
    }
    table = pd.DataFrame(rows, index=["paper", "ours", "evidence", "verdict", "cause"]).T
    return str(table.to_string())


def as_html(claims: Iterable[Claim]) -> str:
    """A table for a page, with each claim in words."""
    head = "".join(f"<th>{header}</th>" for header in HEADERS)
    body = "".join(_html_row(claim) for claim in claims)
    return f'<table class="ledger"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def their_value(claim: Claim) -> str:
    """The paper's value, as the paper prints it."""
    if not isinstance(claim.paper, float):
        return _in_words(claim.paper)
    return f"{claim.paper:.{_printed_places(claim)}f}"


def our_value(claim: Claim) -> str:
    """Our value with any Monte Carlo error, to one more place than the paper prints."""
    if not isinstance(claim.ours, float):
        return _in_words(claim.ours)
    places = _printed_places(claim) + 1
    if claim.error is None:
        return f"{claim.ours:.{places}f}"
    return f"{claim.ours:.{places}f} ± {claim.error:.{places}f}"


def _html_row(claim: Claim) -> str:
    statement = escape(f"{claim.where}: {claim.says}")
    if claim.reason:
        statement += _small_print(claim.reason)
    ours = escape(our_value(claim))
    if _evidence(claim) != "computed":
        ours += _small_print(_evidence(claim))
    verdict = claim.verdict.replace("_", " ")
    if claim.cause:
        verdict += _small_print(f"cause: {CAUSES[claim.cause]}")
    return (
        f"<tr><td>{statement}</td><td>{escape(their_value(claim))}</td><td>{ours}</td>"
        f'<td class="{claim.verdict}">{verdict}</td></tr>'
    )


def _evidence(claim: Claim) -> str:
    """What our value rests on, and whether it only stands in for the one that we lack."""
    if not claim.stand_in:
        return claim.evidence
    return "stand-in" if claim.evidence == "computed" else f"stand-in, {claim.evidence}"


def _small_print(text: str) -> str:
    return f"<br><small>{escape(text)}</small>"


def _in_words(value: Any) -> str:
    if value is None:
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def _printed_places(claim: Claim) -> int:
    """The decimal places that the paper prints.

    TOML reads 0.080 as 0.08. A tolerance of 0.0005 still shows that it was rounded to three.
    """
    places = len(_decimals(str(claim.paper)))
    tolerance = _decimals(f"{claim.tolerance or 0:.10f}").rstrip("0")
    is_half_a_unit = tolerance.lstrip("0") == "5"
    if is_half_a_unit:
        return max(places, len(tolerance) - 1)
    return places


def _decimals(number: str) -> str:
    return number.partition(".")[2]
