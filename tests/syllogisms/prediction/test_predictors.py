import numpy as np
import pytest

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import conjugate
from boundedmind.syllogisms.bayesian.people.populations import Betas
from boundedmind.syllogisms.prediction import predictors
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import ANSWERS
from boundedmind.syllogisms.variants import PHM


def first_prediction(fitted):
    """What a model expects a stranger to answer to AA1."""
    return fitted.start(1).predict(np.array([0]))[0]


def test_the_baselines_by_hand(people_who, rng):
    train = people_who("AA1:A AA2:E", "AA1:A", "AA1:NVC", answers=5)
    assert first_prediction(predictors.guessing(train, rng)) == pytest.approx([0.2] * 5)
    frequent = first_prediction(predictors.most_frequent(train, rng))
    assert frequent == pytest.approx(np.array([2.5, 0.5, 0.5, 0.5, 1.5]) / 5.5)


def test_a_table_is_fitted_with_a_hundredth_of_a_count_in_every_cell(people_who, rng):
    def cell(syllogism, answer, p):
        return p["any"]

    predictor = predictors.from_table(Table.from_function(cell, ["any"], ANSWERS[5]))
    fitted = predictor(people_who("AA1:A AA2:NVC", "AA1:NVC AA3:NVC", answers=5), rng)
    conclusions = 1 + 64 * 4 * 0.01
    nvc = 3 + 64 * 0.01
    share = conclusions / (conclusions + nvc)
    assert first_prediction(fitted) == pytest.approx([share / 4] * 4 + [1 - share], abs=1e-4)
    with pytest.raises(InputError, match="The data have 9 answers"):
        predictor(people_who("AA1:Aac"), rng)


def test_an_answer_that_a_table_rules_out_keeps_one_chance_in_a_billion(people_who, rng):
    def cell(syllogism, answer, p):
        return 0 if answer == "O" else p["any"]

    predictor = predictors.from_table(Table.from_function(cell, ["any"], ANSWERS[5]))
    fitted = predictor(people_who("AA1:A AA2:NVC", answers=5), rng)
    assert first_prediction(fitted)[3] == pytest.approx(1e-9, rel=1e-3)


@pytest.mark.parametrize(
    ("noise", "lapse"),
    [
        ("uniform", np.array([1, 1, 1, 1, 1]) / 5),
        ("base_rate", np.array([3, 1, 2, 1, 1]) / 8),
        ("nvc", np.array([1, 1, 1, 1, 4]) / 8),
    ],
)
def test_a_noisy_theory_follows_or_lapses(people_who, rng, noise, lapse):
    allowed = np.tile([True, True, False, False, False], (64, 1))
    fitted = predictors.noisy(allowed, noise)(people_who("AA1:A EE1:E", "AA2:A", answers=5), rng)
    following = np.array([0.5, 0.5, 0, 0, 0])
    rates = (np.arange(20) + 0.5) / 20
    expected = np.outer(following, 1 - rates) + np.outer(lapse, rates)
    assert fitted.tables[0] == pytest.approx(expected)


def test_individual_phm_recovers_two_kinds_of_people(rng):
    table = PHM().table(9)
    eager = table.probabilities(np.array([0.7, 0.6, 0.5, 0.4, 0.1, 0.02]))
    wary = table.probabilities(np.array([0.2, 0.1, 0.1, 0.1, 0.05, 0.01]))
    syllogisms = np.tile(np.arange(64), (4, 40))
    truth = np.array([eager, eager, eager, wary])[np.arange(4)[:, None], syllogisms]
    answers = rng.multinomial(1, truth).argmax(axis=-1)

    fitted = predictors.individual_phm(Sequences(syllogisms, answers, 9), rng, size=40)
    is_eager = fitted.tables[0, 0] > 0.45
    assert fitted.weights[is_eager].sum() == pytest.approx(0.75)
    # A person's p_O rests on only 160 trials, so its standard error is up to 0.04.
    assert fitted.tables[..., is_eager].mean(axis=-1) == pytest.approx(eager, abs=0.1)
    assert fitted.tables[..., ~is_eager].mean(axis=-1) == pytest.approx(wary, abs=0.1)


def test_individual_phm_draws_under_the_population_plus_half_a_trial(people_who, rng, monkeypatch):
    seen = {}

    def fit(taken, passed):
        seen.update(taken=taken, passed=passed)
        return Betas(np.arange(1.0, 7.0), np.arange(11.0, 17.0))

    def gibbs(kinds, size, rng, prior, chains, warm_up):
        seen.update(prior=prior)
        return np.full((chains, size, len(kinds), 6), 0.5)

    monkeypatch.setattr(Betas, "fit", fit)
    monkeypatch.setattr(conjugate, "gibbs", gibbs)
    predictors.individual_phm(people_who("AA1:Aac II3:NVC"), rng, size=2)

    # The branches are the min-answer after A, I, E and O, then entailment, then error.
    assert seen["taken"].tolist() == [[1, 0, 0, 0, 0, 0]]
    assert seen["passed"].tolist() == [[0, 1, 0, 0, 2, 2]]
    assert seen["prior"].theta_A == (1.5, 11.5)
    assert seen["prior"].u == (6.5, 16.5)
    assert seen["prior"].max_u == 1
