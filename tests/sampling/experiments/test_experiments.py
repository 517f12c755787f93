import numpy as np
import pandas as pd
import pytest
from scipy import stats

from boundedmind import claims
from boundedmind.sampling.experiments import accounts, designs, participants
from boundedmind.sampling.experiments.analysis import Analysis


@pytest.fixture(scope="module")
def bank():
    return participants.Bank.draw(np.random.default_rng(0))


def test_read_off_statistics_agree_with_an_independent_analysis():
    first = Analysis(designs.read_off(1))
    found = pd.concat([first.mixed_model("q1"), first.mixed_model("q2")])
    assert list(found.effect) == pytest.approx([9.8, -18.4, 1.6, -10.7], abs=0.05)
    assert list(found.error) == pytest.approx([2.9, 3.0, 2.4, 2.5], abs=0.05)
    slopes = pd.concat([Analysis(designs.read_off(e)).slopes() for e in (1, 2, 3)]).slope
    assert list(slopes) == pytest.approx([0.56, 0.49, 0.23, 0.27, 0.18], abs=0.006)


def test_sum_contrasts_agree_with_an_independent_analysis():
    second = Analysis(designs.read_off(2))
    # The independent values are those of a model without intercepts for items.
    found = second.mixed_model("q1", baseline="sum")
    assert list(found.effect) == pytest.approx([13.37, -14.45], abs=0.2)
    assert list(found.error) == pytest.approx([1.57, 1.57], abs=0.03)
    assert list(second.paired_tests().t["q1"]) == pytest.approx([4.36, -4.93], abs=0.005)


@pytest.mark.parametrize("question", ["q1", "q2"])
def test_the_mixed_models_of_experiment_1_hardly_depend_on_who_gave_which_trial(question):
    first = Analysis(designs.read_off(1))
    means = first.centred(question).groupby(first.trials.framing).mean()
    for framing in ("typical", "atypical"):
        theirs = claims.paper(f"exp1.mixed.{question}.{framing}")
        assert means[framing] - means.mean() == pytest.approx(theirs, abs=1)


def test_what_the_summaries_of_the_ledger_add_to_its_rows():
    for experiment in (1, 2):
        analysis = Analysis(designs.read_off(experiment))
        assert analysis.mixed_model("q2", "sum").p["typical"] < 0.05
        assert analysis.paired_tests().p["q2", "typical"] > 0.05

    second = Analysis(designs.read_off(2))
    shifts = second.centred("q2").groupby([second.trials.q2_relation, second.trials.framing]).mean()
    assert (shifts["partial_overlap"] - shifts["no_overlap"]).abs().max() < 2.5


def test_paired_tests_agree_with_scipy():
    trials = designs.read_off(3)
    means = trials.pivot_table("q1", "participant", "framing")[["typical", "packed"]].dropna()
    expected = stats.ttest_rel(means.typical, means.packed)
    found = Analysis(trials).paired_tests().loc["q1", "typical"]
    assert (found.t, found.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_framing_reaches_q2_only_through_reuse(bank, rng):
    plan = designs.design(1, 1500, rng)
    t = {s: Analysis(bank.respond(plan, s, rng)).paired_tests().t for s in ("none", "summary")}
    assert t["none"]["q1", "typical"] > 5 and abs(t["none"]["q2", "typical"]) < 3
    assert t["summary"]["q2", "typical"] > 4


def test_an_account_recovers_its_parameters_and_wins(bank, rng):
    plan = pd.concat([designs.design(e, 600, rng) for e in (1, 2, 3)])
    trials = bank.respond(plan, "summary", rng, noise=8, gain=0.3, bias=6).drop(columns="load")
    found = accounts.Account.of("summary + bias", trials, bank).fit()
    assert found == pytest.approx({"gain": 0.3, "noise": 8, "bias": 6}, rel=0.15)
    names = ("none + bias", "samples + bias", "summary + bias")
    assert (
        accounts.compare_accounts(trials, bank, rng, names, folds=2).sum().idxmax()
        == "summary + bias"
    )


def test_held_out_answers_do_not_reach_the_fit(bank):
    trials = designs.read_off()
    train = (trials.participant % 2 == 0).to_numpy()
    changed = trials.assign(q2_deviation=trials.q2_deviation + 40 * ~train)
    fits = [accounts.Account.of("samples", t, bank).fit(train) for t in (trials, changed)]
    assert fits[0] == fits[1]
