"""`judge` poses questions and summarises the answers. Here the answers are given, not sampled."""

from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

import boundedmind as bm
from boundedmind.sampling.queries import Query
from boundedmind.sampling.scenes import ade20k
from boundedmind.sampling.settings import SAMPLES
from boundedmind.tools.commands import judge as judge_command


@pytest.fixture
def pair(monkeypatch):
    """Stands in for the class `Pair`, with the answers of four people to each question."""
    answers = SimpleNamespace(
        answer=np.array([0.1, 0.1, 0.1, 0.5]),
        fresh=np.array([0.0, 0.0, 0.0, 0.8]),
        remainder=np.array([0.3, 1.1, 1.2, 0.9]),
    )
    stand_in = Mock(return_value=answers)
    monkeypatch.setattr(judge_command, "Pair", stand_in)
    return stand_in


def questions_of(pair):
    _, first, second, _ = pair.call_args.args
    return first, second


def chance_of_seeing(name, cue, hidden):
    """One minus the chance that all hidden objects, drawn from one topic, are other objects."""
    model = ade20k()
    in_each_topic = model.topics[:, model.index(name)]
    return 1 - np.average((1 - in_each_topic) ** hidden, weights=model.topics_given(cue))


def test_one_question_is_summarised(pair):
    # The squared deviations from 0.2 sum to 0.12, so the variance is 0.12 / 3.
    result = bm.judge("table", objects="sofa", people=4, reading=bm.Reading(k=2))
    exact = chance_of_seeing("sofa", "table", hidden=2)
    expected = {"format_version": 1, "mean": 0.2, "sd": 0.2, "error": 0.1, "exact": exact}
    values = result.to_dict()
    assert values.pop("notices") == []
    assert values == pytest.approx(expected)
    assert repr(result) == f"simulated 0.200 ± 0.100 (sd 0.200); exact {exact:.3f}"


def test_a_second_question_is_answered_afresh_unless_reuse_is_asked_for(pair):
    result = bm.judge("table", objects="sofa", then_cue="bed", people=4)
    exact = chance_of_seeing("sofa", "bed", hidden=bm.Reading().k)
    expected = {"mean": 0.2, "sd": 0.4, "error": 0.2, "exact": exact}
    assert result.to_dict()["then"] == pytest.approx(expected)
    assert result.exact == pytest.approx(chance_of_seeing("sofa", "table", hidden=bm.Reading().k))
    assert "\nSecond: simulated 0.200 ± 0.200" in repr(result)


def test_judgments_are_capped_at_one(pair):
    # The sums 0.4, 1.2, 1.3 and 1.4 count as 0.4, 1, 1 and 1.
    result = bm.judge("table", "c", then_letters="c,r", reuse="summary", people=4)
    assert result.then.mean == pytest.approx(0.85)
    assert result.then.sd == pytest.approx(0.3)


def test_the_second_question_keeps_what_is_not_given_but_no_examples(pair):
    bm.judge("table", "c, r", "chair", objects=["sofa"], then_cue="bed")
    first, second = questions_of(pair)
    assert first == Query("table", "cr", objects=("sofa",), unpack=("chair",))
    assert second == Query("bed", "cr", objects=("sofa",))

    bm.judge("table", "c", objects="sofa", then_letters=["s", "t"])
    _, second = questions_of(pair)
    assert second == Query("table", "st")


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({}, {"n_1": SAMPLES, "n_2": SAMPLES, "people": 2000}),
        ({"samples": 7, "people": 2}, {"n_1": 7, "n_2": 7, "people": 2}),
        ({"then_samples": 10**4, "people": 10**6}, {"n_1": SAMPLES, "n_2": 10**4, "people": 10**6}),
    ],
)
def test_sizes_reach_the_sampler(pair, options, sizes):
    bm.judge("table", "c", then_cue="bed", **options)
    assert pair.call_args.kwargs == sizes | {"reading": bm.Reading()}


@pytest.mark.parametrize(("options", "seed"), [({}, 0), ({"seed": 5}, 5)])
def test_the_seed_reaches_the_sampler(pair, options, seed):
    bm.judge("table", "c", **options)
    *_, rng = pair.call_args.args
    assert rng.random() == np.random.default_rng(seed).random()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"reuse": "samples"}, "needs a second question"),
        ({"then_samples": 5}, "needs a second question"),
        ({"then_cue": "bed", "reuse": "sumary"}, 'Did you mean "summary"'),
        ({"then_letters": "cr"}, "not one letter"),
        ({"then_letters": "7"}, "No object"),
        ({"seed": -1}, "seed of 0 or more"),
        ({"people": 1}, "2 to 1,000,000 people"),
        ({"people": 10**6 + 1}, "2 to 1,000,000 people"),
        ({"then_cue": "bed", "then_samples": 10**4 + 1, "people": 10**6}, "samples in all"),
    ],
)
def test_bad_options_are_refused(pair, options, message):
    with pytest.raises(bm.InputError, match=message):
        bm.judge("table", "c", **options)
