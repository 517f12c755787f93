"""`where` and `recode`, on every form of sheet."""

import pandas as pd
import pytest

from boundedmind import InputError, read, read_judgments

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

BLOCKS = """
    id,phase,block,task,response
    01,first,,AA1,A
    01,Test,1.0,AA2,I
    1,test,2,AA3,E
    1,extra,NA,AA4,O
"""


@pytest.mark.parametrize(
    ("where", "kept"),
    [
        ("phase=test", "IE"),
        ("PHASE = test", "IE"),
        ("phase!=test", "AO"),
        (["phase=first", "phase=extra"], "AO"),
        (["phase!=first", "phase!=extra"], "IE"),
        (["phase=test", "block!=2"], "I"),
        ("block=", "AO"),
        ("block!=", "IE"),
        ("block=1", "I"),
        ("id=1", "EO"),
        ("person=01", "AI"),
        ({"block": 2}, "E"),
        ({"block": [1, None]}, "AIO"),
    ],
)
def test_where_keeps_rows(read_text, where, kept):
    study = read_text(BLOCKS, where=where)
    assert "".join(study.trials.answer) == kept
    assert (study.provenance.rows, study.provenance.used) == (4, len(kept))


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ("phase=tset", 'no row has "tset" under "phase", which holds "first", "Test"'),
        ("stage=test", 'no column "stage"'),
        ("phase", "COLUMN=VALUE"),
        ("block>=1", "Sizes cannot be compared"),
        (["phase=test", "block="], "No row of study.csv is left"),
    ],
)
def test_a_condition_that_cannot_be_meant_is_refused(read_text, where, words):
    with pytest.raises(InputError, match=words):
        read_text(BLOCKS, where=where)


def test_a_cell_that_nearly_has_the_value_is_pointed_out(read_text):
    study = read_text(BLOCKS.replace("Test", "test."), where="phase=test")
    assert study.notices[0] == '1 rows have nearly "test", which --where did not match (row 3).'


def test_where_chooses_among_a_studys_trials(read_text):
    study = read(read_text(BLOCKS, where="phase!=extra"), where="id=01")
    assert "".join(study.trials.answer) == "AI"
    assert (study.provenance.rows, study.provenance.used) == (4, 2)


def test_where_chooses_among_judgments(saved):
    text = (
        "id,item,framing,q1,q2\np,a,demo,1,1\np,b,packed,20,20\np,c,typical,30,30\np,d,typical,,4"
    )
    trials = read_judgments(saved(text), where="framing!=demo")
    assert trials.q1.tolist() == [20, 30]
    assert trials.attrs["read"]["set_aside"] == {"--where framing!=demo": 1, "incomplete": 1}


@pytest.mark.parametrize(
    "text",
    [
        "id,task,response\np,AA1,1\nq,AA1,1.0\nr,AA1,5\np,AA2,2\nq,AA2,99",
        "id,AA1,AA2\np,1,2\nq,1,99\nr,5,",
        "syllogism,1,2,3,4,5,99\nAA1,2,0,0,0,1,0\nAA2,0,1,0,0,0,1",
        "answer,AA1,AA2\n1,2,0\n2,0,1\n3,0,0\n4,0,0\n5,1,0\n99,0,1",
        "task,response,count\nAA1,1,2\nAA1,5,1\nAA2,2,1\nAA2,99,1",
    ],
)
@pytest.mark.parametrize(
    "recode",
    ["1=A, 2=I, 3=E, 4=O, 5=NVC, 99=", {1: "A", 2: "I", 3: "E", 4: "O", 5: "NVC", 99: ""}],
)
def test_recode_translates_any_form(read_text, text, recode):
    counts = read_text(text, recode=recode).counts()
    assert counts.to_numpy().tolist() == [[2, 0, 0, 0, 1], [0, 1, 0, 0, 0]]


def test_recoding_is_done_once_and_may_swap(read_text):
    study = read_text("id,task,response\np,AA1,Aac\np,AA2,Aca", recode="Aac=Aca,Aca=Aac")
    assert study.trials.answer.tolist() == ["Aca", "Aac"]


def test_a_label_may_hold_a_comma_or_look_missing(read_text):
    text = 'id,task,response\np,AA1,"nein, nichts"\np,AA2,-'
    assert read_text(text, recode="nein, nichts=NVC,-=NVC").n_trials == 2


