import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtr

import boundedmind as bm
from boundedmind.inference.posteriors import DRAW, label_draws
from boundedmind.provenance import Provenance
from boundedmind.syllogisms.bayesian.planning import pilots
from boundedmind.syllogisms.bayesian.posterior import Posterior
from boundedmind.syllogisms.bayesian.tree import BRANCHES, to_parameters
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.tools.commands import plan

POOLED = Path(__file__).parents[2] / "formats" / "fit-1.nc"
ONE_PLAN = {"parameters": "p_I", "difference": 0.1, "trials": 64}


@bm.theory(doubt=(0, 1))
def doubting(syllogism, p):
    return {"A": 1 - p["doubt"], "NVC": p["doubt"]}


def pilot_with(centre, spread, correlation=None, **about):
    """A hierarchical fit with a single draw."""
    pooled = bm.open_fit(POOLED)
    variables = {
        "centre": ((*DRAW, "branch"), np.array([[centre]])),
        "spread": ((*DRAW, "branch"), np.array([[spread]])),
    }
    if correlation is not None:
        variables["correlation"] = ((*DRAW, "branch", "other"), np.array([[correlation]]))
    arrays = pooled.arrays | {"posterior": label_draws(**variables)}
    return Posterior.from_arrays(arrays, pooled.about | {"method": "hierarchical"} | about)


def like_rg16(share_of_spread=1, **about):
    population = pilots.rg16().population
    spread = np.sqrt(np.diag(population.covariance))
    correlation = population.covariance / np.outer(spread, spread)
    return pilot_with(ndtr(population.location), share_of_spread * spread, correlation, **about)


def test_the_command_needs_no_options(command):
    result = command("plan")
    assert result["format_version"] == 1
    assert not {"read", "syllogisms"} & set(result)
    assert len(result["plans"]) == len(PARAMETERS) * 4
    for row in result["plans"]:
        assert row["difference"] == pytest.approx(row["deviation"] / 2)
        assert 0.8 <= row["power"] < 0.81
    assert "half the standard deviation" in result["assumed"][0]


def test_choosing_gives_distinct_codes_and_as_many_trials(command):
    result = command("plan", "--choose", 16, "--parameter", "p_O", "--parameter", "p_A,p_I")
    assert len(set(result["syllogisms"]) & set(SYLLOGISMS)) == 16
    planned = [(row["parameter"], row["trials"]) for row in result["plans"]]
    assert planned == [("p_O", 16), ("p_A", 16), ("p_I", 16)]


def test_a_set_says_what_it_cannot_identify():
    result = bm.plan_study(parameters="p_O", choose=4)
    assert "cannot identify p_A, p_I and p_E" in result.notices[0]


def test_a_plan_that_no_study_could_meet_has_no_number():
    result = bm.plan_study(parameters=["p_E", "p_ent"], difference=1e-4, trials=[3, 5])
    assert result.people.isna().all(axis=None)
    assert "p_E and p_ent have no number" in result.notices[0]
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["plans"][0]["people"] is None
    assert "NA" not in repr(result) + result._repr_html_()


def test_people_give_the_power_that_asked_for_them(command):
    options = ["plan", "--parameters", "p_A", "--difference", "-0.1", "--trials", 21]
    (needed,) = command(*options, "--power", 0.9)["plans"]
    (fewer,) = command(*options, "--people", needed["people"] - 1)["plans"]
    assert fewer["power"] < 0.9 <= needed["power"]


def test_the_table_keeps_the_order_asked_for():
    result = bm.plan_study(parameters=["p_O", "p_A"], trials=[40, 8])
    assert result.people.stack().tolist() == [row.people for row in result.rows]
    assert result.people.loc["p_O", 8] > result.people.loc["p_A", 40]


def test_text_and_html_show_the_people_and_the_analysis():
    result = bm.plan_study(**ONE_PLAN, paired=True)
    for shown in (repr(result), result._repr_html_()):
        assert str(result.people.loc["p_I", 64]) in shown
        assert result.command in shown
        assert "retest" in shown


