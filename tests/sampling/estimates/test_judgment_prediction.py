from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.sampling.estimates import simulation
from boundedmind.sampling.estimates.prediction import leanings
from boundedmind.sampling.estimates.prediction.comparison import compare_estimates
from boundedmind.sampling.estimates.prediction.predictors import ENTRANTS


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    design = simulation.design(8, rng, [("tall", "rich")])
    return simulation.simulate(design, simulation.samplers(design, rng, 8, 4, 1.0, 4.0), rng)


@pytest.mark.parametrize("name", ENTRANTS)
def test_a_prediction_is_a_distribution_that_ignores_the_answer(study, name):
    answers = study.answers
    train, held_out = answers[answers.block < 2], answers[answers.block == 2]
    every_answer = replace(held_out[np.zeros(101, dtype=int)], estimate=np.arange(101.0))
    guess, chance = ENTRANTS[name](train, every_answer)
    assert chance.sum() == pytest.approx(1)
    assert np.ptp(guess) < 1e-9


def test_own_mean_is_the_mean_of_the_other_blocks(study):
    trials = study.trials
    total = trials.groupby(["person", "question"]).estimate.transform("sum")
    errors = (total - trials.estimate) / 2 - trials.estimate
    scores = compare_estimates(study, ["own_mean"]).scores()
    assert scores.rmse.own_mean == pytest.approx(np.sqrt((errors**2).mean()))


def test_the_true_account_beats_the_baselines_and_the_coherent_one(study):
    scores = compare_estimates(study, ["bayesian_sampler", "coherent", "own_mean"]).scores()
    assert scores.log_loss.idxmin() == scores.rmse.idxmin() == "bayesian_sampler"


def test_leanings_find_the_kind_that_is_there():
    rng = np.random.default_rng(0)
    design = simulation.design(150, rng)
    level = rng.normal(0, 10, 150)[design.answers.person]
    study = design.with_estimates((50 + level + rng.normal(0, 5, len(level))).clip(0, 100))
    shares = leanings.fit_leanings(study.answers).shares
    assert shares["level"] == pytest.approx(level.var(), rel=0.1)
    assert shares["noise"] == pytest.approx(25, rel=0.15)
    assert shares.drop(["level", "noise"]).sum() < 5


def awkward_studies(trials):
    first = trials.person == "1"
    return {
        "one block": trials[trials.block == 1],
        "one person": trials[first],
        "a person with one answer": pd.concat([trials[~first], trials[first].head(1)]),
        "a new question in each block": trials.assign(question="event " + trials.block.astype(str)),
        "single events": trials[trials.question.isin(["tall", "rich"])],
        "nobody varies": trials.assign(estimate=50),
        "only the ends": trials.assign(estimate=100 * (trials.estimate > 50)),
        "many blocks": trials.assign(block=trials.index // 6),
        "two answers": trials.head(2),
    }


@pytest.mark.parametrize("case", range(9))
def test_awkward_studies_get_finite_results(study, case):
    name, trials = list(awkward_studies(study.trials[study.trials.person < "4"]).items())[case]
    awkward = bm.Estimates.from_trials(name, trials)
    scores = compare_estimates(awkward).scores()
    assert np.isfinite(scores[["rmse", "log_loss"]]).all(axis=None)
    assert np.isfinite(bm.fit(awkward).parameters).all()


# Computed independently, by least squares on two blocks with the third held out in turn.
INDEPENDENT = pd.DataFrame(
    {
        "zhu1": [-7.95, -34.97, 27.57, 23.68, 23.20, 22.80, 21.21],
        "zhu2": [0.01, -37.83, 22.96, 19.30, 19.23, 18.76, 17.46],
        "sundh3": [-3.21, -31.74, 25.65, 23.12, 22.81, 22.31, 20.82],
    },
    ["addition", "subadditivity", "coherent", "noise", "bayesian_sampler", "own_mean", "blend"],
)


@pytest.mark.parametrize("name", INDEPENDENT)
def test_the_stored_results_agree_with_independent_values(name):
    sums = bm.datasets.table("judgment_identities").query("study == @name and source == 'people'")
    scores = bm.datasets.table("judgment_scores").query("study == @name and against == 'blend'")
    ours = pd.concat([sums.set_index("name")["mean"], scores.set_index("name").rmse])
    assert ours[INDEPENDENT.index].tolist() == pytest.approx(INDEPENDENT[name].tolist(), abs=0.06)
    assert ours["habits"] < INDEPENDENT[name]["blend"]
