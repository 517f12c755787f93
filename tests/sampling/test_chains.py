from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon

from boundedmind import InputError, Reading
from boundedmind.sampling import chains, metropolis, reuse, settings
from boundedmind.sampling.engine import kernel
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.scenes import SceneModel, ade20k

QUERY = Query("table", "c")
# Positions in `small_world` of the two objects that the query asks about.
CHAIR = 1
COW = 2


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


def test_objects_that_a_topic_rules_out_stay_apart(rng):
    # Objects 0 and 2 share no topic, and object 3 has none. The two meet only through object 1.
    topics = np.array([[0.5, 0.5, 0, 0], [0, 0.25, 0.75, 0]])
    weights = np.array([0.4, 0.6])
    _, last = kernel.run_chains(weights, topics, np.zeros((40_000, 2)), 300, np.eye(4) > 0, rng)
    visited = np.bincount(last @ [4, 1], minlength=16).reshape(4, 4) / len(last)
    exact = np.einsum("t,ti,tj->ij", weights, topics, topics)
    assert (visited[exact == 0] == 0).all()
    assert np.allclose(visited, exact, atol=0.01)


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


@pytest.mark.parametrize("how", settings.OPTIONS["chains"])
def test_a_counted_start_is_the_first_sample(how, rng):
    query, reading = replace(QUERY, unpack=("cow", "chair")), Reading(chains=how, count_start=True)
    assert (chains.sample(ade20k(), query, 1, 50, rng, reading).shares == 1).all()


def exact_judgment(model, reading, start_of_first, steps):
    """The mean judgment of a chain over two objects, from its transition matrix."""
    space = metropolis.all_hypotheses(4, 2)
    probability = metropolis.hypothesis_probability(model, "table")
    matrix = metropolis.transition_matrix(probability, 4, 2, reading.proposal)
    others = model.weights @ model.topics if reading.others == "prior" else np.full(4, 1 / 4)
    start = start_of_first[space[:, 0]] * others[space[:, 1]]
    satisfied = np.isin(space, [CHAIR, COW]).any(axis=1)
    powers = range(steps) if reading.count_start else range(1, steps + 1)
    return np.mean([start @ np.linalg.matrix_power(matrix, n) @ satisfied for n in powers])


@pytest.mark.parametrize("proposal", settings.OPTIONS["proposal"])
@pytest.mark.parametrize("others", settings.OPTIONS["others"])
@pytest.mark.parametrize("packed_start", settings.OPTIONS["packed_start"])
@pytest.mark.parametrize("how, lengths", [("one", [5]), ("each", [2, 2, 1])])
@pytest.mark.parametrize("count_start", [False, True])
def test_each_reading_gives_its_exact_mean(
    proposal, others, packed_start, how, lengths, count_start, rng
):
    model = small_world()
    reading = Reading(proposal, others, packed_start, how, k=2, count_start=count_start, beta=0.5)
    prior = model.weights @ model.topics
    in_query = np.array([0, 1, 1, 0])
    first = {
        "prior": prior,
        "uniform": np.full(4, 1 / 4),
        "prior_in_query": prior * in_query / (prior @ in_query),
        "uniform_in_query": in_query / 2,
        "tempered_in_query": np.sqrt(prior) * in_query / (np.sqrt(prior) @ in_query),
    }[packed_start]
    by_chain = [exact_judgment(model, reading, first, steps) for steps in lengths]
    judged = chains.sample(model, QUERY, 5, 10_000, rng, reading).shares[0]
    error = judged.std() / np.sqrt(len(judged))
    assert judged.mean() == pytest.approx(np.average(by_chain, weights=lengths), abs=4 * error)


def test_examples_are_dealt_to_the_chains(rng):
    query = replace(QUERY, unpack=("chair", "cow"))
    each, one, together = (
        chains.starts(small_world(), query, 400, rng, Reading(chains=how, k=3))
        for how in ("each", "one", "together")
    )
    assert each.shape == (400, 2, 3) and one.shape == together.shape == (400, 1, 3)
    assert (np.sort(each[:, :, 0]) == [CHAIR, COW]).all()
    assert (np.sort(together[:, 0, :2]) == [CHAIR, COW]).all()
    assert np.mean(one[:, 0, 0] == COW) == pytest.approx(1 / 2, abs=0.08)
    assert np.mean(one[:, 0, 1] == COW) == pytest.approx(1 / 4, abs=0.08)


def test_an_exact_answer_is_for_the_authors_six_objects_unless_told_otherwise():
    assert exact_probability(small_world(), QUERY) == exact_probability(small_world(), QUERY, 6)


def test_the_limits_of_a_reading_and_a_run(rng):
    assert chains.sample(small_world(), QUERY, 1, 1, rng, Reading(k=1, examples=1)).shares.size == 1
    assert Reading(k=20).k == 20
    for options in ({"k": 0}, {"k": 21}, {"examples": 0}):
        with pytest.raises(InputError, match="from 1 to 20"):
            Reading(**options)
    for samples, people in [(0, 1), (1, 0)]:
        with pytest.raises(InputError, match="at least one"):
            chains.sample(small_world(), QUERY, samples, people, rng)


def test_pooled_samples_are_weighted_by_their_number(rng):
    both = reuse.Pair(small_world(), QUERY, QUERY, rng, n_1=3, n_2=1, people=50)
    assert reuse.reuse_samples(both) == pytest.approx(0.75 * both.answer + 0.25 * both.fresh)
    assert reuse.anchoring(both, 0.2) == pytest.approx(0.2 * both.answer + 0.8 * both.fresh)


def test_reuse_is_adaptive_up_to_the_threshold(rng):
    both = reuse.Pair(small_world(), QUERY, Query("rug", "c"), rng, people=20)
    distance = small_world().divergence("table", "rug")
    assert np.array_equal(reuse.adaptive(both, threshold=distance), both.answer)
    assert np.array_equal(reuse.adaptive(both, threshold=0.99 * distance), both.fresh)


def test_the_threshold_is_the_mean_divergence_between_cues():
    model = small_world()
    posteriors = [model.posterior(cue) for cue in model.objects]
    divergences = [jensenshannon(p, q) ** 2 for p, q in combinations(posteriors, 2)]
    assert model.threshold("js") == pytest.approx(np.mean(divergences))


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
