from dataclasses import replace

import pytest

from boundedmind import claims, datasets
from boundedmind.claims.ledger import judge


def test_every_verdict_is_as_expected(command):
    rows = command("claims")["claims"]
    assert len({row["id"] for row in rows}) == len(datasets.toml("claims")["claim"])
    assert [row["id"] for row in rows if row["verdict"] != row["expected"]] == []
    assert all(row["reason"] for row in rows if row["verdict"] != "reproduced")


def test_a_changed_verdict_fails():
    changed = replace(claims.check("ablation").claims[0], verdict="differs")
    with pytest.raises(AssertionError, match=changed.id):
        claims.Ledger((changed,)).verify()


def test_verdicts():
    assert judge(0.35, 0.3549, 0.005) == judge("G1", "G1", None) == "reproduced"
    assert judge(0.35, 0.3551, 0.005) == judge(True, False, None) == "differs"
    assert judge(0.35, None, 0.005) == "not_testable"
