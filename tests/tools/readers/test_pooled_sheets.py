"""Tables small enough to work out by hand."""

from itertools import cycle

import numpy as np
import pytest

from boundedmind import InputError, load, read
from boundedmind.syllogisms.task import SYLLOGISMS

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

FIVE = "syllogism,A,I,E,O,NVC\n"
WITH_MOST = "syllogism,A,M,F,O,NVC\n"


def test_counts_are_added_and_put_in_order(read_text):
    study = read_text("""
        syllogism,NVC,No,Some not,Some,All,n
        EI2,1,2,3,4,0,10
        AA1,0,0,0,1,2,3
        AA1,1,0,,0,4,5
        AA2,0,0,0,0,0,0
        Total,2,2,3,5,6,18
    """)
    assert study.counts().index.tolist() == ["AA1", "EI2"]
    assert study.counts().to_numpy().tolist() == [[6, 1, 0, 0, 1], [0, 4, 2, 3, 1]]
    assert (study.n_trials, study.n_participants, study.endorsements) == (18, None, False)
    assert study.notices == (
        "1 rows of totals were skipped (row 6).",
        "These columns were ignored: n.",
        "1 rows have empty cells, which were read as 0 (row 4).",
        "1 rows have no answers, and were taken as not asked (row 5).",
        "1 rows repeat a syllogism, and their counts were added (row 4).",
        "Only 2 of the 64 syllogisms were answered.",
    )


def test_a_complete_table_needs_no_notice(inputs):
    assert read(inputs / "counts.csv").notices == ()


def test_n_is_nvc_only_where_no_other_column_is(read_text):
    assert read_text("code,A,I,E,O,N\nAA1,3,0,0,0,1").table.loc["AA1", "NVC"] == 1 / 4
    assert read_text("code,N,A,I,E,O,NVC\nAA1,5,3,0,0,0,2").table.loc["AA1", "NVC"] == 2 / 5


def test_syllogisms_need_not_be_in_the_first_column(read_text):
    study = read_text("A,I,E,O,NVC,task\n3,1,0,0,0,IA4", figures="scholastic")
    assert study.table.index.tolist() == ["IA1"]


@pytest.mark.parametrize(
    ("cells", "n", "shares", "asked"),
    [
        ("6,2,0,0,0", None, [0.75, 0.25], 8),
        ("6,2,0,0,0", 4, [0.75, 0.25], 8),
        ("0.75,0.25,0,0,0", 20, [0.75, 0.25], 20),
        ("0.75,0.25,0,0,0", None, [0.75, 0.25], None),
        ("62.5,37.5,0,0,0", 8, [0.625, 0.375], 8),
        ("60%,30%,0,0,0", 10, [0.6, 0.3], 10),
        # A few rows of whole numbers could be counts or percentages if they sum to 50 to 150.
        ("36,12,0,0,0", None, [0.75, 0.25], 48),
        ("54,18,0,0,0", None, [0.54, 0.18], None),
        ("72,24,0,0,0", None, [0.72, 0.24], None),
        ("72,25,0,0,0", None, [0.72, 0.25], None),
        ("78,25,0,0,0", None, [0.78, 0.25], None),
        ("78,26,0,0,0", None, [0.78, 0.26], None),
        ("81,27,0,0,0", None, [0.81, 0.27], None),
        ("105,35,0,0,0", None, [0.75, 0.25], 140),
        # They are counts if they sum to the number of people, and not if they exceed it.
        ("72,24,0,0,0", 96, [0.75, 0.25], 96),
        ("54,18,0,0,0", 19, [0.54, 0.18], 19),
        ("85,30,0,0,0", 30, [0.85, 0.3], 30),
        # A single 1 is one answer, or everybody's if we know how many there were.
        ("1,0,0,0,0", None, [1, 0], 1),
        ("1,0,0,0,0", 20, [1, 0], 20),
        # Sums from a half to one and a half pass as shares.
        ("0.25,0.25,0,0,0", None, [0.25, 0.25], None),
        ("0.75,0.75,0,0,0", None, [0.75, 0.75], None),
    ],
)
def test_counts_are_told_from_shares(read_text, cells, n, shares, asked):
    study = read_text(f"{FIVE}AA1,{cells}", n=n)
    assert study.table.loc["AA1"].tolist() == pytest.approx([*shares, 0, 0, 0])
    assert (study.n_trials, study.n_participants) == (asked, n)


