"""A judged claim, and the rule that gives its verdict."""

from dataclasses import dataclass
from typing import Any

# A gap of exactly the tolerance must pass, though floats may put it a hair above.
FLOAT_SLACK = 1e-12

VERDICTS = ("reproduced", "differs", "not_testable")
# Where the cause of a difference can lie, and how a table says so.
CAUSES = {"paper": "the paper", "reading": "our reading", "unknown": "unknown"}


@dataclass(frozen=True)
class Claim:
    """One claim. Our value's `evidence` is "computed", "read off" or "simulated".

    `error` is the Monte Carlo standard error of a simulated value. A claim that differs has a
    `cause`: "paper", "reading" (ours) or "unknown". If `stand_in` is true, we lack what the test
    needs, and `ours` comes from a substitute and is no verdict on the paper. `finding` is the
    id of the conclusion that the claim bears on.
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
    cause: str | None = None
    stand_in: bool = False
    finding: str = ""


def judge(reported: Any, ours: Any, tolerance: float | None, critical: float | None = None) -> str:
    """The verdict on a number within its tolerance, or on a qualitative claim as such.

    A test statistic must also fall on the same side of its `critical` value.
    """
    if ours is None:
        return "not_testable"
    if critical is not None:
        ours_is_significant = abs(ours) >= critical
        theirs_is_significant = abs(reported) >= critical
        if ours_is_significant != theirs_is_significant:
            return "differs"
    if tolerance is None:
        agrees = ours == reported
    else:
        agrees = abs(ours - reported) <= tolerance + FLOAT_SLACK
    return "reproduced" if agrees else "differs"
