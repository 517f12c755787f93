"""Studies of a few trials, counted by hand."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from boundedmind import InputError, Study, Syllogism
from boundedmind.syllogisms.study import mood_and_kind
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS

TRIALS = pd.DataFrame(
    [
        ("zoe", "AA1", "Aac", "young"),
        ("abe", "AA1", "Aca", "old"),
        ("zoe", "OO4", "NVC", "young"),
        ("zoe", "AA1", "Aac", "young"),
        ("abe", "IE2", "Oca", "old"),
        ("max", "AA1", "Iac", None),
    ],
    columns=["person", "syllogism", "answer", "Age"],
    index=range(10, 16),
)


@pytest.fixture
def study():
    return Study.from_trials("tiny", TRIALS)


def published(row, **options):
    return Study("published", pd.DataFrame([row], ["AA1"], ANSWERS[5]), **options)


def nonzero(table):
    return {cell: value for cell, value in table.stack().items() if value}


@pytest.mark.parametrize(
    "answer, kind", [("Eac", "min"), ("O", "entailment"), ("Ica", "error"), ("NVC", "nvc")]
)
def test_kinds_of_answer(answer, kind):
    assert mood_and_kind(Syllogism("EI3"), answer) == ("IE", kind)


def test_trials_are_pooled(study):
    assert repr(study) == "<Study tiny: 3 people, 3 syllogisms, 9 answers>"
    assert study.n_trials == 6
    assert dict(study.asked) == {"AA1": 4, "IE2": 1, "OO4": 1}
    assert list(study.table.loc["AA1"]) == [0.5, 0.25, 0, 0, 0.25, 0, 0, 0, 0]


def test_five_answers_add_both_directions(study):
    expected = {("AA1", "A"): 3, ("AA1", "I"): 1, ("IE2", "O"): 1, ("OO4", "NVC"): 1}
    assert nonzero(study.counts()) == expected
    assert list(study.proportions().loc["AA1"]) == [0.75, 0.25, 0, 0, 0]


def test_trials_are_renumbered_in_a_copy_and_get_a_sitting(study):
    assert list(study.trials.index) == list(range(6))
    assert set(study.trials.sitting) == {"1"}
    assert "sitting" not in TRIALS
    assert set(Study.from_trials("later", TRIALS.assign(sitting="2")).trials.sitting) == {"2"}


@pytest.mark.parametrize(
    "given, offered", [(["A", "NVC"], 5), (["Aac", "NVC"], 9), (["NVC", "NVC"], 9)]
)
def test_the_answers_given_tell_which_were_offered(given, offered):
    study = Study.from_trials("two", TRIALS.head(2).assign(answer=given))
    assert tuple(study.table.columns) == ANSWERS[offered]


@pytest.mark.parametrize("column", ["syllogism", "answer"])
def test_an_unknown_code_is_refused(column):
    with pytest.raises(InputError, match=f'"Xac" is not an? {column}'):
        Study.from_trials("bad", TRIALS.assign(**{column: "Xac"}))


@pytest.mark.parametrize("answers", [5, 9])
def test_each_persons_counts_equal_a_count_trial_by_trial(study, answers):
    expected = np.zeros((3, 64, answers))
    for trial in TRIALS.itertuples():
        answer = trial.answer if answers == 9 else trial.answer.rstrip("ac")
        person = ["zoe", "abe", "max"].index(trial.person)
        expected[person, SYLLOGISMS.index(trial.syllogism), ANSWERS[answers].index(answer)] += 1
    people, counts = study.person_counts(answers)
    assert list(people) == ["zoe", "abe", "max"]
    assert np.array_equal(counts, expected)


def test_five_answer_trials_are_counted_as_they_are():
    study = Study.from_trials("five", TRIALS.head(2).assign(answer=["O", "NVC"]))
    _, counts = study.person_counts()
    assert counts[:, 0].tolist() == [[0, 0, 0, 1, 0], [0, 0, 0, 0, 1]]
    with pytest.raises(InputError, match="direction"):
        study.person_counts(9)


def test_tallies_are_added_over_sittings_and_spread_over_their_cells(study):
    labels = sorted({mood_and_kind(*cell) for cell in product(SYLLOGISMS, ANSWERS[5])})
    sittings = pd.MultiIndex.from_tuples(
        [("zoe", 1), ("abe", 1), ("zoe", 2)], names=["person", "sitting"]
    )
    tallies = pd.DataFrame(0, sittings, pd.MultiIndex.from_tuples(labels))
    tallies["AA", "min"] = [1, 0, 2]
    tallies["AI", "error"] = [0, 8, 0]
    tallied = replace(study, trials=None, tallies=tallies)

    people, (zoe, abe) = tallied.person_counts()
    assert list(people) == ["zoe", "abe"]
    # AA has four figures with one min-answer each. AI and IA have eight with two errors each.
    assert nonzero(pd.DataFrame(zoe, SYLLOGISMS, ANSWERS[5])) == {
        (f"AA{figure}", "A"): 3 / 4 for figure in "1234"
    }
    assert nonzero(pd.DataFrame(abe, SYLLOGISMS, ANSWERS[5])) == {
        (mood + figure, error): 8 / 16
        for mood, figure, error in product(["AI", "IA"], "1234", "AE")
    }
    with pytest.raises(InputError, match="pooled answers"):
        tallied.person_counts(9)


@pytest.mark.parametrize(
    "rows, expected",
    [
        ("as_is", [0.4, 0.2, 0.1, 0, 0.1]),
        ("renormalise", [0.5, 0.25, 0.125, 0, 0.125]),
        ("nvc_remainder", [0.4, 0.2, 0.1, 0, 0.3]),
    ],
)
def test_treatments_of_a_row_that_falls_short(rows, expected):
    study = published([0.4, 0.2, 0.1, 0, 0.1], rows=rows)
    assert list(study.proportions().loc["AA1"]) == pytest.approx(expected)
    assert study.table.loc["AA1", "NVC"] == 0.1


def test_counts_from_shares_are_whole_where_they_can_be_and_never_negative():
    study = published([0.07, 0.935, 0, 0, 0], rows="nvc_remainder", asked=pd.Series({"AA1": 100}))
    assert list(study.counts().loc["AA1"]) == [7, 93.5, 0, 0, 0]


def test_a_table_of_shares_refuses_what_needs_more():
    study = published([1, 0, 0, 0, 0])
    assert study.n_trials is None
    assert repr(study) == "<Study published: 1 syllogisms, 5 answers>"
    with pytest.raises(InputError, match="needs counts"):
        study.counts()
    with pytest.raises(InputError, match="needs each person's"):
        study.person_counts()
    with pytest.raises(InputError, match="has no column"):
        study.split("age")
    with pytest.raises(InputError, match="not a number of answers"):
        study.proportions(8)
    with pytest.raises(InputError, match="endorsement rates"):
        replace(study, endorsements=True).counts()


def test_a_split_keeps_the_order_of_labels_and_the_unlabelled(study):
    parts = study.split(" age")
    sizes = [(label, part.n_trials) for label, part in parts.items()]
    assert sizes == [("young", 3), ("old", 2), ("nan", 1)]


def test_an_exact_header_wins_over_one_in_another_case():
    study = Study.from_trials("both", TRIALS.assign(age=30))
    assert set(study.column("age")) == {30}
    with pytest.raises(InputError, match="Use person, syllogism, Age, age or sitting"):
        study.column("answer")
