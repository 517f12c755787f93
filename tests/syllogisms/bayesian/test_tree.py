"""The tree, its counts and its likelihood, against cases worked by hand and PHM's own table."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boundedmind import PHM, load
from boundedmind.syllogisms.bayesian import counting, likelihood, tree
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS
from recipes.machinery import integrals

# With v = 0.25 and u = 0.2, a person reaches theta with probability 0.8 × 0.75 = 0.6.
Q = np.array([0.9, 0.5, 0.3, 0.1, 0.25, 0.2])


def test_parameters_are_products_of_branches():
    assert tree.to_parameters(Q) == pytest.approx([0.54, 0.3, 0.18, 0.06, 0.2, 0.1])
    assert tree.to_parameters(Q, 9) == pytest.approx([0.54, 0.3, 0.18, 0.06, 0.2, 0.2 / 6])


def test_figures_3_and_4_give_a_third_of_the_errors_to_nvc():
    assert tree.kind_probabilities(Q).shape == (4, 4)
    chances = tree.kind_probabilities(Q, 9)
    assert chances[0] == pytest.approx([0.54, 0.2, 0.2, 0.06])
    assert chances[4] == pytest.approx([0.54, 0.2, 0.2 * 2 / 3, 0.06 + 0.2 / 3])
    assert chances.sum(axis=1) == pytest.approx(np.ones(8))


@pytest.mark.parametrize(
    ("syllogism", "answer", "row", "kind"),
    [
        ("AI1", "Iac", 0, "min"),
        ("AI1", "Ica", 0, "error"),
        ("EI2", "Oca", 1, "entailment"),
        ("OE3", "Oca", 6, "min"),
        ("OO4", "Aac", 7, "error"),
        ("OO4", "NVC", 7, "nvc"),
    ],
)
def test_an_answer_is_counted_at_its_leaf(syllogism, answer, row, kind):
    counts = np.zeros((64, 9))
    counts[SYLLOGISMS.index(syllogism), ANSWERS[9].index(answer)] = 1
    kinds = counting.count_kinds(counts)
    assert kinds[row, tree.KINDS.index(kind)] == kinds.sum() == 1


def test_the_max_quantifiers_head_seven_five_three_and_one_of_the_moods():
    assert counting.full_design().tolist() == [28, 20, 12, 4]
    assert counting.full_design(9).tolist() == [14, 10, 6, 2, 14, 10, 6, 2]


def test_branch_counts_and_rates_of_five_answers(three_people):
    kinds = counting.kinds_of(three_people)
    assert kinds.tolist() == [[5, 1, 1, 3], [0, 0, 0, 2], [0, 0, 0, 0], [0, 0, 0, 0]]
    taken, passed, unsure = counting.branch_counts(kinds)
    assert taken.tolist() == [5, 0, 0, 0, 1, 1]
    assert passed.tolist() == [3, 2, 0, 0, 10, 11]
    assert not unsure.any()
    by_hand = [5 / 10, 0, np.nan, np.nan, 1 / 12, 1 / 24]
    assert counting.rates(kinds) == pytest.approx(by_hand, nan_ok=True)


def test_an_nvc_in_figure_3_is_unsure_among_nine_answers(three_people):
    kinds = counting.kinds_of(three_people, 9)
    _, passed, unsure = counting.branch_counts(kinds)
    assert passed.tolist() == [3, 0, 0, 0, 8, 9]
    assert unsure.tolist() == [0, 2, 0, 0]
    # Ten trials in figure 1 offer six errors each, and two in figure 3 offer four.
    assert counting.rates(kinds)[5] == pytest.approx(1 / 68)


def test_reference_tallies():
    taken, passed, _ = counting.branch_counts(counting.kinds_of(load("rg16")))
    assert list(taken) == [2602, 987, 487, 179, 1514, 659]
    assert list(passed[:4]) == [549, 920, 723, 276]


@pytest.mark.parametrize("answers", [5, 9])
def test_the_rates_of_expected_counts_are_the_parameters(answers, rng):
    parameters = tree.to_parameters(rng.random((3, 6)), answers)
    expected_counts = 10 * PHM().table(answers).probabilities(parameters)
    assert counting.rates(counting.count_kinds(expected_counts)) == pytest.approx(parameters)


@given(st.integers(0, 10**6), st.sampled_from([5, 9]))
def test_the_tree_has_the_likelihood_of_the_table(seed, answers):
    rng = np.random.default_rng(seed)
    q = rng.random(6)
    counts = rng.poisson(1, (64, answers))
    table = PHM().table(answers)(dict(zip(PARAMETERS, tree.to_parameters(q, answers))))
    expected = (counts * np.log(table)).sum(axis=None)
    kinds = counting.count_kinds(counts)
    assert likelihood.log_likelihood(kinds, q) == pytest.approx(expected)
    probits = stats.norm.ppf(q)[None, None]
    assert integrals.probit_log_likelihood(kinds[None], probits) == pytest.approx(expected)


def test_a_zero_count_at_zero_probability_adds_nothing():
    kinds = np.zeros((4, 4))
    kinds[0, tree.KINDS.index("min")] = 3
    assert likelihood.log_likelihood(kinds, np.array([1.0, 0, 0, 1, 0, 0])) == 0


@pytest.mark.parametrize("answers", [5, 9])
def test_simulated_people_answer_as_the_table_says(answers, rng):
    asked = counting.full_design(answers)
    kinds = likelihood.simulate_kinds(np.tile(Q, (2000, 1)), asked, rng)
    table = PHM().table(answers).probabilities(tree.to_parameters(Q, answers))
    assert (kinds.sum(axis=-1) == asked).all()
    assert kinds.mean(axis=0) == pytest.approx(counting.count_kinds(table), abs=0.2)


def test_a_stack_of_branches_gives_a_likelihood_for_each():
    kinds = np.zeros((4, 4))
    kinds[0, tree.KINDS.index("min")] = 2
    stack = np.array([Q, np.full(6, 0.5)])
    assert likelihood.log_likelihood(kinds, stack) == pytest.approx(2 * np.log([0.54, 0.125]))
