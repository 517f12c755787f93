"""A comparison small enough to score by hand.

Ann and Bob are held out, and Tom is only trained on. "sharp" gives the answer of each trial the
probabilities in `SHARP` when it adapts. The baseline, and "sharp" when it does not adapt, have one
row for each fold.
"""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from boundedmind.inference.intervals import trial_interval
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study

TRIALS = [
    ("bob", "AA1", "A", "x"),
    ("tom", "AA1", "E", "x"),
    ("ann", "AA1", "I", "y"),
    ("bob", "EE3", "NVC", "y"),
    ("ann", "II3", "O", "y"),
]
# Bob's two trials and then Ann's, with the answers A, I, E, O and NVC.
SHARP = np.array(
    [
        [0.82, 0.06, 0.06, 0.06, 0.00],
        [0.00, 0.00, 0.00, 0.00, 1.00],
        [0.13, 0.48, 0.13, 0.13, 0.13],
        [0.63, 0.06, 0.06, 0.25, 0.00],
    ]
)
SHARP_LOSS = -np.log([0.82, 1.0, 0.48, 0.25])
EVEN_LOSS = np.log(5)


def comparison_of(rows, fold, results, models=None, **columns):
    trials = pd.DataFrame(rows, columns=["person", "syllogism", "answer", "arm"]).assign(**columns)
    study = Study.from_trials("tiny", trials)
    return Comparison.of(
        study, Sequences.of(study), np.array(fold), models or tuple(results), results
    )


def even(n_trials, n_folds=2):
    return np.full((n_trials, 5), 0.2), np.full((n_folds, 64, 5), 0.2)


@pytest.fixture
def result():
    fixed = np.empty((2, 64, 5))
    fixed[0] = [0.6, 0.1, 0.1, 0.1, 0.1]
    fixed[1] = [0.1, 0.1, 0.6, 0.1, 0.1]
    fixed[1, 0] = [0.4, 0.3, 0.1, 0.1, 0.1]
    return comparison_of(TRIALS, [1, -1, 0], {"most_frequent": even(4), "sharp": (SHARP, fixed)})


def test_the_interval_is_the_cluster_robust_one(rng):
    import statsmodels.api as sm

    person = np.repeat([0, 2, 3, 7], [5, 1, 9, 3])
    values = rng.normal(size=len(person)) + person
    ols = sm.OLS(values, np.ones(len(values)))
    robust = ols.fit(cov_type="cluster", cov_kwds={"groups": person}, use_t=True)
    assert trial_interval(values, person) == pytest.approx([values.mean(), *robust.conf_int()[0]])


@pytest.mark.parametrize("n_people", [2, 12])
def test_with_equal_trials_the_interval_is_the_paired_t_interval(rng, n_people):
    values = rng.normal(size=(n_people, 5))
    found = trial_interval(values.ravel(), np.repeat(np.arange(n_people), 5))
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected)


def test_one_person_gives_no_interval():
    found = trial_interval(np.array([1.0, 2.0]), np.array([3, 3]))
    assert found == pytest.approx((1.5, np.nan, np.nan), nan_ok=True)


def test_the_better_model_comes_first_and_has_positive_gains(result):
    scores = result.scores()
    assert scores.index.tolist() == ["sharp", "most_frequent"]
    sharp = scores.loc["sharp"]
    assert sharp.accuracy == 0.75
    assert sharp.accuracy_gain == pytest.approx(0.55)
    assert sharp.log_loss == pytest.approx(SHARP_LOSS.mean())
    assert sharp.log_loss_gain == pytest.approx(EVEN_LOSS - SHARP_LOSS.mean())

    # Bob gains 0.8 and Ann 0.3, and t with one degree of freedom is 12.706.
    assert sharp.accuracy_gain_low == pytest.approx(0.55 - 12.706 * 0.25, abs=1e-3)
    assert sharp.accuracy_gain_high == pytest.approx(0.55 + 12.706 * 0.25, abs=1e-3)


def test_gains_can_be_over_another_model(result):
    gain = result.scores(against="sharp").accuracy_gain
    assert gain.to_dict() == pytest.approx({"sharp": 0, "most_frequent": -0.55})


def test_without_adapting_a_trial_gets_the_row_of_its_fold_and_syllogism(result):
    losses = -np.log([0.4, 0.1, 0.1, 0.1])
    assert result.measure("log_loss", "sharp", adapt=False) == pytest.approx(losses)
    sharp = result.scores(adapt=False).loc["sharp"]
    assert sharp.accuracy == 0.25
    assert sharp.log_loss_gain == pytest.approx(EVEN_LOSS - losses.mean())


def test_without_adapting_the_other_model_does_not_adapt_either(result):
    gain = result.scores(adapt=False, against="sharp").accuracy_gain
    assert gain["most_frequent"] == pytest.approx(0.2 - 0.25)


@pytest.mark.parametrize(
    ("what", "accuracy"),
    [
        ("validity", {"valid": 1, "no valid conclusion": 0.5}),
        ("figure", {1: 1, 3: 0.5}),
        ("arm", {"x": 1, "y": 2 / 3}),
    ],
)
def test_scores_by_group(result, what, accuracy):
    assert result.by(what).accuracy["sharp"].to_dict() == pytest.approx(accuracy)


def test_steps_are_grouped_in_eights():
    rows = [("ann", "AA1", "A", "x")] * 8 + [("ann", "AA1", "I", "x")] * 9
    always_all = np.tile([0.6, 0.1, 0.1, 0.1, 0.1], (17, 1))
    result = comparison_of(rows, [0], {"all": (always_all, None)})
    assert result.by("step").accuracy["all"].to_dict() == {8: 1, 16: 0, 24: 0}


