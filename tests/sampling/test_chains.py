from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundedmind import InputError, Reading
from boundedmind.sampling import chains, metropolis, reuse
from boundedmind.sampling.engine import kernel
from boundedmind.sampling.experiments import effects
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.scenes import SceneModel, ade20k

QUERY = Query("table", "c")


def small_world(seed=0):
    rng = np.random.default_rng(seed)
    names = ("table", "chair", "cow", "rug")
    return SceneModel(names, rng.dirichlet([2] * 3), rng.dirichlet([1] * 4, 3), np.zeros(4))


@given(st.integers(0, 999), st.sampled_from(["one", "all"]))
def test_detailed_balance_and_the_exact_answer(seed, proposal):
    model, space = small_world(seed), metropolis.all_hypotheses(4, 3)
    probability = metropolis.hypothesis_probability(model, "table")
    p, matrix = (
        np.array([probability(h) for h in space]),
        metropolis.transition_matrix(probability, 4, 3, proposal),
    )
    assert matrix.min() >= 0 and p.sum() == pytest.approx(1)
    assert np.allclose(p[:, None] * matrix, (p[:, None] * matrix).T)
    hit = QUERY.members(model)[space].any(axis=1)
    assert exact_probability(model, QUERY, 3) == pytest.approx(p[hit].sum())


@pytest.mark.parametrize("proposal", ["one", "all"])
@pytest.mark.parametrize("steps", [1, 12])
def test_the_compiled_sampler_follows_the_transition_matrix(proposal, steps, rng):
    model, space, start = small_world(), metropolis.all_hypotheses(4, 3), 27
    matrix = metropolis.transition_matrix(
        metropolis.hypothesis_probability(model, "table"), 4, 3, proposal
    )
    members, starts = QUERY.members(model), np.tile(space[start], (100_000, 1))
    hits, last = kernel.run_chains(
        model.topics_given("table"), model.topics, starts, steps, members[None], rng, proposal
    )
    exact = metropolis.expected_judgments(matrix, members[space].any(axis=1).astype(float), steps)
    assert hits.mean() / steps == pytest.approx(exact[-1, start], abs=0.006)
    visited = np.bincount(last @ [16, 4, 1], minlength=64) / len(last)
    assert np.allclose(visited, np.linalg.matrix_power(matrix, steps)[start], atol=0.006)


def test_compiled_and_plain_agree_on_the_real_scenes(rng):
    model = ade20k()
    start = np.array([model.index(name) for name in ("chair", "cow", "dome", "pie", "bird", "bed")])
    probability, members = metropolis.hypothesis_probability(model, "table"), QUERY.members(model)
    slow = [
        metropolis.judgment(
            metropolis.metropolis(probability, start, len(members), 100, rng), members
        )
        for _ in range(600)
    ]
    fast = chains.sample(
        model, QUERY, 100, 20_000, rng, begin=np.tile(start, (20_000, 1, 1))
    ).shares[0]
    assert np.mean(slow) == pytest.approx(fast.mean(), abs=4 * fast.std() / 600**0.5)


def test_draws_do_not_depend_on_threads():
    model = ade20k()
    shared = (
        model.topics_given("table"),
        model.topics,
        np.zeros((101, 6)),
        50,
        QUERY.members(model)[None],
    )
    one, three = (kernel.run_chains(*shared, np.random.default_rng(5), threads=n) for n in (1, 3))
    assert all(np.array_equal(a, b) for a, b in zip(one, three))


def test_long_chains_forget_their_start(rng):
    query = replace(QUERY, unpack=("cow",))
    judged = chains.sample(small_world(), query, 5000, 200, rng, Reading(k=2)).shares.mean()
    assert judged == pytest.approx(exact_probability(small_world(), query, 2), abs=0.005)


@pytest.mark.parametrize("how", chains.OPTIONS["chains"])
def test_a_counted_start_is_the_first_sample(how, rng):
    query, reading = replace(QUERY, unpack=("cow", "chair")), Reading(chains=how, count_start=True)
    assert (chains.sample(ade20k(), query, 1, 50, rng, reading).shares == 1).all()


@pytest.mark.parametrize(
    "start, how, independent",
    [
        ("prior", "each", [43.7, 70.0, 50.8]),
        ("prior_in_query", "each", [73.9, 70.0, 50.8]),
        ("uniform_in_query", "one", [50.9, 59.0, 47.5]),
    ],
)
def test_readings_agree_with_an_independent_sampler_on_eight_topics(start, how, independent, rng):
    means = effects.unpacking(rng, Reading(packed_start=start, chains=how))["mean"]
    assert list(means) == pytest.approx(independent, abs=5)


def pair(second, rng, first=QUERY, **options):
    return reuse.Pair(ade20k(), first, second, rng, **options)


def test_with_many_samples_only_summaries_stay_wrong(rng):
    model = small_world()
    both = reuse.Pair(model, QUERY, Query("table", "cr"), rng, 5000, 5000, 200, Reading(k=2))
    c, r, either = (exact_probability(model, Query("table", x), 2) for x in ("c", "r", "cr"))
    limits = {"none": either, "samples": either, "continue": either}
    limits |= {"summary": c + r, "noisy_or": c + r - c * r, "anchoring": (c + either) / 2}
    found = {name: reuse.SCHEMES[name](both).mean() for name in limits}
    assert found == pytest.approx(limits, abs=0.01)
    assert found["summary"] > either + 0.03  # three times the tolerance above


@pytest.mark.parametrize(
    "second, linked",
    [
        (Query("table", "cr"), set(reuse.SCHEMES) - {"none"}),
        (Query("table", "tr"), {"anchoring"}),
        (Query("car", "c"), {"samples", "summary", "noisy_or", "anchoring"}),
    ],
)
def test_which_schemes_link_the_answers(second, linked, rng):
    both = pair(second, rng, people=4000)
    r = {
        name: np.corrcoef(both.answer, scheme(both))[0, 1] for name, scheme in reuse.SCHEMES.items()
    }
    # A resumed chain is linked only loosely, so it is left out where the link is in doubt.
    assert {name for name in r if r[name] > 0.15} - {"continue"} == linked - {"continue"}
    assert "continue" not in linked or r["continue"] > 0.15


def test_an_example_must_belong_to_the_question():
    with pytest.raises(InputError, match='"bed" cannot unpack'):
        replace(QUERY, unpack=("bed",)).members(ade20k())