def test_a_saved_fit_of_format_1_is_the_population(command, tmp_path):
    like_rg16().save(tmp_path / "pilot.nc")
    saved = command("plan", tmp_path / "pilot.nc", "--parameter", "p_I", "--trials", 64)
    stored = bm.plan_study(parameters="p_I", trials=64).to_dict()
    assert saved["plans"][0] == pytest.approx(stored["plans"][0])


def test_a_small_or_doubtful_pilot_is_said_to_be_so():
    assert not bm.plan_study(like_rg16(), **ONE_PLAN).notices
    doubtful = like_rg16(n_participants=8, notices=["It fits poorly."])
    poor_fit, small = bm.plan_study(doubtful, **ONE_PLAN).notices
    assert poor_fit == "In the pilot: It fits poorly."
    assert "8 people" in small


def test_a_beta_pilot_keeps_its_means():
    centre = np.array([0.8, 0.5, 0.4, 0.3, 0.2, 0.1])
    result = bm.plan_study(pilot_with(centre, np.full(len(BRANCHES), 0.5)), trials=16)
    assert result.summary()["mean"].to_numpy() == pytest.approx(to_parameters(centre), abs=1e-3)
    assert "--population trait" in result.notices[0]


def test_a_paired_pilot_says_how_changes_vary():
    change = pilots.rg16().population.covariance
    # Changes that vary as much as scores do leave three quarters of the variance to the levels.
    pilot = like_rg16(np.sqrt(0.75), slopes={"day": change.tolist()}, contrasts={"day": "days"})
    from_pilot = bm.plan_study(pilot, **ONE_PLAN, paired=True)
    as_given = bm.plan_study(**ONE_PLAN, paired=True, change_spread=1)
    overruled = bm.plan_study(pilot, **ONE_PLAN, paired=True, change_spread=0.2)
    assert from_pilot.rows[0].power == pytest.approx(as_given.rows[0].power)
    assert "as in the pilot (days)" in from_pilot.assumed[-1]
    assert overruled.rows[0].people < from_pilot.rows[0].people


def test_a_pilot_of_another_theory_plans_for_that_theory():
    pilot = pilot_with([0.3], [0.5], [[1.0]])
    pilot.about["model"] = doubting.model().to_dict()
    result = bm.plan_study(pilot, trials=10)
    assert list(result.people.index) == ["doubt"]
    assert result.command.startswith("boundedmind fit DATA --method hierarchical ")
    assert " --model FILE.py:doubting " in result.command


def test_data_are_fitted_first_and_the_result_says_what_was_read(command, monkeypatch):
    read = Provenance({"answer": "given"}, rows=10, used=9).to_dict()
    calls = []

    def fit(data, **options):
        calls.append((data, options))
        return like_rg16(read=read)

    monkeypatch.setattr(plan, "fit", fit)
    result = command("plan", "a.csv", "--column", "answer=given", "--parameter", "p_A")
    ((data, options),) = calls
    assert data == "a.csv"
    assert options["method"] == "hierarchical"
    assert options["columns"] == {"answer": "given"}
    assert list(result)[0] == "read"


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ([POOLED], "--method hierarchical"),
        (["missing.nc"], "--save"),
        (["co99"], "one trial a row"),
        (["--model", "phm_lean"], "Give the pilot's data"),
        ([POOLED, "--figures", "scholastic"], "figures cannot apply"),
        (["--parameter", "p_i"], "p_I"),
        (["--parameter", ","], "at least one"),
        (["--parameter", "p_A", "--difference", 0.5], "Give a difference between"),
        (["--difference", 0], "other than 0"),
        (["--difference", "nan"], "other than 0"),
        (["--trials", "16,0"], "whole number from 1"),
        (["--choose", 65], "from 1 to 64"),
        (["--power", 80], "as 0.8"),
        (["--people", 1], "from 2"),
        (["--people", 20, "--power", 0.9], "or --people"),
        (["--change-spread", 0.5], "Add --paired"),
        (["--paired", "--change-spread", 2], "below 2"),
    ],
)
def test_refusals_name_the_fix(refusal, arguments, advice):
    assert advice in refusal("plan", *arguments)