@pytest.mark.parametrize(
    ("recode", "words"),
    [("0=Xac", '"Xac" is not an answer'), ("0=Aac,0=Aca", "two ways"), ("0=Aac,1", "LABEL=ANSWER")],
)
def test_a_malformed_recoding_is_refused(read_text, recode, words):
    with pytest.raises(InputError, match=words):
        read_text("task,response\nAA1,0", recode=recode)


def test_numbers_that_could_be_people_or_answers_need_a_choice(read_text):
    text = "nr,AA1,AA2\n1,1,2\n2,3,1\n3,1,1\n4,2,2\n5,1,4"
    recode = "1=A,2=I,3=E,4=O,5=NVC"
    with pytest.raises(InputError, match="--column person=nr or --column answer=nr"):
        read_text(text, recode=recode)
    assert read_text(text, recode=recode, columns={"person": "nr"}).n_trials == 10
    assert read_text(text, recode=recode, columns={"answer": "nr"}).n_trials == 18


def test_two_steps_make_one_answer(read_text):
    study = read_text("""
        id,task,quantifier,direction
        p,AA1,All,A-C
        p,AA2,some ... not,c → a
        p,AA3,NVC,ac
        p,AA4,No,None
        p,AE1,None,None
    """)
    assert study.trials.answer.tolist() == ["Aac", "Oca", "NVC"]
    assert study.provenance.set_aside == {"no answer": 1, "no direction": 1}


def test_one_key_may_stand_for_a_quantifier_and_a_direction(read_text):
    text = "id,task,first,second\np,AA1,1,2\np,AA2,2,1"
    steps = {"quantifier": "first", "direction": "second"}
    study = read_text(text, columns=steps, recode="1=All,2=Some,1=ac,2=ca")
    assert study.trials.answer.tolist() == ["Aca", "Iac"]


def test_none_needs_explaining_if_nothing_else_means_no(read_text):
    text = "id,task,quantifier\np,AA1,All\np,AA2,None"
    with pytest.raises(InputError, match="row 3: .*--recode None=No"):
        read_text(text)
    assert read_text(text, recode="None=No").trials.answer.tolist() == ["A", "E"]
    assert read_text(text, recode="None=").trials.answer.tolist() == ["A"]


def test_none_among_whole_answers_is_no_answer(read_text):
    assert read_text("task,response\nAA1,Aac\nAA2,None").provenance.set_aside == {"no answer": 1}


def test_a_direction_beside_an_answer_counts_only_when_named(read_text):
    text = "id,task,response,direction\np,AA1,A,ca"
    assert read_text(text).trials.answer[0] == "A"
    assert read_text(text, columns={"direction": "direction"}).trials.answer[0] == "Aca"


TRIALS = "id,task,response\np,AA1,A"
PREMISES = "id,premise 1,premise 2,response\np,All a are b,All b are c,Aac"
COUNTS = "syllogism,A,I,E,O,NVC\nAA1,3,0,0,0,1"


@pytest.mark.parametrize(
    ("text", "option", "flag"),
    [
        (TRIALS, {"sheet": "data"}, "--sheet"),
        (TRIALS, {"cells": "counts"}, "--cells"),
        (TRIALS, {"n": 1}, "--n"),
        (TRIALS, {"rows": "as_is"}, "--rows"),
        (TRIALS, {"recode": "1=A"}, "--recode"),
        (TRIALS, {"where": "id=p"}, "--where"),
        (TRIALS, {"where": "id!=q"}, "--where id!=q"),
        (PREMISES, {"figures": "scholastic"}, "--figures"),
        (COUNTS, {"rows": "nvc_remainder"}, "--rows"),
        (
            f"lab,{COUNTS}".replace("AA1", "x,AA1"),
            {"columns": {"person": "lab"}},
            "--column person",
        ),
    ],
)
def test_a_flag_that_has_no_effect_says_so(read_text, text, option, flag):
    plain, flagged = read_text(text), read_text(text, **option)
    assert any(notice.startswith(f"{flag} has no effect") for notice in flagged.notices)
    pd.testing.assert_frame_equal(plain.proportions(), flagged.proportions())
    assert not any("no effect" in notice for notice in plain.notices)
