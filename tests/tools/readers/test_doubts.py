"""Columns that read like answers and are not, under other headers than the lab's files have."""

import numpy as np
import pandas as pd
import pytest

from boundedmind import InputError, read
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import CONCLUSIONS, Syllogism

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


@pytest.fixture
def keys(coded):
    return coded.task.map(lambda code: sorted(valid_answers(Syllogism(code)))[0])


@pytest.fixture
def shown(coded, rng):
    return coded.drop(columns="response").assign(conclusion=rng.choice(CONCLUSIONS, len(coded)))


@pytest.mark.parametrize("people", [1, 8])
@pytest.mark.parametrize("header", ["response", "answer", "conclusion"])
def test_a_key_under_a_usual_header_is_not_fitted(coded, keys, header, people):
    table = coded.rename(columns={"response": "gewählt"}).assign(**{header: keys})[: 64 * people]
    with pytest.raises(InputError, match="--column answer="):
        read(table)
    assert read(table, columns={"answer": "gewählt"}).table.equals(read(coded[: 64 * people]).table)


@pytest.mark.parametrize("people", [1, 8])
@pytest.mark.parametrize("header", ["correct_answer", "corrAns", "answer", "Lösung"])
def test_a_key_beside_the_responses_is_no_obstacle(coded, keys, header, people):
    table = coded.assign(**{header: keys, "correct": keys == coded.response})[: 64 * people]
    assert read(table).table.equals(read(coded[: 64 * people]).table)


def test_two_columns_of_real_answers_need_a_choice(coded, rng):
    table = coded.assign(second_thought=rng.permutation(coded.response))
    with pytest.raises(InputError, match='"response" and "second_thought"'):
        read(table)
    assert read(table, columns={"answer": "response"}).n_trials == 512


def test_columns_that_only_look_like_answers_are_no_obstacle(coded):
    table = coded.assign(
        group=np.repeat(list("AE"), 256),
        first_premise_mood=coded.task.str[0],
        copy=coded.response,
        kind=coded.response.where(coded.response == "NVC", coded.response.str[0]),
    )
    assert read(table).notices == ()


def test_unanimous_answers_are_doubted(coded, keys, rng):
    alone = coded.drop(columns="response").assign(answer=keys)
    with pytest.raises(InputError, match="same for everyone"):
        read(alone)
    assert "same for everyone" in read(alone, columns={"answer": "answer"}).notices[0]

    simulated = coded.assign(response=keys)
    assert "same for everyone" in read(simulated).notices[0]
    with pytest.raises(InputError, match='perhaps "button"'):
        read(simulated.assign(button=rng.integers(9, size=512)))


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("endorsed", [0, 1]),
        ("response", ["valid", "invalid"]),
        ("gültig", ["ja", "nein"]),
        ("key", ["f", "j"]),
        ("rating", range(1, 7)),
    ],
)
def test_a_verification_task_is_refused_however_it_was_answered(shown, rng, header, values):
    with pytest.raises(InputError, match="verification"):
        read(shown.assign(**{header: rng.choice(values, len(shown))}))


def test_conclusions_that_people_gave_are_read(coded, keys, rng):
    table = coded.rename(columns={"response": "conclusion"})
    table = table.assign(correct=keys == coded.response, rt=rng.random(512), agreed_to_terms="yes")
    assert read(table).table.equals(read(coded).table)


def test_a_domain_is_ccobras_only_if_it_says_so(coded):
    assert read(coded.assign(domain=np.tile(["spatial", "social"], 256))).n_trials == 512
    mixed = coded.assign(domain=np.tile(["syllogistic", "conditional"], 256))
    with pytest.raises(InputError, match="row 3: .*--where domain=syllogistic"):
        read(mixed)
    assert read(mixed, where="domain=syllogistic").n_trials == 256


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,session,task,response\np,1,AA1,A\np,2,AA2,I", "several sittings"),
        ("id,trial,task,response\np,1,AA1,A\np,1,AA2,I", "several sittings"),
        ("id,wave,task,response\np,1,AA1,A\np,2,AA1,I", "--column sitting=HEADER"),
        ("id,session,AA1,AA2\np,1,A,I\np,2,A,E", "several sittings"),
    ],
)
def test_what_was_pooled_or_passed_over_is_said(read_text, text, words):
    assert any(words in notice for notice in read_text(text).notices)


