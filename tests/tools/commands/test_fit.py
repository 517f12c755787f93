"""Each option of `fit` shows in its result, or is refused."""

import pandas as pd
import pytest

import boundedmind as bm

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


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


def test_a_pooled_fit_gets_its_options_and_is_saved(tmp_path):
    # So firm a prior leaves 3 answers in 10 to errors, which six answers share.
    prior = bm.Prior(u=(3e6, 7e6))
    options = {"method": "bayes", "answers": 9, "prior": prior, "draws": 10}
    result = bm.fit("rg16", seed=3, save=tmp_path / "fit.nc", **options)
    assert result.parameters["p_err"] == pytest.approx(0.3 / 6, abs=1e-3)
    assert len(result.draws) == 4 * 10
    assert bm.open_fit(tmp_path / "fit.nc").draws.equals(result.draws)
    assert not bm.fit("rg16", seed=4, **options).draws.equals(result.draws)


def test_one_covariate_needs_no_list_around_it():
    trials = pd.DataFrame({"id": range(8), "task": "AA1", "response": ["Aac", "NVC"] * 4})
    with_age = trials.assign(age=range(20, 28))
    result = bm.fit(with_age, method="hierarchical", covariates="age", draws=10)
    assert set(result.effects().index.get_level_values("term")) == {"age"}


@pytest.fixture
def no_sources(monkeypatch, tmp_path):
    monkeypatch.setenv("BOUNDEDMIND_SOURCES", str(tmp_path))


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bayes"},
        {"method": "bayes", "answers": 9},
        {"method": "hierarchical"},
        {"method": "hierarchical", "model": "phm_no_entailment"},
    ],
)
def test_tallies_are_enough_for_phm(no_sources, options):
    assert bm.fit("rg16", draws=10, **options).n_participants == 139


@pytest.mark.parametrize(
    "options",
    [
        {"method": "bayes", "by": "gender"},
        {"method": "hierarchical", "answers": 9},
        {"method": "hierarchical", "covariates": ["age"]},
        {"method": "hierarchical", "formula": "age"},
        {"method": "hierarchical", "model": "matching"},
    ],
)
def test_other_fits_fetch_the_single_trials(no_sources, options):
    with pytest.raises(bm.InputError, match="BOUNDEDMIND_SOURCES"):
        bm.fit("rg16", **options)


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
def test_bad_options_are_refused(options, message):
    with pytest.raises(bm.InputError, match=message):
        bm.fit("rg16", **options)
