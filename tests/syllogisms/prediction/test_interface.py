import numpy as np
import pytest

from boundedmind.syllogisms.prediction import interface
from boundedmind.syllogisms.prediction.sequences import Sequences


class Echo:
    """In place of probabilities, it reports the present syllogism and the last trial heard of."""

    def start(self, people):
        self.last_trial = np.full((people, 2), -1)
        return self

    def predict(self, syllogisms):
        return np.column_stack([syllogisms, self.last_trial])

    def learn(self, syllogisms, answers):
        self.last_trial = np.column_stack([syllogisms, answers])


@pytest.mark.parametrize("at_once", [1, 2, 3, 256])
def test_a_session_hears_an_answer_only_after_predicting_it(monkeypatch, at_once):
    monkeypatch.setattr(interface, "PEOPLE_AT_ONCE", at_once)
    syllogisms = np.array([[5, 0, 7], [8, -1, -1], [9, 4, -1]])
    answers = np.array([[2, 0, 1], [1, -1, -1], [1, 2, -1]])
    reports = interface.run(Echo(), Sequences(syllogisms, answers, n_answers=3))
    first_person = [[5, -1, -1], [0, 5, 2], [7, 0, 0]]
    second_person = [[8, -1, -1]]
    third_person = [[9, -1, -1], [4, 9, 1]]
    assert reports.tolist() == first_person + second_person + third_person
