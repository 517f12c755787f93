from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.errors import InputError
from boundedmind.syllogisms.fitting import simulation
from boundedmind.syllogisms.prediction import entrants, predictors, scoring, sequences
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


@pytest.mark.parametrize("name", entrants.ENTRANTS)
def test_no_predictor_sees_the_present_or_the_future(coded, name):
    people = sequences.Sequences.of(bm.read(coded))
    fold = np.array([-1] * 6 + [0, 0])
    predictor = entrants.entries(name, 9)[name]
    # Change one person's answers from trial 20 on, their later syllogisms, and another person.
    answers = people.answers.copy()
    syllogisms = people.syllogisms.copy()
    answers[6, 20:] = (answers[6, 20:] + 1) % 9
    syllogisms[6, 21:] = syllogisms[6, :20:-1]
    answers[7] = (answers[7] + 1) % 9
    before = scoring.cross_validate(predictor, people, fold)
    after = scoring.cross_validate(
        predictor, replace(people, answers=answers, syllogisms=syllogisms), fold
    )
    assert np.array_equal(before[0][:21], after[0][:21]) and np.array_equal(before[1], after[1])
    assert np.allclose(before[0].sum(axis=1), 1, atol=1e-5) and before[0].min() > 0


def test_scores_agree_with_a_count_by_hand(command, coded, inputs, tmp_path):
    result = command("compare", inputs / "coded.csv", "--export", tmp_path / "p.csv")
    scores = {model["name"]: model for model in result["models"]}
    hits, losses = [], []
    for trial in coded.itertuples():
        others = coded[(coded.id != trial.id) & (coded.task == trial.task)].response
        hits.append((trial.response in set(others.mode())) / len(others.mode()))
        losses.append(-np.log(((others == trial.response).sum() + 0.5) / (len(others) + 4.5)))
    assert scores["most_frequent"]["accuracy"] == pytest.approx(np.mean(hits))
    assert scores["most_frequent"]["log_loss"] == pytest.approx(np.mean(losses))
    assert scores["guessing"]["log_loss"] == pytest.approx(np.log(9))
    rows = pd.read_csv(tmp_path / "p.csv").query("model == 'phm' and adapting")
    given = [row[f"p_{row.answer}"] for _, row in rows.iterrows()]
    assert -np.log(given).mean() == pytest.approx(scores["phm"]["log_loss"])
    assert rows.groupby("person").fold.nunique().max() == 1 and rows.fold.nunique() == 8


def test_adapting_finds_people_who_differ(rng):
    eager = np.arange(20) % 2
    people = pd.DataFrame({f"p_{q}": 0.1 + 0.7 * eager for q in "AIEO"}).assign(
        p_ent=0.05, p_err=0.02
    )
    result = bm.compare(simulation.simulate(bm.PHM().table(9), people, rng), ["habits", "phm"])
    assert (result.scores().log_loss < result.scores(adapt=False).log_loss - 0.15).all()
    bins = result.calibration().loc["phm"]  # the model that made the data
    assert np.average((bins.predicted - bins.observed).abs(), weights=bins.n) < 0.02


def test_own_theories_and_each_persons_best():
    theories = {"nothing": lambda s: ["NVC"], "copy": lambda s: [s[0] + "ac"]}
    rows = [
        (f"{name} {i}", s, f(s)[0])
        for name, f in theories.items()
        for i in (1, 2)
        for s in SYLLOGISMS
    ]
    result = bm.compare(pd.DataFrame(rows, columns=["id", "task", "response"]), theories)
    assert result.best_theories().theory.tolist() == ["nothing", "nothing", "copy", "copy"]
    assert result.scores().accuracy.tolist() == [0.5, 0.5]


def test_five_answers_and_ragged_people(coded):
    ragged = coded.assign(response=coded.response.str.replace("ac|ca", "", regex=True))[10:-25]
    scores = bm.compare(ragged.sample(frac=1, random_state=0)).scores()
    assert scores.notna().all(axis=None) and scores.log_loss["guessing"] == pytest.approx(np.log(5))


