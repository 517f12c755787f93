"""What the papers report, as typed into `data/claims/`: one file a paper, and one row a claim."""

from dataclasses import dataclass
from typing import Any

from boundedmind import datasets
from boundedmind.claims.verdicts import CAUSES, VERDICTS
from boundedmind.errors import InputError, choose, listing

Row = dict[str, Any]

REQUIRED_FIELDS = ("id", "source", "finding", "chapter", "where", "says", "paper", "verdict")
OPTIONAL_FIELDS = ("tolerance", "critical", "evidence", "cause", "reason", "given")


@dataclass(frozen=True)
class Paper:
    """A paper with claims. Its `key` names its file and its entry in `data/references.bib`.

    `modules` are those of this package that compute our values. The book prints `title` and `note`
    above the claims, and sorts the papers by `order`.
    """

    key: str
    title: str
    order: int
    modules: list[str]
    note: str = ""


def papers() -> list[Paper]:
    """Every paper with claims, in the order of the book.

    >>> papers()[0].title
    'Elflein & Ragni (2018)'
    """
    return [Paper(key, **header) for key, header in datasets.toml("claims")["paper"].items()]


def rows() -> dict[str, Row]:
    """The row of every claim, by its id."""
    by_id: dict[str, Row] = {}
    owners: dict[str, str] = {}
    for row in datasets.toml("claims")["claim"]:
        _check_fields(row)
        _check_verdict(row)
        # One function computes a whole group, so a shared group would get another paper's values.
        group = group_of(row)
        owner = owners.setdefault(group, row["source"])
        if owner != row["source"]:
            raise InputError(
                f'{place_of(row)}: ids that start with "{group}." belong to {owner}. '
                "Give this group another name."
            )
        if row["id"] in by_id:
            raise InputError(f"{place_of(row)}: an earlier claim has this id. Choose another.")
        by_id[row["id"]] = row
    return by_id


def paper(claim_id: str) -> Any:
    """The value that the paper reports for a claim."""
    return _row(claim_id)["paper"]


def given(claim_id: str, name: str) -> Any:
    """Another of the paper's numbers that a claim rests on, such as a threshold or a sample size.

    >>> given("exp2.t.q2.typical", "degrees_of_freedom")
    79
    """
    numbers = _row(claim_id).get("given", {})
    if name not in numbers:
        raise InputError(f'{place_of(_row(claim_id))} has no "given.{name}". Add it there.')
    return numbers[name]


def group_of(row: Row) -> str:
    """The part of a claim's id before the first dot, which names the function that computes it."""
    return str(row["id"].partition(".")[0])


def place_of(row: Row) -> str:
    """Where a row stands, for a message."""
    return f"data/claims/{row['source']}.toml, claim {row.get('id', 'without an id')}"


def _row(claim_id: str) -> Row:
    by_id = rows()
    choose(claim_id, by_id, "the id of a claim")
    return by_id[claim_id]


def _check_fields(row: Row) -> None:
    missing = [field for field in REQUIRED_FIELDS if field not in row]
    if missing:
        raise InputError(f"{place_of(row)}: add {listing(missing, 'and')}.")
    for field in row:
        choose(field, REQUIRED_FIELDS + OPTIONAL_FIELDS, f"a field (in {place_of(row)})")


def _check_verdict(row: Row) -> None:
    """A claim that is not reproduced must say why, and one that differs must place the cause."""
    place = place_of(row)
    choose(row["verdict"], VERDICTS, f"a verdict (in {place})")
    if row["verdict"] != "reproduced" and not row.get("reason"):
        raise InputError(f"{place}: add a reason, since it is not reproduced.")
    if row["verdict"] == "differs":
        if "cause" not in row:
            raise InputError(f"{place}: add a cause, which is {listing(list(CAUSES), 'or')}.")
        choose(row["cause"], CAUSES, f"a cause (in {place})")
    elif "cause" in row:
        raise InputError(f"{place}: only a claim that differs has a cause. Remove it.")