@pytest.mark.parametrize(
    ("cells", "in_doubt"),
    [("75,25", True), ("75%,25%", False), ("74.5,25.5", False), ("1,0", False)],
)
def test_percentages_that_could_be_counts_are_pointed_out(read_text, cells, in_doubt):
    study = read_text(f"{FIVE}AA1,{cells},0,0,0")
    assert ("could be counts or percentages" in study.notices[0]) == in_doubt


def test_shares_are_renormalised_unless_we_ask_otherwise(read_text):
    text = FIVE + "AA1,0.6,0.2,0,0,0\nAA2,0.5,0.6,0,0,0\nAA3,0.5,0.5,0,0,0"
    study = read_text(text)
    assert study.proportions().A.tolist() == pytest.approx([6 / 8, 5 / 11, 1 / 2])
    assert "2 rows did not sum to 1 and were renormalised (AA1 summed to 0.8)" in study.notices[0]

    untouched = read_text(text, rows="as_is")
    assert untouched.proportions().A.tolist() == [0.6, 0.5, 0.5]
    assert len(untouched.notices) == 1


@pytest.mark.parametrize(
    ("text", "rates"),
    [
        (WITH_MOST + "AA1,1,1,1,1,0", {"A": 1, "M": 1, "F": 1, "O": 1, "NVC": 0}),
        (WITH_MOST + "AM1,90%,80%,0,0,0", {"A": 0.9, "M": 0.8, "F": 0, "O": 0, "NVC": 0}),
        (FIVE + "FA1,0.9,0.8,0,0,0", {"A": 0.9, "I": 0.8, "E": 0, "O": 0, "NVC": 0}),
    ],
)
def test_most_and_few_mean_endorsement_rates(read_text, text, rates):
    study = read_text(text)
    assert study.endorsements
    assert study.proportions().iloc[0].to_dict() == pytest.approx(rates)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (FIVE + "AA1,1,1,0,0,0\nAA2,3,-1,0,0,0", "row 3: a count or share is negative"),
        (FIVE + "AA1,0.2,0.2,0,0,0", "row 2: the row sums to 0.4"),
        (FIVE + "AA1,0.5,0.5,0,0,0\nAA2,0.8,0.8,0,0,0", "row 3: the row sums to 1.6"),
        (FIVE + "AA1,1.1,0,0,0,0", "row 2: the row sums to 1.1"),
        (FIVE + "AA1,0.5%,0.5%,0,0,0", "row 2: the row sums to 1"),
        (FIVE + "AA1,0.5,0.5,0,0,0\nAA1,0.6,0.4,0,0,0", "row 3: this syllogism has a row"),
        (FIVE + 'AA1,"1,234",0,0,0,0', "row 2: the comma under A"),
        (FIVE + "AA1,3,1,0,0,0\nAA2,NA,1,0,0,2", "row 3: a number is marked as unknown"),
        (FIVE + "AA1,0,0,0,0,0", "has no answers"),
        (FIVE + "AA5,1,1,0,0,0", 'row 2: "AA5" is not a syllogism'),
        (WITH_MOST + "AA1,1,1,1,1,0.5", "row 2: the row sums to 4.5"),
        (WITH_MOST + "AA1,18,12,0,0,0", "could be counts or percentages"),
        ("syllogism,A,I,E\nAA1,1,1,0", "needs just A, I, E, O and NVC"),
        ("syllogism,A,I\nAA1,1,1", "no column for the answer"),
        ("syllogism,I,Some,A,E,O,NVC\nAA1,1,1,0,0,0,0", "two columns for I"),
    ],
)
def test_impossible_tables_are_refused(read_text, text, words):
    with pytest.raises(InputError, match=words):
        read_text(text)


