import numpy as np
import pandas as pd
import pytest

from boundedmind.errors import InputError
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study


def test_each_person_gets_a_row_in_the_order_of_their_trials():
    rows = [("z", "AA2", "Ica"), ("b", "OO4", "NVC"), ("z", "AA1", "Aac")]
    trials = pd.DataFrame(rows, columns=["person", "syllogism", "answer"])
    people = Sequences.of(Study.from_trials("mixed", trials))
    assert (len(people), people.n_answers) == (2, 9)
    assert people.syllogisms.tolist() == [[1, 0], [63, -1]]
    assert people.answers.tolist() == [[5, 0], [8, -1]]
    assert people.given.tolist() == [[True, True], [True, False]]


def test_five_answers_drop_the_direction(people_who):
    people = people_who("AA1:Iac AA1:Ica AA1:Oca AA1:NVC", answers=5)
    assert people.answers.tolist() == [[1, 1, 3, 4]]


def test_counts_add_repeats_and_ignore_the_padding(people_who):
    people = people_who("AA2:Iac OO4:NVC AA2:Iac", "AA1:Aca")
    expected = np.zeros((2, 64, 9))
    expected[0, 1, 1] = 2
    expected[0, 63, 8] = 1
    expected[1, 0, 4] = 1
    assert np.array_equal(people.counts(), expected)


def test_choosing_people_keeps_all_their_trials_and_no_empty_step(people_who):
    people = people_who("AA1:Aac AA2:Aac AA3:Aac", "AA1:NVC AA4:Iac", "AA2:Eac")
    assert people[1:].syllogisms.tolist() == [[0, 3], [1, -1]]
    assert people[1:].answers.tolist() == [[8, 1], [2, -1]]


def test_what_a_study_does_not_hold_is_refused(people_who):
    with pytest.raises(InputError, match="does not record the direction"):
        people_who("AA1:A", answers=9)
    with pytest.raises(InputError, match="no single trials"):
        Sequences.of(Study("pooled", pd.DataFrame()))
