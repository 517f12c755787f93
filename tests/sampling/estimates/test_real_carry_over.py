import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.sampling.estimates import simulation
from boundedmind.sampling.estimates.carry_over import contest, lags
from boundedmind.sampling.estimates.carry_over.accounts import Memory, answers_with, wandering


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


def test_reuse_fades_within_a_few_trials_and_drift_lasts(design, people):
    reused = slopes(design, people, Memory(reuse=0.7))
    drifted = slopes(design, people, Memory(drift=1.0))
    assert reused.low["1"] > 3 * reused.slope["2 to 10"]
    assert drifted.low["2 to 10"] > drifted.slope["1"] / 2 > 0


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


def test_carry_over_needs_repeated_questions(design):
    once = bm.Estimates.from_trials("once", design.trials[design.trials.block == 1])
    with pytest.raises(bm.InputError, match="more than once"):
        lags.carry_over(once)
