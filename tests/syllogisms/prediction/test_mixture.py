import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from boundedmind.syllogisms.prediction.mixture import Mixture


def coins(heads):
    """Tables of one syllogism and two answers, with an axis for each axis of `heads`."""
    heads = np.array(heads)
    return np.array([[heads, 1 - heads]])


def test_learning_is_bayes_rule_for_each_person_alone():
    population = Mixture(coins([0.9, 0.2]), np.array([0.25, 0.75]))
    session = population.start(2)
    syllogisms = np.array([0, 0])
    assert session.predict(syllogisms)[:, 0] == pytest.approx([0.375, 0.375])

    # Heads makes the odds 0.225 to 0.15, and tails 0.025 to 0.6.
    session.learn(syllogisms, np.array([0, 1]))
    assert session.weights == pytest.approx(np.array([[0.6, 0.4], [0.04, 0.96]]))
    assert session.predict(syllogisms)[:, 0] == pytest.approx([0.62, 0.228])
    assert population.weights.tolist() == [0.25, 0.75]


def test_a_single_table_is_scaled_and_learns_nothing():
    session = Mixture.single(np.array([[1.0, 3.0], [4.0, 1.0]])).start(1)
    session.learn(np.array([0]), np.array([0]))
    assert session.predict(np.array([0])) == pytest.approx(np.array([[0.25, 0.75]]))


def test_the_weights_maximise_the_likelihood_with_half_a_person_of_each_kind():
    heads = np.array([0.8, 0.3])
    tosses = np.array([[4, 0], [3, 1], [2, 2], [5, 1], [0, 3]])
    likelihood = heads ** tosses[:, :1] * (1 - heads) ** tosses[:, 1:]

    def loss(first):
        weights = np.array([first, 1 - first])
        return -np.log(likelihood @ weights).sum() - 0.5 * np.log(weights).sum()

    best = minimize_scalar(loss, bounds=(0.01, 0.99)).x
    fitted = Mixture.fit(coins(heads), tosses[:, None, :])
    assert fitted.weights == pytest.approx([best, 1 - best], abs=1e-4)


def test_settings_are_taken_to_be_independent():
    # So many tosses leave no doubt: three people are of the first kind, and one of the last.
    tosses = np.array([[9000, 1000]] * 3 + [[1000, 9000]])
    fitted = Mixture.fit(coins([[0.9, 0.6], [0.4, 0.1]]), tosses[:, None, :])
    margin = np.array([3.5, 1.5]) / 5
    assert fitted.weights == pytest.approx(np.outer(margin, margin).ravel())


def test_weak_evidence_moves_the_weights_by_thirty_rounds_of_em():
    n_people = 1000
    first = 0.5
    for _ in range(30):
        posterior = 0.52 * first / (0.52 * first + 0.5 * (1 - first))
        first = (n_people * posterior + 0.5) / (n_people + 1)
    one_head_each = np.tile([1, 0], (n_people, 1, 1))
    assert Mixture.fit(coins([0.52, 0.5]), one_head_each).weights[0] == pytest.approx(first)