def small_study(n_people):
    """People numbered from 0, who each answered one syllogism."""
    trials = pd.DataFrame({"person": map(str, range(n_people)), "syllogism": "AA1"})
    return Study.from_trials("small", trials.assign(answer="Aac"))


def test_small_study_folds_are_even_and_follow_the_seed():
    study = small_study(23)
    result = bm.compare(study, "guessing")
    fold = result.predictions().fold
    assert sorted(result.predictions().groupby("fold").person.nunique()) == [2] * 7 + [3] * 3
    assert result.settings == {"answers": 9, "folds": 10, "noise": "uniform", "seed": 0}
    assert fold.equals(bm.compare(study, "guessing", seed=0).predictions().fold)
    assert not fold.equals(bm.compare(study, "guessing", seed=1).predictions().fold)


def test_small_study_with_named_people_scores_only_them():
    result = bm.compare(small_study(4), "most_frequent", test=["3", 1, "1"])
    assert result.trials.person.tolist() == ["1", "3"]
    assert result.settings["folds"] == 1
    (notice,) = result.notices
    assert "only 2 people" in notice
    # Both of the others said Aac, and each of the nine answers has half a count more.
    assert result.scores().log_loss.item() == pytest.approx(-np.log(2.5 / 6.5))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": ["7"]}, 'no person "7"'),
        ({"test": []}, "at least one person"),
        ({"test": ["0", "1"]}, "leave at least one"),
        ({"seed": -1}, "seed of 0 or more"),
    ],
)
def test_small_study_with_bad_options_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        bm.compare(small_study(2), "guessing", **options)


@pytest.mark.parametrize(("n_people", "noticed"), [(9, True), (10, False)])
def test_small_study_says_when_each_person_is_a_fold(n_people, noticed):
    notices = bm.compare(small_study(n_people), "guessing").notices
    assert any("one at a time" in notice for notice in notices) == noticed


@pytest.mark.parametrize(
    ("name", "n_people", "noticed"),
    [("habits", 1002, True), ("habits", 1001, False), ("other", 1002, False)],
)
def test_small_study_says_when_habits_sees_a_sample(name, n_people, noticed):
    notices = bm.compare(small_study(n_people), {name: predictors.guessing}, test=["0"]).notices
    assert any("drawn at random" in notice for notice in notices) == noticed


def test_small_study_that_is_bundled_is_compared_on_its_single_trials(monkeypatch):
    def fetched(name):
        return small_study(3).trials

    monkeypatch.setattr("boundedmind.syllogisms.bundled._source_trials", fetched)
    assert len(bm.compare("rg16", "guessing").trials) == 3


def test_small_study_is_exported(tmp_path):
    bm.compare(small_study(2), "guessing", export=tmp_path / "p.csv")
    assert pd.read_csv(tmp_path / "p.csv").p_NVC.tolist() == pytest.approx([1 / 9] * 4)


def test_a_line_in_entrants_is_all_that_a_new_theory_needs(
    monkeypatch, command, coded, inputs, tmp_path
):
    monkeypatch.setitem(entrants.ENTRANTS, "sceptic", lambda syllogism: ["NVC"])
    [scores] = command("compare", inputs / "coded.csv", "--models", "sceptic")["models"]
    assert scores["accuracy"] == pytest.approx((coded.response == "NVC").mean())
    assert "sceptic" in entrants.entries(None, 9)
    study = bm.read(coded)
    assert "sceptic" in bm.write_benchmark(tmp_path, study, study, ["sceptic"]).read_text()


@pytest.mark.parametrize("test", ["12", 12, ["12"]])
def test_one_id_holds_out_that_person(test):
    result = bm.compare(small_study(13), "most_frequent", test=test)
    assert set(result.predictions().person) == {"12"}


def test_a_comparison_says_what_was_read(coded):
    assert bm.compare(coded, "guessing").provenance.used == len(coded)
