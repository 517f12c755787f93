"""Theories from a file or by name, as the command line gives them."""

import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.tools import theories

MINE = """
import boundedmind as bm
from neighbour import QUANTIFIERS

print("This must not spoil the JSON.")

@bm.theory(doubt=(0, 1))
def doubting(syllogism, p):
    return dict.fromkeys(QUANTIFIERS, (1 - p["doubt"]) / 4) | {"NVC": p["doubt"]}

def bare(syllogism, p):
    return {"NVC": 1}

sceptic = bm.AsTheory(lambda syllogism: ["NVC"])
"""


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "neighbour.py").write_text('QUANTIFIERS = "AIEO"')
    (tmp_path / "my theories.py").write_text(MINE)
    return tmp_path / "my theories.py"


def test_a_theory_in_a_file_is_fitted(command, mine):
    result = command("fit", "rg16", "--model", f"{mine}:doubting", "--method", "mle")
    share = bm.load("rg16").proportions().NVC.mean()
    assert result["parameters"] == pytest.approx({"doubt": share}, abs=1e-6)
    assert result["model"] == "doubting"


def test_a_theory_that_lists_answers_is_fitted_with_lapses(mine):
    fit = bm.fit("rg16", f"{mine}:sceptic", method="mle")
    assert fit.parameters["lapse"] == pytest.approx((1 - fit.observed.NVC.mean()) * 9 / 8, abs=1e-6)
    assert list(bm.fit("rg16", "atmosphere").parameters.index) == ["lapse"]


def test_a_version_of_phm_has_a_name():
    by_name = bm.fit("rg16", "phm_no_attachment", answers=9)
    assert by_name.rmse == bm.fit("rg16", bm.PHM(attachment="off"), answers=9).rmse
    assert by_name.rmse > bm.fit("rg16", "phm", answers=9).rmse


def test_theories_in_a_file_are_compared_on_the_answers_that_they_speak_of(command, mine, tmp_path):
    trials = {"id": list("aabbcc"), "task": ["AA1", "EE1"] * 3, "response": ["Aac", "NVC"] * 3}
    pd.DataFrame(trials).to_csv(tmp_path / "study.csv", index=False)
    models = f"{mine}:doubting,{mine}:sceptic,phm_no_max,guessing"
    result = command("compare", tmp_path / "study.csv", "--models", models)
    scores = {model["name"]: model for model in result["models"]}
    assert set(scores) == {"doubting", "sceptic", "phm_no_max", "guessing"}
    assert scores["guessing"]["accuracy"] == pytest.approx(1 / 5)
    assert any("Five answers" in notice for notice in result["notices"])


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("{mine}", "write FILE.py:NAME"),
        ("{mine}:", "write FILE.py:NAME"),
        ("{mine}:doubt", 'nothing called "doubt". Use doubting'),
        ("{mine}:bare", "Put @boundedmind.theory"),
        ("absent.py:doubting", "no file absent.py"),
        ("phm_no_atachment", 'Did you mean "phm_no_attachment"'),
    ],
)
def test_a_wrong_name_is_told_the_right_ones(mine, model, words):
    with pytest.raises(bm.InputError, match=words):
        theories.for_fitting(model.format(mine=mine))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = 1\ndef broken(:", "line 2: SyntaxError"),
        ("x = 1\n\nimport no_such_package", "line 3: ModuleNotFoundError"),
        ("import boundedmind\n@boundedmind.theory\ndef x(s, p): ...", "line 2: Give @theory"),
    ],
)
def test_a_file_that_does_not_run_names_its_line(tmp_path, code, words):
    (tmp_path / "broken.py").write_text(code)
    with pytest.raises(bm.InputError, match=f"broken.py, {words}"):
        theories.for_fitting(f"{tmp_path / 'broken.py'}:x")
