"""Numbers beyond the stated limits, options that change nothing, and models of the wrong kind."""

import numpy as np
import pytest

import boundedmind as bm
from boundedmind.syllogisms.prediction import predictors
from boundedmind.syllogisms.task import ANSWERS

HUGE = 10**12


@pytest.mark.parametrize(
    "arguments",
    [
        f"fit rg16 --method bayes --draws {HUGE}",
        f"fit rg16 --method hierarchical --draws {HUGE}",
        f"fit rg16 --method hierarchical --seed {HUGE**2}",
        f"fit rg16 --n {HUGE}",
        f"compare rg16 --seed {HUGE**2}",
        f"judge --cue table --letters c --samples {HUGE}",
        f"judge --cue table --letters c --people {HUGE}",
    ],
)
def test_a_refusal_states_the_limit(refusal, arguments):
    assert "at most" in refusal(*arguments.split())


def test_the_largest_count_gives_its_own_shares(command, tmp_path):
    table = tmp_path / "counts.csv"
    table.write_text("syllogism,A,I,E,O,NVC\nAA1,1000000000,500000000,0,0,500000000")
    for method in ("mle", "bayes"):
        result = command("fit", table, "--method", method)
        assert result["n_trials"] == 2 * 10**9
        assert result["parameters"]["p_A"] == pytest.approx(0.5, abs=1e-3)


def test_an_option_that_changes_nothing_says_so(command, inputs):
    for arguments in (
        ["fit", "--seed", 1],
        ["fit", "--method", "bayes", "--prior", "spread=0.1"],
        ["compare", "--models", "guessing", "--noise", "nvc"],
    ):
        name, *options = arguments
        assert "no effect" in command(name, inputs / "coded.csv", *options)["notices"][-1]
    used = command("compare", inputs / "coded.csv", "--models", "logic", "--noise", "nvc")
    assert not any("no effect" in notice for notice in used["notices"])


def scores(coded, **models):
    return bm.compare(coded, models).scores(adapt=False)[["accuracy", "log_loss"]]


def test_a_theory_may_give_probabilities(coded):
    mostly_nvc = dict.fromkeys(ANSWERS[9], 0.05) | {"NVC": 0.6}
    table = scores(
        coded,
        graded=lambda syllogism: mostly_nvc,
        even=lambda syllogism: {"Iac": 0.5, "NVC": 0.5},
        listed=lambda syllogism: ["Iac", "NVC"],
    )
    assert table.accuracy["graded"] == pytest.approx((coded.response == "NVC").mean())
    assert table.loc["even"].tolist() == pytest.approx(table.loc["listed"].tolist())
    with pytest.raises(bm.InputError, match="sum to 2"):
        scores(coded, wrong=lambda syllogism: {"Iac": 1, "NVC": 1})


def test_a_default_does_not_change_the_kind_of_a_model(coded):
    def predictor(train, rng=None):
        return predictors.most_frequent(train, rng)

    def theory(syllogism, strict=True):
        return ["NVC"]

    table = scores(coded, predictor=predictor, theory=theory, baseline="most_frequent")
    assert table.loc["predictor"].tolist() == table.loc["baseline"].tolist()
    assert table.accuracy["theory"] == pytest.approx((coded.response == "NVC").mean())


def test_predictions_must_be_probabilities(coded):
    class Certain:
        def start(self, people):
            return self

        def predict(self, syllogisms):
            return np.ones((len(syllogisms), 9))

        def learn(self, syllogisms, answers):
            pass

    with pytest.raises(bm.InputError, match="certain are not probabilities"):
        scores(coded, certain=lambda train, rng: Certain())
