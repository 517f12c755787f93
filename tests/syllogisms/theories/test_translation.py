"""A function, however it is written, becomes a program that gives what the function gives."""

import json
import math
import sys
from functools import partial, wraps
from math import exp

import numpy as np
import pandas as pd
import pytest
import scipy.special
from scipy import stats
from scipy.optimize import linprog
from scipy.special import expit, logsumexp, ndtr, softmax

from boundedmind import PHM, InputError, Table, Theory
from boundedmind.inference.compiled.program import Program
from boundedmind.syllogisms.bayesian import tree
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS, fold_directions
from boundedmind.syllogisms.theories.model import Model
from boundedmind.syllogisms.theories.translation import model_of_table

RANGES = {"a": (-math.inf, math.inf), "b": (0, 1), "c": (0.5, math.inf)}


def features(syllogism):
    return np.array([[q == syllogism[0], q == syllogism[1], q == "NVC"] for q in ANSWERS[5]], float)


def with_math(syllogism, p):
    weights = {q: math.exp(p["a"] * (q in syllogism)) + exp(p["b"]) for q in ANSWERS[5]}
    weights["NVC"] = math.sqrt(p["c"]) + math.log(p["c"] + 1, 2)
    total = math.fsum(weights.values())
    return {answer: float(weight / total) for answer, weight in weights.items()}


def with_the_largest_score_subtracted(syllogism, p):
    scores = features(syllogism) @ np.array([p["a"], p["b"], np.log(p["c"])], dtype=float)
    weights = np.exp(scores - scores.max())
    return weights / weights.sum()


def with_scipy(syllogism, p):
    return softmax([p["a"], 0.0, p["b"] * syllogism.figure, expit(p["c"]), ndtr(p["b"])])


def with_logsumexp(syllogism, p):
    scores = np.array([p["a"], 0, scipy.special.logit(p["b"]), np.tanh(p["c"]), 1])
    return np.exp(scores - logsumexp(scores))


def filling_an_array(syllogism, p):
    weights = np.full(9, 0.1)
    weights[syllogism.figure] += p["c"]
    weights[:2] *= p["b"]
    weights += abs(p["a"])
    weights /= weights.sum()
    return weights


def with_pandas(syllogism, p):
    weights = np.exp(pd.Series(features(syllogism)[:, 0], ANSWERS[5]) * p["a"])
    return weights / weights.sum()


def with_kinks(syllogism, p):
    first = max(0.2, p["b"]) * min([p["c"], 2, 3])
    second = np.where(p["a"] > 0, p["b"], np.clip(p["c"], 0.7, 1.5))
    third = np.minimum(p["b"], 0.5) ** p["c"] + (p["a"] <= 1)
    total = first + second + third
    return {"A": first / total, "E": second / total, "NVC": third / total}


STYLES = [
    with_math,
    with_the_largest_score_subtracted,
    with_scipy,
    with_logsumexp,
    filling_an_array,
    with_pandas,
    with_kinks,
]


@pytest.mark.parametrize("function", STYLES)
def test_a_program_gives_what_its_function_gives(function, rng):
    theory = Theory(function, RANGES)
    model = theory.model(len(theory.answers))
    assert isinstance(model.probabilities, Program), model.probabilities.reason
    for scores in rng.standard_normal((3, 3)):
        expected = theory(dict(zip(RANGES, model.link(scores)))).to_numpy()
        assert model.program(scores) == pytest.approx(expected, abs=1e-12)


def test_a_file_keeps_its_own_names_even_while_it_is_recorded():
    seen = set()

    def watching(syllogism, p):
        names = vars(sys.modules[__name__])
        seen.add((names["math"], names["exp"], "max" in names))
        return with_math(syllogism, p)

    assert isinstance(Theory(watching, RANGES).model().probabilities, Program)
    assert seen == {(math, exp, False)}


def logged(function):
    @wraps(function)
    def wrapper(*arguments):
        return function(*arguments)

    return wrapper


INNER = Theory(with_math, RANGES)
BY_FIGURE = dict.fromkeys(range(1, 5), with_math)


@pytest.mark.parametrize(
    "function",
    [
        logged(with_math),
        lambda syllogism, p: INNER.function(syllogism, p),
        lambda syllogism, p: BY_FIGURE[syllogism.figure](syllogism, p),
    ],
)
def test_a_function_is_recorded_however_it_is_reached(function):
    assert isinstance(Theory(function, RANGES).model().probabilities, Program)


def test_nine_answers_fold_into_five_and_five_never_become_nine():
    nine = Theory(filling_an_array, RANGES)
    scores = np.array([0.3, -1, 2])
    assert nine.model(5).tables(scores) == pytest.approx(
        fold_directions(nine.model(9).tables(scores))
    )
    with pytest.raises(InputError, match="Use five answers"):
        Theory(with_math, RANGES).model(9)


def test_a_softmax_of_huge_scores_does_not_overflow():
    def sharp(syllogism, p):
        scores = np.array([1, 0, 0, 0, 2]) / p["heat"]
        return (softmax(scores) + np.exp(scores - logsumexp(scores))) / 2

    model = Theory(sharp, {"heat": (0, 10)}).model()
    assert model.probabilities(np.array([1e-4]))[0].tolist() == [0, 0, 0, 0, 1]


def test_a_partial_and_an_object_are_recorded_like_a_function():
    class Callable:
        def __call__(self, syllogism, p):
            return with_math(syllogism, p)

    for function in (Callable(), partial(with_math)):
        assert isinstance(Theory(function, RANGES).model().probabilities, Program)


def test_a_model_survives_json():
    model = Theory(with_kinks, RANGES).model()
    again = Model.from_dict(json.loads(json.dumps(model.to_dict())))
    assert (again.tables(np.ones(3)) == model.tables(np.ones(3))).all()


