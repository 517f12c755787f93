"""Columns that read like answers and are not, under other headers than the lab's files have."""

import numpy as np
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
        ("id,trial,task,response\np,1,AA1,A\np,1,AA1,I", "several sittings"),
        ("id,wave,task,response\np,1,AA1,A\np,2,AA1,I", "--column sitting=HEADER"),
        ("id,session,AA1,AA2\np,1,A,I\np,2,A,E", "several sittings"),
        ("id,subject,task,response\n1,p,AA1,A\n2,p,AA2,I\n3,q,AA1,E", "--column person=subject"),
        ("id,task,response,count\n1,AA1,A,7\n2,AA1,I,3", "--column count=count"),
        ("VP,n,task,response\np,1,AA1,A\nq,2,AA1,A", "--column person=HEADER"),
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