def test_a_tally_is_spread_over_all_nine_answers(read_text):
    study = read_text("""
        task,answer,count
        IE2,Oca,4
        AA1,Aac,3
        AA1,NVC,1
        AA1,Iac,
        AA1,Aac,2
    """)
    expected = [[5, 0, 0, 0, 0, 0, 0, 0, 1], [0, 0, 0, 0, 0, 0, 0, 4, 0]]
    assert study.table.index.tolist() == ["AA1", "IE2"]
    assert np.array_equal(study.counts(9), expected)


def test_a_count_beside_ids_is_used_only_when_named(read_text):
    text = "id,task,answer,n\np,AA1,A,3\nq,AA1,I,1"
    trials = read_text(text, columns={"person": "id"})
    assert trials.counts().loc["AA1"].tolist() == [1, 1, 0, 0, 0]
    tally = read_text(text, columns={"count": "n"})
    assert tally.counts().loc["AA1"].tolist() == [3, 1, 0, 0, 0]


def many_rows(*rows):
    return FIVE + "\n".join(f"{code},{row}" for code, row in zip(SYLLOGISMS, cycle(rows)))


def test_a_published_table_of_19_people_has_no_more_trials_than_they_gave():
    printed = (load("d78-2").table * 100).round().rename_axis("syllogism")
    assert read(printed, n=19).n_trials == 19 * 64
    assert read(printed).n_trials is None


@pytest.mark.parametrize(
    ("rows", "n", "trials"),
    [
        (["60,20,0,0,0"], None, 80 * 64),
        (["60,20,0,0,0", "60,19,0,0,0"], None, 159 * 32),
        (["90,5,0,0,0"], 20, 20 * 64),
        (["40,20,0,0,0"], 20, 60 * 64),
        (["75,25,0,0,0"], 20, 20 * 64),
    ],
)
def test_many_rows_say_more_about_their_cells(read_text, rows, n, trials):
    study = read_text(many_rows(*rows), n=n)
    assert study.n_trials == trials
    assert "--cells" in study.provenance.assumed[0]


def test_cells_that_could_equally_be_either_need_a_choice(read_text):
    text = many_rows("90,5,0,0,0")
    with pytest.raises(InputError, match="--cells percent or --cells counts"):
        read_text(text, n=19)
    assert read_text(text, n=19, cells="percent").n_trials == 19 * 64
    assert read_text(text, n=19, cells="counts").n_trials == 95 * 64


def test_endorsements_may_be_counts_of_known_people(read_text):
    study = read_text(WITH_MOST + "AA1,18,12,0,0,0", cells="counts", n=20)
    assert study.table.iloc[0].tolist() == [0.9, 0.6, 0, 0, 0]


@pytest.mark.parametrize(
    ("cells", "options", "words"),
    [
        ("1e12,1,0,0,0", {}, "row 2: a count is above the limit of 1,000,000,000"),
        ("0.5,0.5,0,0,0", {"n": 10**12}, "at most 10,000,000"),
        ("0.5,0.5,0,0,0", {"cells": "counts"}, "row 2: a count is no whole number"),
        ("50,50,0,0,0", {"cells": "proportions"}, "row 2: the row sums to 100"),
        ("50%,50%,0,0,0", {"cells": "counts"}, "marks its cells as percentages"),
    ],
)
def test_cells_that_cannot_be_what_is_said_are_refused(read_text, cells, options, words):
    with pytest.raises(InputError, match=words):
        read_text(f"{FIVE}AA1,{cells}", **options)


def test_a_table_with_answers_as_rows(read_text):
    text = ",AA1,EI2\nAll,3,0\nSome,1,0\nNo,0,2\nSome not,0,1\nNVC,0,1\nN,4,4\nTotal,4,4"
    study = read_text(text)
    assert study.counts().to_numpy().tolist() == [[3, 1, 0, 0, 0], [0, 0, 2, 1, 1]]
    assert (study.provenance.rows, study.provenance.used) == (7, 5)
    with pytest.raises(InputError, match="column EI2: a count or share is negative"):
        read_text(text.replace("0,2", "0,-2"))
