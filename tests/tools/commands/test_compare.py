import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import boundedmind as bm
from boundedmind import datasets
from boundedmind.syllogisms.fitting import simulation
from boundedmind.syllogisms.prediction import entrants, rivals, scoring, sequences
from boundedmind.syllogisms.prediction.comparison import trial_interval
from boundedmind.syllogisms.task import SYLLOGISMS

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


@pytest.mark.parametrize("name", ["atmosphere", "matching"])
def test_rules_give_the_published_predictions(name):
    for syllogism in SYLLOGISMS:
        assert set(rivals.THEORIES[name](syllogism)) == set(rivals.published(name)[syllogism])


def test_transset_mirrors_when_the_premises_are_swapped():
    from boundedmind.syllogisms.task import mirrored

    for s in SYLLOGISMS:
        assert rivals.transset(s.swapped()) == [mirrored(a) for a in rivals.transset(s)]


def test_stored_accuracies_are_those_of_the_pooled_table():
    stored = datasets.table("contest_scores").query("study == 'rg16' and noise == 'uniform'")
    stored = stored.query("protocol == 'ten folds' and adapting").set_index("name").accuracy
    shares = bm.load("rg16").proportions(9).to_numpy()
    for name, theory in rivals.THEORIES.items():
        allowed = rivals.allowed(theory)
        expected = ((allowed * shares).sum(axis=1) / allowed.sum(axis=1)).mean()
        assert stored[name] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", entrants.ENTRANTS)
def test_no_predictor_sees_the_present_or_the_future(coded, name):
    people = sequences.Sequences.of(bm.read(coded))
    fold, predictor = np.array([-1] * 6 + [0, 0]), entrants.entries(name, 9)[name]
    answers, syllogisms = people.answers.copy(), people.syllogisms.copy()
    answers[6, 20:], syllogisms[6, 21:] = (answers[6, 20:] + 1) % 9, syllogisms[6, :20:-1]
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


def test_with_equal_trials_the_interval_is_the_paired_t_interval(rng):
    values = rng.normal(size=(12, 5))
    found = trial_interval(values.ravel(), np.repeat(np.arange(12), 5))
    assert found[1:] == pytest.approx(
        stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    )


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


@pytest.mark.parametrize("models", [["habits", "phm"], ["most_frequent", "transset"]])
def test_ccobra_runs_two_of_our_models(coded, tmp_path, models):
    pytest.importorskip("ccobra")
    held = coded.id.unique()[-3:]
    train, test = (bm.read(coded[coded.id.isin(held) == side]) for side in (False, True))
    benchmark = bm.write_benchmark(tmp_path, train, test, models)
    assert bm.read(tmp_path / "test.csv").table.equals(test.table)
    runner = "from ccobra.benchmark.runner import entry_point; entry_point()"
    options = [benchmark, "-o", "none", "-s", tmp_path / "scores.csv"]
    subprocess.run([sys.executable, "-c", runner, *options], check=True, capture_output=True)
    theirs, ours = pd.read_csv(tmp_path / "scores.csv"), bm.compare(coded, models, test=held)
    for name in models:
        hits, mine = theirs[theirs.model == name].score_response, ours.measure("accuracy", name)
        untied = (mine == 0) | (mine == 1)
        assert untied.mean() > 0.5 and hits[untied].tolist() == mine[untied].tolist()
