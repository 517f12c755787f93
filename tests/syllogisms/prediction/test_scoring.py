from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from boundedmind.syllogisms.prediction import predictors, scoring
from boundedmind.syllogisms.prediction.mixture import Mixture


def test_accuracy_shares_the_credit_in_a_tie():
    chances = np.array(
        [[0.2, 0.7, 0.1], [0.2, 0.7, 0.1], [0.4, 0.4, 0.2], [0.4, 0.4, 0.2], [1 / 3] * 3]
    )
    assert scoring.accuracy(chances, np.array([1, 0, 1, 2, 2])).tolist() == [1, 0, 0.5, 0, 1 / 3]


def test_rounding_error_makes_a_tie_but_a_small_lead_does_not():
    chances = np.array([[0.4, 0.4 + 1e-7, 0.2], [0.4, 0.4 + 1e-5, 0.2]])
    assert scoring.accuracy(chances, np.array([1, 1])).tolist() == [0.5, 1]


def test_log_loss_is_the_surprise_of_a_categorical_draw_in_nats(rng):
    chances = rng.dirichlet(np.ones(4), size=6)
    answers = rng.integers(4, size=6)
    expected = -stats.multinomial.logpmf(np.eye(4)[answers], 1, chances)
    assert scoring.log_loss(chances, answers) == pytest.approx(expected)


def test_an_impossible_answer_costs_126_bits():
    loss = scoring.log_loss(np.array([[0.0, 1.0]]), np.array([0]))
    assert loss == pytest.approx(126 * np.log(2))


def test_agreement_is_the_share_of_equal_pairs(rng):
    repeats = [rng.integers(3, size=size) for size in (0, 1, 2, 3, 4, 6)]
    equal = [first == second for given in repeats for first, second in combinations(given, 2)]
    counts = np.array([np.bincount(given, minlength=3) for given in repeats]).reshape(2, 3, 3)
    assert scoring.agreement(counts) == pytest.approx(np.mean(equal))


def test_each_fold_is_predicted_from_all_the_other_people(people_who):
    people = people_who("AA1:A AA1:A", "AA1:I", "AA1:E AA2:E", "AA1:O", answers=5)
    fold = np.array([1, -1, 0, 1])
    adapting, fixed = scoring.cross_validate(predictors.most_frequent, people, fold)

    # The other people's answers to AA1, plus half a count for each of A, I, E, O and NVC.
    for_fold_0 = np.array([2.5, 1.5, 0.5, 1.5, 0.5]) / 6.5
    for_fold_1 = np.array([0.5, 1.5, 1.5, 0.5, 0.5]) / 4.5
    unseen = np.full(5, 0.2)
    expected = np.array([for_fold_1, for_fold_1, for_fold_0, unseen, for_fold_1])
    assert adapting == pytest.approx(expected)
    assert fixed.shape == (2, 64, 5)
    assert fixed[:, 0] == pytest.approx(np.array([for_fold_0, for_fold_1]))
    assert fixed[0, 1] == pytest.approx(unseen)


@pytest.mark.parametrize(("options", "seed"), [({}, 0), ({"seed": 7}, 7)])
def test_each_fold_has_its_own_stream_of_random_numbers(people_who, options, seed):
    def random_table(train, rng):
        return Mixture.single(rng.dirichlet(np.ones(9), size=64))

    people = people_who("AA1:Aac", "AA1:Aac")
    result = scoring.cross_validate(random_table, people, np.array([0, 1]), **options)
    for fold in (0, 1):
        expected = np.random.default_rng([seed, fold]).dirichlet(np.ones(9), size=64)
        assert result.fixed[fold] == pytest.approx(expected)
