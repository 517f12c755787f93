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


def test_a_t_value_must_also_fall_on_the_same_side_of_significance():
    assert judge(2.4, 2.1, 1, critical=2) == judge(-2.4, -2.1, 1, critical=2) == "reproduced"
    assert judge(2.4, 1.9, 1, critical=2) == judge(2.4, 3.5, 1, critical=2) == "differs"


def test_values_are_shown_to_the_places_that_the_paper_prints():
    claim = claims.check("syllogisms").claims[0]
    claim = replace(claim, paper=0.08, tolerance=0.0005, ours=0.123456, error=0.002)
    assert "<td>0.080</td><td>0.1235 ± 0.0020</td>" in claims.Ledger((claim,))._repr_html_()
