"""A third paper takes one file of claims and one module, and its mistakes are refused."""

import shutil
import sys

import pytest

from boundedmind import InputError, claims, datasets
from boundedmind.claims import ledger

HEADER = """
[paper]
title = "Adams (2030)"
order = 99
modules = ["adams"]
"""
FINDING = """
[[finding]]
id = "fair"
conclusion = "Coins are fair."
status = "stands"
summary = "Half of the tosses are heads."
rests_on.reproduced = ["coins.heads"]
"""
CLAIM = """
[[claim]]
id = "coins.heads"
finding = "fair"
chapter = "coins"
where = "Table 1"
says = "the expected heads in ten tosses"
paper = 5
given.tosses = 10
verdict = "reproduced"
"""
REPRODUCED = 'verdict = "reproduced"'
NOT_TESTABLE = 'verdict = "not_testable"\nreason = "We lack the coin."'
DIFFERS = 'verdict = "differs"\nreason = "The coin is bent."'
MODULE = """
from boundedmind.claims import given
from boundedmind.claims.ledger import computes

@computes
def coins():
    return {"heads": given("coins.heads", "tosses") / 2}
"""


@pytest.fixture
def add_paper(tmp_path, monkeypatch):
    """Add the paper "adams2030" to a copy of the ledger."""
    # The real papers register their functions once, and must not do so in the copy.
    claims.check("syllogisms")
    shutil.copytree(datasets.DATA / "claims", tmp_path / "claims")
    monkeypatch.setattr(datasets, "DATA", tmp_path)
    monkeypatch.setattr(claims, "__path__", [*claims.__path__, str(tmp_path)])
    monkeypatch.setattr(ledger, "COMPUTERS", dict(ledger.COMPUTERS))

    def add(rows=CLAIM, module=MODULE, finding=FINDING):
        (tmp_path / "claims/adams2030.toml").write_text(HEADER + finding + rows)
        (tmp_path / "adams.py").write_text(module)
        datasets.toml.cache_clear()

    yield add
    datasets.toml.cache_clear()
    sys.modules.pop("boundedmind.claims.adams", None)


def test_a_new_paper_is_judged_under_its_own_name_and_in_its_place(add_paper):
    add_paper()
    keys = [paper.key for paper in claims.papers()]
    assert (keys[0], keys[-1]) == ("elflein2018", "adams2030")
    assert datasets.toml("claims")["claim"][-1]["source"] == "adams2030"

    judged = claims.check("coins")
    (claim,) = judged.of_paper("adams2030").claims
    assert (claim.ours, claim.verdict) == (5, "reproduced")
    assert judged.of_paper("elflein2018").claims == ()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("coins.heads", "table1.heads", "belong to elflein2018"),
        (
            CLAIM,
            CLAIM + CLAIM.replace("coins.heads", "dice.sixes"),
            "dice.sixes: nothing computes it",
        ),
        (CLAIM, CLAIM + CLAIM.replace("heads", "tails"), "coins.tails: nothing computes it"),
        (CLAIM, CLAIM + CLAIM, "an earlier claim has this id"),
        ("paper = 5", "paper = 5\ntolerence = 1", 'Did you mean "tolerance"'),
        ("paper = 5", "", "adams2030.toml, claim coins.heads: add paper"),
        ("given.tosses", "given.throws", 'has no "given.tosses"'),
    ],
    ids=["group", "function", "key", "id", "unknown field", "missing field", "given"],
)
def test_a_mistake_in_a_claims_file_is_named(add_paper, old, new, message):
    add_paper(CLAIM.replace(old, new))
    with pytest.raises(InputError, match=message):
        claims.check("coins")


@pytest.mark.parametrize("claim_id", ["coins.tails", "dice.sixes"])
def test_a_claim_declared_not_testable_needs_no_value(add_paper, claim_id):
    untestable = CLAIM.replace("coins.heads", claim_id).replace(REPRODUCED, NOT_TESTABLE)
    add_paper(CLAIM + untestable)
    assert claims.check("coins").verify().to_frame().verdict[claim_id] == "not_testable"


def test_a_function_cannot_replace_another_papers(add_paper):
    add_paper(module=MODULE.replace("def coins", "def table1"))
    with pytest.raises(InputError, match="claims.phm already computes"):
        claims.check("coins")


@pytest.mark.parametrize("heads", [5, 7], ids=["agrees", "disagrees"])
def test_a_stand_in_is_shown_and_never_judged(add_paper, heads):
    add_paper(
        CLAIM.replace(REPRODUCED, NOT_TESTABLE).replace("paper = 5", f"paper = {heads}"),
        finding=FINDING.replace("reproduced", "not_testable"),
    )
    judged = claims.check("coins").verify()
    (row,) = judged.to_dict()["claims"]
    assert (row["ours"], row["stand_in"], row["verdict"]) == (5, True, "not_testable")
    assert "stand-in" in repr(judged) and "stand-in" in judged._repr_html_()


def test_the_cause_of_a_difference_is_shown(add_paper):
    bent = CLAIM.replace("paper = 5", "paper = 7")
    add_paper(
        bent.replace(REPRODUCED, DIFFERS + '\ncause = "reading"'),
        finding=FINDING.replace("reproduced", "differs"),
    )
    judged = claims.check("coins").verify()
    assert judged.to_dict()["claims"][0]["cause"] == "reading"
    assert "our reading" in repr(judged) and "our reading" in judged._repr_html_()


@pytest.mark.parametrize(
    ("verdict", "message"),
    [
        (DIFFERS, "add a cause"),
        (DIFFERS + '\ncause = "papre"', 'Did you mean "paper"'),
        (REPRODUCED + '\ncause = "paper"', "only a claim that differs"),
        ('verdict = "not_testable"', "add a reason"),
        ('verdict = "reproduce"', 'Did you mean "reproduced"'),
    ],
)
def test_a_verdict_must_be_explained(add_paper, verdict, message):
    add_paper(CLAIM.replace(REPRODUCED, verdict))
    with pytest.raises(InputError, match=message):
        claims.check("coins")


def test_a_new_paper_has_its_findings(add_paper):
    add_paper()
    found = claims.findings()
    assert list(found) == ["paper", "conclusion", "status", "summary"]
    assert found.loc["fair", ["paper", "status"]].tolist() == ["Adams (2030)", "stands"]


@pytest.mark.parametrize(
    ("finding", "message"),
    [
        (FINDING.replace("reproduced", "differs"), "Revise its status"),
        (FINDING.replace("coins.heads", "example.iac"), "one of its claims"),
        (FINDING.replace('"stands"', '"stand"'), 'Did you mean "stands"'),
        (FINDING.replace("summary", "sumary"), "add summary"),
        (FINDING + FINDING, "an earlier finding has this id"),
    ],
    ids=["verdict", "claim", "status", "field", "id"],
)
def test_a_mistake_in_a_finding_is_named(add_paper, finding, message):
    add_paper(finding=finding)
    with pytest.raises(InputError, match=message):
        claims.findings()


def test_a_claim_belongs_to_a_finding_of_its_own_paper(add_paper):
    add_paper(CLAIM + CLAIM.replace("heads", "tails").replace("fair", "heuristics"))
    with pytest.raises(InputError, match="a finding .*coins.tails"):
        claims.findings()
