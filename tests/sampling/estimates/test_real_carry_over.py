from itertools import permutations, product

import numpy as np
import pandas as pd
import pytest
from statsmodels.regression.linear_model import OLS

import boundedmind as bm
from boundedmind.sampling.estimates import simulation
from boundedmind.sampling.estimates.carry_over import contest, lags
from boundedmind.sampling.estimates.carry_over.accounts import Memory, answers_with, wandering
from boundedmind.sampling.estimates.questions import overlap


@pytest.fixture(scope="module")
def design():
    return simulation.design(150, np.random.default_rng(0), [("cold", "rainy")])


@pytest.fixture(scope="module")
def people(design):
    return simulation.samplers(design, np.random.default_rng(1), 6, 3, beta=0.5, blur=2.0)


def slopes(design, people, memory):
    answers = answers_with(memory, design.answers, people, np.random.default_rng(2))
    return lags.carry_over(design.with_estimates(answers)).xs("overlap", level="term")


@pytest.mark.parametrize("reuse", [0, 0.9])
def test_reuse_leaves_mean_answers_as_they_were(design, people, reuse):
    answers = answers_with(Memory(reuse), design.answers, people, np.random.default_rng(3))
    error = pd.Series(answers - people.mean(design.answers))
    assert error.groupby(design.answers.question).mean().abs().max() < 3
    assert abs(np.polyfit(people.mean(design.answers), error, 1)[0]) < 0.04


def test_fresh_samples_carry_nothing_over(design, people):
    found = slopes(design, people, Memory())
    assert (found.slope.abs() < 3 * found.se).all()


def test_reuse_is_gone_sooner_than_drift(design, people):
    reused = slopes(design, people, Memory(reuse=0.7))
    drifted = slopes(design, people, Memory(drift=1.0, half_life=3))
    assert reused.low["1"] > 0 and reused.slope["2"] < reused.slope["1"] / 2
    assert drifted.slope["2"] > drifted.slope["1"] / 2 and drifted.low["2"] > 0


def test_an_offset_for_each_block_is_no_carry_over(design, people):
    found = slopes(design, people, Memory(offset=1.0))
    assert (found.as_asked > 0.2).all()
    assert (found.slope.abs() < 3 * found.se).all()


def test_the_slopes_are_those_of_a_regression_on_pairs(design, people):
    answers = answers_with(Memory(reuse=0.5), design.answers, people, np.random.default_rng(2))
    study = design.with_estimates(answers)
    trials = study.trials.assign(meaning=study.answers.question)
    usual = trials.groupby(["person", "meaning"]).estimate.transform("mean")
    later = trials.assign(residual=trials.estimate - usual, anchor=usual - 50)
    earlier = later.groupby(["person", "block"]).shift(1).dropna()
    later = later.loc[earlier.index]
    overlaps = overlap(study.answers.questions)[later.meaning, earlier.meaning.astype(int)]
    terms = np.column_stack([earlier.residual, earlier.residual * overlaps, earlier.anchor])
    expected = OLS(later.residual, terms).fit().params
    assert lags.carry_over(study).as_asked["1"].tolist() == pytest.approx(expected.tolist())


def test_the_baseline_is_the_mean_over_every_shuffle():
    questions = ["a", "not a", "a and b", "b", "not a", "a and b", "a"]
    table = {"person": 1, "block": [1] * 4 + [2] * 3, "question": questions}
    trials = pd.DataFrame(table | {"estimate": [70, 20, 45, 10, 35, 5, 90]})
    answers = bm.Estimates.from_trials("tiny", trials).answers
    shuffles = [
        answers[np.array(first + second)]
        for first, second in product(permutations(range(4)), permutations(range(4, 7)))
    ]
    products = [lags.Neighbours.of(each, [1, 3]).products(each.estimate) for each in shuffles]
    baseline = lags.Neighbours.of(answers, [1, 3]).shuffled_products(answers.estimate)
    assert baseline == pytest.approx(np.mean(products, axis=0))


def test_eight_people_show_no_carry_over_in_95_of_100_intervals():
    rng = np.random.default_rng(0)
    design = simulation.design(8, rng, [("cold", "rainy")])
    tables = []
    for _ in range(40):
        people = simulation.samplers(design, rng, 4, 2, beta=0.5, blur=8.0)
        answers = answers_with(Memory(offset=0.5), design.answers, people, rng)
        tables.append(lags.carry_over(design.with_estimates(answers)))
    found = pd.concat(tables)
    assert 0.92 < (found.low * found.high < 0).mean() < 0.99


@pytest.mark.parametrize("share_kept", [1, 0.9])
def test_a_sorted_file_has_no_order_of_trials(design, people, share_kept):
    trials = simulation.simulate(design, people, np.random.default_rng(0)).trials.head(360)
    trials = trials.sample(frac=share_kept, random_state=0)
    trials = trials.sort_values(["person", "block", "question"])
    with pytest.raises(bm.InputError, match="one order"):
        lags.carry_over(bm.read_estimates(trials))


@pytest.mark.parametrize("questions", [["a", "b", "c", "d"], ["a", "not a"] * 2])
def test_a_term_that_the_questions_do_not_vary_is_left_out(questions):
    rng = np.random.default_rng(0)
    rows = [
        (person, block, question, rng.integers(101))
        for person, block in product(range(10), range(4))
        for question in rng.permutation(questions)
    ]
    trials = pd.DataFrame(rows, columns=["person", "block", "question", "estimate"])
    found = lags.carry_over(bm.Estimates.from_trials("few", trials))
    assert set(found.index.get_level_values("term")) == {"lean", "anchor"}
    assert (found.high - found.low > 0.01).all()


def test_wandering_has_its_variance_and_its_half_life():
    path = wandering((6, 50_000), Memory(drift=2.0, half_life=5), np.random.default_rng(0))
    assert path.var(axis=1) == pytest.approx([2] * 6, abs=0.06)
    assert np.corrcoef(path[0], path[5])[0, 1] == pytest.approx(0.5, abs=0.02)


def test_a_contest_recovers_the_strength_and_the_account(design, people):
    rng = np.random.default_rng(4)
    truth = Memory(reuse=0.5)
    study = design.with_estimates(answers_with(truth, design.answers, people, rng))
    trial = contest.Contest([study.answers], [people])
    assert trial.fitted(Memory(reuse=1.0), 2, rng).reuse == pytest.approx(0.5, abs=0.12)
    rivals = {"reuse": truth, "drift": Memory(drift=1.0)}
    runs = {name: trial.simulated(memory, 12, rng) for name, memory in rivals.items()}
    assert np.diag(contest.recovery(runs)).min() > 0.8
    assert contest.support(trial.observed().to_frame().T, runs).reuse.item() > 0.9


def test_a_contest_recovers_the_size_of_the_offsets(design, people):
    rng = np.random.default_rng(4)
    answers = answers_with(Memory(offset=0.3), design.answers, people, rng)
    trial = contest.Contest([design.with_estimates(answers).answers], [people])
    assert trial.with_offsets(Memory(), 2, rng).offset == pytest.approx(0.3, abs=0.08)


def test_carry_over_needs_repeated_questions(design):
    once = bm.Estimates.from_trials("once", design.trials[design.trials.block == 1])
    with pytest.raises(bm.InputError, match="more than once"):
        lags.carry_over(once)