def test_people_of_different_sessions_were_not_pooled_over_sittings(read_text):
    study = read_text("id,session,task,response\np,1,AA1,A\nq,2,AA1,I")
    assert not any("sitting" in notice for notice in study.notices)


def test_a_count_is_never_ignored_for_want_of_codes(read_text):
    with pytest.raises(InputError, match="how often"):
        read_text("task,quantifier,direction,count\nAA1,All,ac,7")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("syllogism,answer,n,percent\nAA1,Aac,20,90\nAA1,NVC,20,10", "--column count=percent"),
        ("syllogism,conclusion,n,accepted\nAA1,Aac,20,18\nAA1,Eac,20,1", "verification"),
        ("id,task,answer,resp\np,AA1,Aac,yes\np,AI1,Eac,no", "verification"),
        ("id,task,conclusion,rating\np,AA1,Aac,87\np,AI1,Eac,12.5", "verification"),
        ("id,task,quantifier,accepted\np,AA1,A,yes\np,AI1,E,no", "verification"),
        ("id,task,quantifier,given\np,AI1,A,Iac\np,EA2,E,NVC", "--column answer=given"),
        ("id,task,response,corrected\np,AA1,Iac,Aac\nq,AA1,Eac,NVC", "--column answer=corrected"),
        ("task,response,late\nAA1,Aac,Iac\nAA2,Aca,NVC\nAA3,NVC,timeout", "--column answer=late"),
        ("syllogism,A,I,E,O,N\nAA1,15,2,0,0,20", "could be the number of people"),
        ("id,trial,task,response\np,1,AA1,A\np,1,AA1,I", "row 3: .*If each row is a tick"),
        ("id,subject,task,response\n1,p,AA1,A\n2,p,AA2,I\n3,q,AA1,E", "--column person=subject"),
        ("id,task,response,count\n1,AA1,A,7\n2,AA1,I,3", "--column count=count"),
        ("VP,n,task,response\np,1,AA1,A\nq,2,AA1,A", "--column person=HEADER"),
        ("id,task,response\nNA,AA1,A\nNA,AA2,I\np,AA1,I", "row 2: an id such as NA"),
    ],
)
def test_other_doubts_name_the_choice(read_text, text, words):
    with pytest.raises(InputError, match=words):
        read_text(text)


def test_a_second_column_of_buttons_is_a_rival_but_a_rating_is_not(read_text):
    text = "id,task,response,{}\np,AA1,1,2\np,AA2,2,1"
    assert read_text(text.format("confidence"), recode="1=Aac,2=NVC").n_trials == 2
    with pytest.raises(InputError, match="--column answer=final_response"):
        read_text(text.format("final_response"), recode="1=Aac,2=NVC")


@pytest.mark.parametrize(
    "text",
    [
        "syllogism,A,I,E,O,NVC,conclusion,N\nAA1,1,0,0,0,1,Aac,2\nAA2,0,2,0,0,0,NVC,2",
        "syllogism,A,I,E,O,Nothing follows,N\nAA1,1,0,0,0,1,2\nAA2,0,2,0,0,0,2",
        "id,type,response,AA1,AA2\np,student,complete,A,I\nq,staff,complete,NVC,I",
        "id,AA1,AA1 (correct),AA2 (invalid)\np,A,A,I\nq,NVC,A,I",
        "id,AA1,AA2,AA1.1,AA2.1\np,All,Some,NVC,Some",
    ],
)
def test_further_columns_neither_replace_the_answers_nor_hide_them(read_text, text):
    assert read_text(text).counts().to_numpy().tolist() == [[1, 0, 0, 0, 1], [0, 2, 0, 0, 0]]


def test_a_cross_table_with_margins_is_read_either_way_round(coded):
    table = pd.crosstab(coded.task, coded.response, margins=True)
    for saved in (table, table.T):
        assert read(saved).counts(9).equals(read(coded).counts(9))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("id,task,response,direction\np,AA1,A,ca", "--column direction=direction"),
        ("id,task,response\nNA,AA1,A\np,AA1,I", "an id such as NA"),
        ("id,AA1,AA1_rt,AA2\np,A,512,I", "not taken for answers: AA1_rt"),
    ],
)
def test_a_column_that_may_have_been_misunderstood_is_named(read_text, text, words):
    assert any(words in notice for notice in read_text(text).notices)
