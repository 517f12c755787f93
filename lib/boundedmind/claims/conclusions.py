"""Each paper's handful of conclusions, and whether they stand."""

from dataclasses import dataclass

import pandas as pd

from boundedmind import datasets
from boundedmind.claims import reported
from boundedmind.errors import InputError, choose, listing

FIELDS = ("id", "conclusion", "status", "summary", "rests_on")
# Whether a conclusion stands, in a word, and as a page says it.
STATUSES = {
    "stands": "It stands.",
    "partly": "It stands in part.",
    "marginal": "The evidence is marginal.",
    "untested": "We cannot test it.",
    "unsupported": "Our test does not support it.",
}


@dataclass(frozen=True)
class Finding:
    """One conclusion of the paper `source`. Its `status` and `summary` are our judgment of it.

    That judgment `rests_on` the ids of some decisive claims, listed by the verdict that each needs.
    """

    id: str
    source: str
    conclusion: str
    status: str
    summary: str
    rests_on: dict[str, list[str]]


def findings() -> pd.DataFrame:
    """Every conclusion by its id, with the columns `paper`, `conclusion`, `status` and `summary`.

    This computes nothing. `check().verify()` confirms the verdicts on which each one rests.

    >>> findings().status["heuristics"]
    'stands'
    """
    titles = {paper.key: paper.title for paper in reported.papers()}
    table = pd.DataFrame(all_findings()).set_index("id")
    table["paper"] = table["source"].map(titles)
    return table[["paper", "conclusion", "status", "summary"]]


def all_findings() -> tuple[Finding, ...]:
    """The findings in the order of the book, once they are seen to agree with their claims."""
    rows = reported.rows()
    by_id: dict[str, Finding] = {}
    for paper in reported.papers():
        for entry in datasets.toml(f"claims/{paper.key}").get("finding", []):
            place = f"data/claims/{paper.key}.toml, finding {entry.get('id', 'without an id')}"
            finding = _read(entry, paper.key, place)
            if finding.id in by_id:
                raise InputError(f"{place}: an earlier finding has this id. Give it another.")
            _check_support(finding, rows, place)
            by_id[finding.id] = finding

    for row in rows.values():
        of_its_paper = [name for name, found in by_id.items() if found.source == row["source"]]
        choose(row["finding"], of_its_paper, f"a finding (in {reported.place_of(row)})")
    return tuple(by_id.values())


def _read(entry: reported.Row, source: str, place: str) -> Finding:
    missing = [field for field in FIELDS if not entry.get(field)]
    if missing:
        raise InputError(f"{place}: add {listing(missing, 'and')}.")
    for field in entry:
        choose(field, FIELDS, f"a field (in {place})")
    choose(entry["status"], STATUSES, f"a status (in {place})")
    return Finding(source=source, **entry)


def _check_support(finding: Finding, rows: dict[str, reported.Row], place: str) -> None:
    """Whoever changes a decisive verdict is made to read the summary that rests on it."""
    own_claims = [name for name, row in rows.items() if row["finding"] == finding.id]
    for verdict, claim_ids in finding.rests_on.items():
        for claim_id in claim_ids:
            choose(claim_id, own_claims, f"one of its claims (in {place})")
            if rows[claim_id]["verdict"] != verdict:
                raise InputError(
                    f'{place}: it rests on the verdict "{verdict}" for {claim_id}, which has '
                    f'"{rows[claim_id]["verdict"]}". Revise its status, summary and rests_on.'
                )
