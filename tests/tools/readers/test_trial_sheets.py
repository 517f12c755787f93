"""Single answers, few enough to put in order by hand."""

import pytest

from boundedmind import InputError, Notice, load, read
from boundedmind.tools.readers import sheets

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


def listed(study, *columns):
    return [" ".join(row) for row in study.trials[list(columns)].to_numpy()]


def test_a_sequence_number_that_comes_again_starts_a_sitting(read_text):
    study = read_text("""
        id,trial,task,response
        q,10,AA1,A
        p,1,AA1,I
        q,"9,5",AA2,E
        q,10,AA1,O
        q,"9,5",AA2,NVC
    """)
    order = ["q 1 E", "q 1 A", "q 2 NVC", "q 2 O", "p 1 I"]
    assert listed(study, "person", "sitting", "answer") == order
    assert study.notices[0] == "1 of 2 people answered only some of the syllogisms (p)."


@pytest.mark.parametrize(("first", "second", "order"), [("10", "2", "IOAE"), ("b", "a", "AEIO")])
def test_sittings_follow_their_numbers_or_else_the_file(read_text, first, second, order):
    study = read_text(f"""
        id,session,task,response
        p,{first},AA1,A
        p,{second},AA1,I
        p,{first},AA2,E
        p,{second},AA2,O
    """)
    assert "".join(study.trials.answer) == order
    assert study.trials.set_index("answer").sitting["A"] == first


def test_a_sequence_of_words_leaves_the_order_alone(read_text):
    study = read_text("id,order,task,response\np,2,AA1,A\np,first,AA2,I")
    assert listed(study, "sitting", "answer") == ["1 A", "1 I"]
    assert '"order" is not all numbers' in study.notices[0]


def test_other_columns_are_kept_and_do_not_replace_ours(read_text):
    study = read_text("id,task,response,answer,sitting,arm,n\np,AA1,A,right,2,x,7")
    assert study.trials.iloc[0].to_dict() == {
        "person": "p",
        "sitting": "2",
        "syllogism": "AA1",
        "answer": "A",
        "answer (column)": "right",
        "arm": "x",
        "n": "7",
    }


def test_blank_ids_count_for_the_table_only(read_text):
    study = read_text("id,task,response\np,AA1,A\n,AA1,I\nq,AA1,A\nr,AA1,n/a")
    assert study.counts().loc["AA1"].tolist() == [2, 1, 0, 0, 0]
    assert study.trials.person.to_dict() == {0: "p", 1: "q"}
    assert "index" not in study.trials
    assert study.n_participants == 2
    assert len(study.notices) == 3


def test_without_ids_answers_are_pooled(read_text):
    study = read_text("task,response\nAA1,A\nAA1,A\nAA1,I")
    assert study.counts().loc["AA1"].tolist() == [2, 1, 0, 0, 0]
    assert (study.trials, study.n_participants) == (None, None)
    assert study.notices[0].startswith("No ids were found")


def test_one_person_a_row_is_read_from_left_to_right(read_text):
    study = read_text("id,session,EI2,AA1,EI2\np,3,O,A,NVC\nq,4,E,,I")
    order = ["p 3 EI2 O", "p 3 AA1 A", "p 3 EI2 NVC", "q 4 EI2 E", "q 4 EI2 I"]
    assert listed(study, "person", "sitting", "syllogism", "answer") == order


def test_rows_without_ids_are_people(read_text):
    study = read_text("AA1,AA2\nA,I\nA,I")
    assert listed(study, "person", "answer") == ["2 A", "2 I", "3 A", "3 I"]


def test_every_cell_of_a_person_counts_towards_the_size_limit(read_text, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_TRIALS", 3)
    with pytest.raises(InputError, match="more than 3 trials"):
        read_text("AA1,AA2\nA,I\nA,I")


def test_two_premises_are_preferred_to_a_code(read_text):
    both = "premise 1,premise 2,task,response\nNo x are y,All y are z,AA1,No z are x"
    assert read_text(both).table.loc["EA1", "Eca"] == 1
    assert read_text("premise 1,task,response\nNo x are y,AA1,A").table.loc["AA1", "A"] == 1


def test_the_number_of_people_must_agree(read_text):
    text = "id,task,response,domain\np,AA1,A,Syllogistic\np,AA2,A,"
    assert read_text(text, n=1).n_participants == 1
    with pytest.raises(InputError, match="has 1 people, but --n says 2"):
        read_text(text, n=2)
    with pytest.raises(InputError, match="at least 1"):
        read_text(text, n=0)


def test_a_notice_is_a_warning_at_the_callers_line(saved):
    with pytest.warns(Notice, match="study.csv: Only 1 of the 64") as caught:
        read(saved("id,task,response\np,AA1,A"))
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,task,response\np,AA1,Aac\np,AA2,NVC\np,AA3,I\np,AA4,E", 'row 4: "I" has no direction'),
        ("id,AA1,AA2\np,Aac,Aac\nq,Aac,X", 'row 3, under AA2: "X" is not an answer'),
        ("id,task,response\np,OO1,X\np,AA1,Y", 'row 2: "X" is not an answer'),
        ("id,task,response\np,AA1,", "has no answers"),
        ("id,response\np,A", "no column for the syllogism"),
        ("task,response,domain\nAA1,A,\nAA1,A,spatial", 'row 3: the domain "spatial"'),
    ],
)
def test_unusable_trials_are_refused(read_text, text, words):
    with pytest.raises(InputError, match=words):
        read_text(text)


def test_a_study_that_is_read_already_takes_only_rows():
    study = load("d78-2")
    assert read("D78-2", n=19).rows == "renormalise"
    assert read(study, rows="as_is").rows == "as_is"
    for option in ({"n": 20}, {"figures": "scholastic"}, {"sheet": "a"}, {"columns": {"a": "b"}}):
        with pytest.raises(InputError, match="read already"):
            read(study, **option)
    with pytest.raises(InputError, match="neither a file nor a bundled study"):
        read("d78-3")
