"""`fit` computes nothing itself. These tests see that each option reaches the right place."""

from unittest.mock import Mock

import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.syllogisms.bayesian import hierarchical, pooled
from boundedmind.tools.commands import fit as fit_command

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

DEFAULTS = {
    "answers": 5,
    "by": None,
    "prior": bm.Prior(),
    "draws": None,
    "seed": 0,
    "progress": False,
}


@pytest.fixture
def stand_ins(monkeypatch):
    """Record the calls of the reader and of both Bayesian fitters, in place of running them."""
    calls = Mock()
    trials = pd.DataFrame([{"person": "a", "syllogism": "AA1", "answer": "Aac", "arm": "x"}])
    calls.read.return_value = bm.Study.from_trials("one trial", trials)
    monkeypatch.setattr(fit_command, "read_any", calls.read)
    monkeypatch.setattr(pooled, "fit_pooled", calls.pooled)
    monkeypatch.setattr(hierarchical, "fit_hierarchical", calls.hierarchical)
    return calls


def test_each_group_is_fitted_to_its_own_answers():
    # Only "All" premises occur, so p_A is simply the share of "All" among the answers.
    answers = ["Aac"] * 3 + ["NVC"] + ["Aac"] + ["NVC"] * 3
    trials = pd.DataFrame(
        {"id": list("abcdefgh"), "task": "AA1", "response": answers, "arm": list("xxxxyyyy")}
    )
    result = bm.fit(trials, by="arm")
    assert result.parameters["p_A"] == pytest.approx(4 / 8)
    assert result.groups["x"].parameters["p_A"] == pytest.approx(3 / 4)
    assert result.groups["y"].parameters["p_A"] == pytest.approx(1 / 4)
    assert bm.fit(trials).groups == {}
    assert not any("no value" in notice for notice in result.notices)
    with_blanks = bm.fit(trials.assign(arm=[*"xxxxyy", "", ""]), by="arm")
    assert any('2 trials have no value of "arm"' in notice for notice in with_blanks.notices)


def test_a_pooled_fit_gets_its_options_and_is_saved(stand_ins, tmp_path):
    options = {"answers": 9, "by": "arm", "prior": bm.Prior(u=(2, 20)), "draws": 10, "seed": 3}
    options |= {"progress": True, "sampler": "nuts"}
    result = bm.fit("data", method="bayes", save=tmp_path / "fit.nc", **options)
    stand_ins.pooled.assert_called_once_with(stand_ins.read.return_value, **options)
    assert result is stand_ins.pooled.return_value
    result.save.assert_called_once_with(tmp_path / "fit.nc")


@pytest.mark.parametrize(
    ("given", "passed"), [(None, ()), ("age", ["age"]), (["age", "arm"], ["age", "arm"])]
)
def test_a_hierarchical_fit_gets_its_options_and_the_defaults(stand_ins, given, passed):
    result = bm.fit("data", method="hierarchical", population="trait", covariates=given)
    stand_ins.hierarchical.assert_called_once_with(
        stand_ins.read.return_value,
        None,
        population="trait",
        covariates=passed,
        formula=None,
        **DEFAULTS,
    )
    result.save.assert_not_called()


@pytest.mark.parametrize(
    ("options", "needed"),
    [
        ({"method": "bayes"}, False),
        ({"method": "bayes", "answers": 9}, False),
        ({"method": "bayes", "by": "arm"}, True),
        ({"method": "hierarchical"}, False),
        ({"method": "hierarchical", "answers": 9}, True),
        ({"method": "hierarchical", "covariates": ["age"]}, True),
        ({"method": "hierarchical", "formula": "age"}, True),
        ({"method": "hierarchical", "model": "phm_no_entailment"}, False),
        ({"method": "hierarchical", "model": "matching"}, True),
    ],
)
def test_single_trials_are_fetched_only_when_needed(stand_ins, options, needed):
    bm.fit("rg16", **options)
    stand_ins.read.assert_called_once_with("rg16", need_trials=needed)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"draws": 100}, "draws does not apply to the method rmse. Use bayes or hierarchical"),
        ({"method": "bayes", "formula": "arm"}, "formula does not apply"),
        ({"method": "bayes", "population": "beta"}, "population does not apply"),
        ({"method": "hierarchical", "sampler": "nuts"}, "sampler does not apply"),
        ({"method": "bayes", "draws": 9}, "at least 10 draws"),
        ({"method": "bayes", "seed": -1}, "seed of 0 or more"),
        ({"method": "bayes", "save": "."}, "is a folder"),
    ],
)
def test_bad_options_are_refused_before_anything_is_read(stand_ins, options, message):
    with pytest.raises(bm.InputError, match=message):
        bm.fit("data", **options)
    stand_ins.read.assert_not_called()
