"""Reading `data/claims.toml`, and judging each claim by the value computed for it."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from boundedmind import datasets
from boundedmind.errors import choose

Values = Mapping[str, Any]
# The part of an id before its first dot names the function that computes it.
COMPUTERS: dict[str, Callable[[], Values]] = {}


def computes(function: Callable[[], Values]) -> Callable[[], Values]:
    """Register a function that computes all claims whose id starts with its name."""
    COMPUTERS[function.__name__] = cache(function)
    return COMPUTERS[function.__name__]


@dataclass(frozen=True)
class Claim:
    """One claim. Our value's `evidence` is "computed", "read off" or "simulated".

    `error` is the Monte Carlo standard error of a simulated value.
    """

    id: str
    source: str
    chapter: str
    where: str
    says: str
    paper: Any
    ours: Any
    error: float | None
    tolerance: float | None
    evidence: str
    verdict: str
    expected: str
    reason: str


def judge(reported: Any, ours: Any, tolerance: float | None, critical: float | None = None) -> str:
    """The verdict on a number within its tolerance, or on a qualitative claim as such.

    A test statistic must also fall on the same side of its `critical` value.
    """
    if ours is None:
        return "not_testable"
    agrees = ours == reported if tolerance is None else abs(ours - reported) <= tolerance + 1e-12
    if critical is not None:
        agrees &= (abs(ours) >= critical) == (abs(reported) >= critical)
    return "reproduced" if agrees else "differs"


@dataclass(frozen=True, repr=False)
class Ledger:
    """Judged claims. It shows as a table in a notebook and as text in a terminal."""

    claims: tuple[Claim, ...]

    def to_frame(self) -> pd.DataFrame:
        """One row a claim."""
        return pd.DataFrame(self.to_dict()["claims"]).set_index("id")

    def to_dict(self) -> dict[str, Any]:
        """The ledger as plain values, ready for JSON."""
        return {"format_version": 1, "claims": [asdict(claim) for claim in self.claims]}

    def verify(self) -> "Ledger":
        """Fail if any verdict is not the one that the ledger expects."""
        changed = [f"{c.id} ({c.verdict})" for c in self.claims if c.verdict != c.expected]
        if changed:
            raise AssertionError(f"These verdicts have changed: {', '.join(changed)}.")
        return self

    def __repr__(self) -> str:
        rows = {c.id: (_theirs(c), _ours(c), c.evidence, c.verdict) for c in self.claims}
        return str(pd.DataFrame(rows, ["paper", "ours", "evidence", "verdict"]).T.to_string())

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td>{escape(c.where)}: {escape(c.says)}"
            + (f"<br><small>{escape(c.reason)}</small>" if c.reason else "")
            + f"</td><td>{escape(_theirs(c))}</td><td>{escape(_ours(c))}"
            + ("" if c.evidence == "computed" else f"<br><small>{c.evidence}</small>")
            + "</td>"
            + f'<td class="{c.verdict}">{c.verdict.replace("_", " ")}</td></tr>'
            for c in self.claims
        )
        head = "".join(f"<th>{name}</th>" for name in ("Claim", "Paper", "Ours", "Verdict"))
        return f'<table class="ledger"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'


def check(chapter: str | None = None) -> Ledger:
    """Compute and judge every claim, or those of one chapter.

    >>> check("syllogisms").to_frame().loc["example.either_direction", "verdict"]
    'reproduced'
    """
    entries = datasets.toml("claims")["claim"]
    if chapter is not None:
        choose(chapter, sorted({entry["chapter"] for entry in entries}), "a chapter with claims")
    return Ledger(tuple(_judged(e) for e in entries if chapter in (None, e["chapter"])))


def paper(claim_id: str) -> Any:
    """The value that the paper reports for a claim."""
    values = {entry["id"]: entry["paper"] for entry in datasets.toml("claims")["claim"]}
    choose(claim_id, values, "the id of a claim")
    return values[claim_id]


def _judged(entry: dict[str, Any]) -> Claim:
    group, _, key = entry["id"].partition(".")
    ours = COMPUTERS[group]().get(key) if group in COMPUTERS else None
    ours, error = ours if isinstance(ours, tuple) else (ours, None)
    ours = ours.item() if isinstance(ours, np.generic) else ours
    return Claim(
        **{name: entry[name] for name in ("id", "source", "chapter", "where", "says", "paper")},
        ours=ours,
        error=None if error is None else float(error),
        tolerance=entry.get("tolerance"),
        verdict=judge(entry["paper"], ours, entry.get("tolerance"), entry.get("critical")),
        evidence=entry.get("evidence", "computed"),
        expected=entry["verdict"],
        reason=entry.get("reason", ""),
    )


def _show(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "–" if value is None else str(value)


def _places(claim: Claim) -> int:
    """The places that the paper prints. TOML drops final zeros; a rounding tolerance has them."""
    digits = f"{claim.tolerance or 0:.10f}".rstrip("0").partition(".")[2]
    rounded_to = len(digits) - 1 if digits.lstrip("0") == "5" else 0
    return max(rounded_to, len(str(claim.paper).partition(".")[2]))


def _theirs(claim: Claim) -> str:
    is_number = isinstance(claim.paper, float)
    return f"{claim.paper:.{_places(claim)}f}" if is_number else _show(claim.paper)


def _ours(claim: Claim) -> str:
    """Our value, to one more place than the paper prints."""
    if not isinstance(claim.ours, float):
        return _show(claim.ours)
    places = _places(claim) + 1
    error = "" if claim.error is None else f" ± {claim.error:.{places}f}"
    return f"{claim.ours:.{places}f}{error}"