def deciding(syllogism, p):
    if p["b"] > 0.8:
        return {"NVC": 1}
    return {"A": p["b"], "NVC": 1 - p["b"]}


def deciding_far_out(syllogism, p):
    chance = 0.9 if p["c"] > 500 else 1 / (1 + p["c"])
    return {"A": chance, "NVC": 1 - chance}


def deciding_in_a_small_box(syllogism, p):
    chance = 0.9 if 0.3 < p["b"] < 0.301 and 1 < p["c"] < 1.001 else p["b"]
    return {"A": chance, "NVC": 1 - chance}


def asking_for_equality(syllogism, p):
    chance = 0.9 if p["b"] == 0.25 else p["b"]
    return {"A": chance, "NVC": 1 - chance}


def looking_up(syllogism, p):
    chance = {0.25: 0.9}.get(p["b"], p["b"])
    return {"A": chance, "NVC": 1 - chance}


def hiding_the_decision(syllogism, p):
    try:
        chance = 0.9 if 0.3 < p["b"] < 0.301 else p["b"]
    except TypeError:
        chance = p["b"]
    return {"A": chance, "NVC": 1 - chance}


def with_a_foreign_function(syllogism, p):
    chance = stats.t.cdf(p["a"], 3)
    return {"A": chance, "NVC": 1 - chance}


@pytest.mark.parametrize(
    ("function", "line", "words"),
    [
        (deciding, 1, "decides something"),
        (deciding_far_out, 1, "decides something"),
        (deciding_in_a_small_box, 1, "decides something"),
        (asking_for_equality, 1, "decides something"),
        (looking_up, 1, "decides something"),
        (hiding_the_decision, 2, "decides something"),
        (with_a_foreign_function, 1, "only on plain numbers"),
    ],
)
def test_what_cannot_be_recorded_is_called_as_it_is_and_says_where(function, line, words):
    theory = Theory(function, RANGES)
    model = theory.model()
    values = model.link(np.array([0.5, 2.0, 0]))
    assert model.probabilities(values) == pytest.approx(theory(dict(zip(RANGES, values))))
    with pytest.raises(InputError, match=words) as refusal:
        model.program(values)
    place = f"test_translation.py, line {function.__code__.co_firstlineno + line}"
    assert place in str(refusal.value)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda s, p: None, "returns nothing. Return each answer's probability"),
        (lambda s, p: "Aac", "returns the value Aac"),
        (lambda s, p: p["b"], "returns the value 0.5"),
        (lambda s, p: [0.5, 0.5], "a list of length 2"),
        (lambda s, p: np.ones((64, 9)), r"shape \(64, 9\)"),
        (lambda s, p: {"All": 1}, '"All", where its answers are'),
        (lambda s, p: {"A": 0.5, "Aac": 0.5}, '"A", where its answers are Aac'),
        (lambda s, p: list("ABCDE"), "gives A the value A, not a number"),
        (lambda s, p: {"A": p["b"], "I": 0.5}, "sum to .*must sum to 1"),
        (lambda s, p: {"A": p["a"], "I": 1 - p["a"]}, "With a = .* a probability of -"),
        (lambda s, p: {"A": math.nan}, "a probability of nan"),
        (lambda s, p: {"A": p["d"]}, r"line \d+\) with KeyError: 'd'.*a, b and c"),
        (lambda p: {"A": 1}, r"called as .*\(syllogism, p\)"),
    ],
)
def test_a_function_that_gives_something_else_is_told_what_was_expected(function, words):
    with pytest.raises(InputError, match=words):
        Theory(function, RANGES).model()


@pytest.mark.parametrize("ranges", [{}, {"a": 1}, {"a": (1, 0)}, {"a": "xy"}, {"draw": (0, 1)}])
def test_bad_ranges_are_refused(ranges):
    with pytest.raises(InputError):
        Theory(with_math, ranges)


@pytest.mark.parametrize("answers", [5, 9])
def test_the_scores_of_phm_are_the_probits_of_its_tree(answers, rng):
    scores = 2 * rng.standard_normal((50, 6))
    model = model_of_table(PHM().table(answers), "phm")
    assert model.link(scores) == pytest.approx(tree.to_parameters(ndtr(scores), answers))


def copying(syllogism, answer, p):
    return p["slip"] + p["copy"] * (answer == syllogism[0])


@pytest.mark.parametrize(
    "table",
    [
        PHM(attachment="off").table(9),
        PHM(attachment="lean", o_heuristic="graded").table(9),
        PHM(entailment_by_max=True, error="equation").table(9),
        Table.from_function(copying, ["copy", "slip"], ANSWERS[5], SYLLOGISMS[::-1]),
    ],
)
def test_scores_reach_all_valid_parameters_of_a_table_and_no_others(table, rng):
    model = model_of_table(table, "table")
    scores = rng.choice([-5, 0, 5], (20_000, len(table.parameters)))
    scores[0] = 0
    values = model.link(scores)
    slack = table.limits().slack(values)
    assert slack.min() > -1e-9
    # In any direction, they go about as far as a linear programme can.
    G, h = table.limits()
    for direction in np.eye(len(table.parameters)):
        furthest = -linprog(-direction, A_ub=-G, b_ub=h, bounds=(-1, 1)).fun
        assert (values @ direction).max() == pytest.approx(furthest, abs=0.02)
    assert slack.min(axis=1).max() > 0.001
    expected = table(dict(zip(table.parameters, values[0]))).loc[list(SYLLOGISMS)]
    assert model.tables(scores[0]) == pytest.approx(expected.to_numpy(), abs=1e-9)
