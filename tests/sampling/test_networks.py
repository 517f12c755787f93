"""Networks against sums written out in full, and the general chain against exact answers."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from boundedmind import InputError, Network, Reading, World
from boundedmind.sampling import chains, metropolis, reuse
from boundedmind.sampling.diagnosis import exact
from boundedmind.sampling.networks import diseases
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.scenes import SceneModel
from boundedmind.sampling.world import NoExactAnswer, Proposal

GUT = ("gastroenteritis", "stomach cancer", "stomach flu", "food poisoning")
CHEST = ("lung cancer", "tuberculosis", "respiratory flu", "cold")
SYMPTOMS = ("fever", "nausea", "fatigue")


def joint_by_hand(network, hypothesis, present, absent=()):
    chance = 1.0
    for has_it, prior in zip(hypothesis, network.prior):
        chance *= prior if has_it else 1 - prior
    for effect in (*present, *absent):
        fails = 1 - network.leak
        for has_it, strengths in zip(hypothesis, network.strengths):
            if has_it:
                fails *= 1 - strengths[network.effects.index(effect)]
        chance *= 1 - fails if effect in present else fails
    return chance


def random_network(rng, causes=4, **options):
    names = tuple(f"cause {number}" for number in range(causes))
    prior = rng.uniform(0.05, 0.6, causes)
    return Network(names, ("x", "y", "z"), prior, rng.random((causes, 3)), **options)


@pytest.mark.parametrize(
    "cue, gut, chest", [(SYMPTOMS, 0.9100, 0.6799), (("fever", "fatigue"), 0.7055, 0.7565)]
)
def test_the_diseases_give_independently_computed_answers(cue, gut, chest):
    assert exact_probability(diseases(), Query(cue, objects=GUT)) == pytest.approx(gut, abs=5e-5)
    found = exact_probability(diseases(), Query(cue, objects=CHEST))
    assert found == pytest.approx(chest, abs=5e-5)


@pytest.mark.parametrize("leak", [0, 0.2])
def test_present_absent_and_unknown_effects(leak, rng):
    network = random_network(rng, leak=leak)
    space = np.array(list(product([0, 1], repeat=4)))
    joint = np.array([joint_by_hand(network, h, ["x"], ["z"]) for h in space])
    expected = joint @ space / joint.sum()
    assert network.posterior(["X", "not z", "x"]).to_numpy() == pytest.approx(expected)
    assert np.exp(network.log_score(["x", "not z"], space.astype(bool))) == pytest.approx(joint)


def test_the_matrix_of_steps_is_metropolis_hastings_written_out(rng):
    network = random_network(rng, clusters=("a", "a", "b", "b"), locality=3)
    space = [tuple(h) for h in network.all_hypotheses()]

    def chance_of_flipping(h, cause):
        weights = [3 if h[0] or h[1] else 1] * 2 + [3 if h[2] or h[3] else 1] * 2
        return weights[cause] / sum(weights)

    expected = np.zeros((16, 16))
    for (row, h), cause in product(enumerate(space), range(4)):
        other = tuple(flag != (place == cause) for place, flag in enumerate(h))
        there = joint_by_hand(network, h, ["y"]) * chance_of_flipping(h, cause)
        back = joint_by_hand(network, other, ["y"]) * chance_of_flipping(other, cause)
        expected[row, space.index(other)] = chance_of_flipping(h, cause) * min(1, back / there)
    expected += np.diag(1 - expected.sum(axis=1))
    assert exact.transition_matrix(network, "y") == pytest.approx(expected)


@pytest.mark.parametrize("locality", [1, 4])
@pytest.mark.parametrize("unpack", [(), ("gastroenteritis", "stomach cancer")])
@pytest.mark.parametrize("samples", [1, 7, 40])
def test_the_sampler_gives_the_exact_expected_judgment(locality, unpack, samples, rng):
    network = replace(diseases(), locality=locality)
    query = Query(SYMPTOMS, objects=GUT, unpack=unpack)
    other = Query(SYMPTOMS, objects=CHEST)
    run = chains.sample(network, query, samples, 4000, rng, also=[other])
    for scored, judged in zip((query, other), run.shares):
        expected = exact.expected_judgment(network, query, samples, scored=scored)
        assert judged.mean() == pytest.approx(expected, abs=4 * judged.std() / 4000**0.5 + 1e-3)


@pytest.mark.parametrize(
    "reading", [Reading(), Reading(proposal="all"), Reading(chains="together")]
)
def test_long_chains_find_the_truth_in_a_network_with_no_leak(reading, rng):
    network = Network(("a", "b", "c"), ("x",), [0.3, 0.2, 0.4], [[0], [1], [0.5]], leak=0)
    query = Query("x", objects=("a", "b"), unpack=("a",))  # an impossible start
    judged = chains.sample(network, query, 1000, 100, rng, reading).shares[0]
    assert judged.mean() == pytest.approx(exact_probability(network, query), abs=0.015)


def test_every_scheme_of_reuse_has_its_limit_in_a_network(rng):
    first = Query(SYMPTOMS, objects=("cold",))
    second = Query(SYMPTOMS, objects=("cold", "stomach flu"))
    pair = reuse.Pair(diseases(), first, second, rng, 2000, 2000, 150, Reading(examples=1))
    cold, flu = diseases().posterior(SYMPTOMS)[["cold", "stomach flu"]]
    either = exact_probability(diseases(), second)
    limits = dict.fromkeys(["none", "samples", "adaptive_samples", "continue"], either)
    limits |= dict.fromkeys(["summary", "adaptive"], cold + flu)
    limits |= {"noisy_or": cold + flu - cold * flu, "anchoring": (cold + either) / 2}
    found = {name: scheme(pair).mean() for name, scheme in reuse.SCHEMES.items()}
    assert found == pytest.approx(limits, abs=0.025)


@pytest.mark.parametrize("cue, is_reused", [(("fever", "nausea"), True), ("chest pain", False)])
def test_adaptive_reuse_follows_the_networks_own_scale(cue, is_reused, rng):
    first = Query(SYMPTOMS, objects=GUT)
    pair = reuse.Pair(diseases(), first, replace(first, cue=cue), rng, people=30)
    assert np.array_equal(reuse.adaptive(pair), pair.answer) == is_reused


def test_a_large_network_is_sampled_but_has_no_exact_answer(rng):
    network = random_network(rng, causes=40)
    query = Query("x", objects=("cause 3",))
    with pytest.raises(NoExactAnswer, match="up to 20 causes"):
        exact_probability(network, query)
    # Among so many other causes of x, seeing it says next to nothing about this one.
    pair = reuse.Pair(network, query, query, rng, 3000, 10, 100, Reading(examples=1))
    assert pair.answer.mean() == pytest.approx(network.prior[3], abs=0.04)
    assert np.array_equal(reuse.adaptive(pair), pair.answer)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"prior": [0, 0.1, 0.1, 0.1]}, "above 0"),
        ({"prior": [0.1]}, "4 priors"),
        ({"strengths": np.full((4, 3), 1.5)}, "from 0 to 1"),
        ({"leak": 1}, "leak"),
        ({"objects": ("a", "A", "b", "c")}, '"a" twice'),
        ({"clusters": ("a",)}, "cluster"),
    ],
)
def test_a_network_that_is_no_distribution_is_refused(change, message, rng):
    with pytest.raises(InputError, match=message):
        replace(random_network(rng), **change)


def test_unclear_cues_are_refused():
    with pytest.raises(InputError, match="not an effect of the network. Nearest: fever"):
        diseases().posterior("fevre")
    with pytest.raises(InputError, match="both present and absent"):
        diseases().posterior(["fever", "not fever"])


def small_scenes(rng):
    names = ("table", "chair", "cow", "rug")
    return SceneModel(names, rng.dirichlet([2] * 3), rng.dirichlet([1] * 4, 3), np.zeros(4))


def test_several_cues_in_a_scene_follow_bayes_rule(rng):
    model = small_scenes(rng)
    table, chair, cow, rug = model.topics.T
    seen = model.weights * table * rug
    expected = 1 - seen @ (table + rug) ** 2 / seen.sum()
    query = Query(("table", "rug"), "c")
    assert exact_probability(model, query, k=2) == pytest.approx(expected)
    judged = chains.sample(model, query, 3000, 300, rng, Reading(k=2)).shares[0]
    assert judged.mean() == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("proposal", ["one", "all"])
def test_the_general_walk_follows_the_same_matrix_as_the_compiled_one(proposal, rng):
    model = small_scenes(rng)
    space = metropolis.all_hypotheses(4, 2)
    probability = metropolis.hypothesis_probability(model, "table")
    matrix = metropolis.transition_matrix(probability, 4, 2, proposal)
    members = Query("table", "c").members(model)
    first = np.tile(space[9], (20_000, 1))
    steps = np.full(20_000, 5)
    hits, last = World.walk(model, "table", first, steps, members[None], rng, Reading(proposal))

    expected = metropolis.expected_judgments(matrix, members[space].any(axis=1) * 1.0, 5)[-1, 9]
    assert hits.mean() / 5 == pytest.approx(expected, abs=0.01)
    visited = np.bincount(last @ [4, 1], minlength=16) / len(last)
    assert visited == pytest.approx(np.linalg.matrix_power(matrix, 5)[9], abs=0.012)


class Suspects(World):
    """Exactly one of three people did it."""

    objects = ("ann", "bob", "cy")
    prior = np.array([0.5, 0.3, 0.2])

    def log_score(self, cue, hypotheses):
        return np.log(self.prior * [0.1, 0.5, 0.9])[hypotheses[:, 0]]

    def propose(self, hypotheses, rng, reading):
        return Proposal(rng.integers(3, size=hypotheses.shape))

    def start(self, examples, rng, reading):
        return examples[:, :1]

    def holds(self, hypotheses, members):
        return members[hypotheses[:, 0]]


def test_a_world_of_ones_own_needs_only_a_score_a_proposal_and_a_start(rng):
    first = Query("a footprint", objects=("bob",))
    second = Query("a footprint", objects=("bob", "cy"))
    pair = reuse.Pair(Suspects(), first, second, rng, 900, 900, 100)
    assert pair.answer.mean() == pytest.approx(15 / 38, abs=0.015)
    assert reuse.adaptive(pair).mean() == pytest.approx(33 / 38, abs=0.02)


def test_common_cues_are_the_eight_likeliest_effects_that_have_a_cause():
    effects = tuple("abcdefghij")
    rising = Network(("flu",), effects, [0.5], [np.arange(10) / 10])
    assert rising.common_cues() == list("jihgfedc")
    assert replace(rising, strengths=[[0.3] + [0] * 9]).common_cues() == ["a"]


def test_with_one_common_cue_no_other_counts_as_similar():
    assert Network(("flu",), ("fever",), [0.5], [[0.8]]).threshold() == 0


def test_an_effect_may_have_a_name_that_starts_with_not():
    network = Network(("flu",), ("not hungry",), [0.5], [[0.5]], leak=0.2)
    assert network.posterior("not hungry")["flu"] == pytest.approx(0.6 / (0.6 + 0.2))


def test_clusters_favour_no_cause_unless_a_locality_is_given(rng):
    network = random_network(rng, clusters=("a", "a", "b", "b"))
    assert network.flip_chances(network.all_hypotheses()) == pytest.approx(1 / 4)


@pytest.mark.parametrize("locality", [0, np.inf])
def test_a_locality_is_positive_and_finite(locality, rng):
    with pytest.raises(InputError, match="locality"):
        random_network(rng, locality=locality)