def test_each_person_is_scored_in_order_of_appearance(result):
    accuracy = result.each_person().accuracy["sharp"]
    assert list(accuracy.items()) == [("bob", 1), ("ann", 0.5)]


@pytest.mark.parametrize("theories", [("sharp", "ann's"), ("even", "sharp", "ann's")])
def test_the_best_theory_and_its_lead_leave_out_what_is_no_theory(result, theories):
    anns = np.tile([0.05, 0.4, 0.05, 0.4, 0.1], (4, 1))
    perfect = np.eye(5)[[0, 4, 1, 3]]
    others = {"even": even(4), "ann's": (anns, None), "habits": (perfect, None)}
    result = comparison_of(TRIALS, [1, -1, 0], result.held_out | others, ("habits", *theories))
    best = result.best_theories()
    assert best.theory.to_dict() == {"bob": "sharp", "ann": "ann's"}
    assert best.index.tolist() == ["bob", "ann"]
    assert best.log_loss["ann"] == pytest.approx(-np.log(0.4))
    assert best.lead["ann"] == pytest.approx(SHARP_LOSS[2:].mean() + np.log(0.4))


def test_of_two_equal_theories_the_first_listed_is_best():
    result = comparison_of(TRIALS, [1, -1, 0], {"zeal": even(4), "apathy": even(4)})
    assert result.best_theories().theory.tolist() == ["zeal", "zeal"]


def test_one_theory_alone_is_nobodys_best(result):
    assert result.best_theories().empty


def test_calibration_by_hand(result):
    bins = result.calibration().loc["sharp"]
    assert bins.n.to_dict() == {0: 11, 1: 4, 2: 1, 4: 1, 6: 1, 8: 1, 9: 1}
    assert bins.predicted.tolist() == pytest.approx([0.3 / 11, 0.13, 0.25, 0.48, 0.63, 0.82, 1])
    assert bins.observed.tolist() == [0, 0, 1, 1, 0, 1, 1]


def test_calibration_counts_the_share_of_answers_given(result):
    assert result.calibration().loc["most_frequent"].observed.to_dict() == {2: 0.2}


@pytest.mark.parametrize(
    ("syllogisms", "sittings", "agreement"),
    [
        ("AA1 AA2 AA3 AA4 AA1 AA2 AA3 AA4", "11112222", 0.25),
        ("AA1 AA2 AA3 AA4 AA1 AA2 AA3 AA4", "11111111", None),
        ("AA1 AA2 AA3 AA4 AI1 AI2 AI3 AI4", "11112222", None),
    ],
)
def test_a_ceiling_of_ones_own_needs_syllogisms_asked_again(syllogisms, sittings, agreement):
    rows = [("ann", code, answer, "x") for code, answer in zip(syllogisms.split(), "AAAAAIII")]
    ceiling = comparison_of(rows, [0], {}, sitting=list(sittings)).ceiling()
    if agreement is None:
        assert ceiling.index.tolist() == ["retest study"]
    else:
        assert ceiling.loc["these data"].to_dict() == {"low": 0.25, "high": 0.5}


def test_predictions_are_labelled_with_their_trial_and_way_of_predicting(result):
    rows = result.predictions().query("model == 'sharp'")
    adapting = rows[rows.adapting]
    assert adapting.person.tolist() == ["bob", "bob", "ann", "ann"]
    assert adapting.step.tolist() == [1, 2, 1, 2]
    assert adapting.fold.tolist() == [2, 2, 1, 1]
    assert adapting.syllogism.tolist() == ["AA1", "EE3", "AA1", "II3"]
    assert adapting.answer.tolist() == ["A", "NVC", "I", "O"]
    assert np.array_equal(adapting.filter(like="p_"), SHARP)
    assert rows[~rows.adapting].p_A.tolist() == [0.4, 0.1, 0.6, 0.6]


def test_the_json_puts_each_table_under_its_own_key(result):
    found = result.to_dict()
    assert (found["format_version"], found["n_participants"], found["n_trials"]) == (1, 2, 4)

    def of_sharp(key):
        return [row for row in found[key] if row["name"] == "sharp"]

    assert of_sharp("models")[0]["accuracy"] == 0.75
    assert of_sharp("without_adapting")[0]["accuracy"] == 0.25
    by_validity = {row["validity"]: row["accuracy"] for row in of_sharp("by_validity")}
    assert by_validity == {"valid": 1, "no valid conclusion": 0.5}
    assert {row["figure"]: row["accuracy"] for row in of_sharp("by_figure")} == {1: 1, 3: 0.5}


def test_the_summary_puts_each_table_under_its_own_title(result):
    heading, *sections = repr(result).split("\n\n")
    assert heading == "tiny: 2 people, 4 trials, 5 answers, held out"
    sharp = {}
    for section in sections:
        title, *lines = section.splitlines()
        sharp[title.split()[0]] = [line.split()[1:] for line in lines if line.startswith("sharp")]
    assert sharp["Adapting"][0][:2] == ["0.750", "0.550"]
    assert sharp["Without"][0][:2] == ["0.250", "0.050"]
    assert sharp["Accuracy"] == [["0.500", "1.000", "1.000", "0.500"]]
    # The bins' gaps, each times its size, are 0.3, 0.52, 0.75, 0.52, 0.63, 0.18 and 0.
    assert sharp["Calibration:"] == [[f"{2.9 / 20:.3f}"]]
