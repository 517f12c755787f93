from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from boundedmind import Reading
from boundedmind.sampling import chains
from boundedmind.sampling.diagnosis import biases, crowd, exact
from boundedmind.sampling.diagnosis.importance import importance_judgments
from boundedmind.sampling.networks import diseases
from boundedmind.sampling.queries import Query, exact_probability


def test_the_spread_of_a_judgment_is_that_of_all_its_paths():
    matrix = np.array([[0.7, 0.3], [0.4, 0.6]])
    start = np.array([0.2, 0.8])
    paths = np.array(list(product([0, 1], repeat=4)))
    chances = start[paths[:, 0]] * matrix[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    judgments = paths[:, 1:].mean(axis=1)
    mean = chances @ judgments

    found = exact.spread(matrix, np.array([False, True]), start, 3)
    assert found.mean == pytest.approx(mean)
    assert found.variance == pytest.approx(chances @ (judgments - mean) ** 2)
    assert found.last[1] == pytest.approx(chances @ paths[:, -1])


@pytest.mark.parametrize("name", biases.six_biases())
def test_each_exact_bias_is_what_simulated_people_show(name, rng):
    bias = biases.six_biases()[name]
    reading = Reading(examples=bias.examples)

    def judged(term):
        run = chains.sample(term.network, term.asked, 20, 5000, rng, reading, [term.scored])
        return 100 * run.shares[1]

    gaps = sum(map(judged, bias.higher)) - sum(map(judged, bias.lower))
    tolerance = 4 * gaps.std() / len(gaps) ** 0.5
    assert biases.size_for_chains(bias, 20) == pytest.approx(gaps.mean(), abs=tolerance)


def test_the_crowd_within_is_what_resumed_chains_show(rng):
    network, query, people = diseases(), crowd.question(), 6000
    anywhere = Reading(packed_start="uniform", chains="one")
    first = chains.sample(network, query, 10, people, rng, anywhere)
    second = chains.sample(network, query, 10, people, rng, anywhere, begin=first.last)
    truth = exact_probability(network, query)
    averages = {
        "one person": (first.shares[0] + second.shares[0]) / 2,
        "different people": (first.shares[0] + np.roll(second.shares[0], 1)) / 2,
    }
    simulated = {who: np.mean((100 * (mean - truth)) ** 2) for who, mean in averages.items()}
    assert crowd.errors_for_chains(10, 2).loc[2].to_dict() == pytest.approx(simulated, rel=0.06)


def test_importance_sampling_converges_and_weights_an_example_by_its_likelihood(rng):
    network = diseases()
    query = Query("fever", objects=("cold",))
    judged = importance_judgments(network, query, 2000, 100, rng)
    assert judged.mean() == pytest.approx(exact_probability(network, query), abs=0.01)

    # With no samples but the examples, each counts as much as it explains the fever.
    both = replace(query, objects=("cold", "stomach flu"), unpack=("cold", "stomach flu"))
    cold, flu = 1 - 0.99 * 0.7, 1 - 0.99 * 0.9
    alone = importance_judgments(network, both, 0, 1, rng, scored=query)
    assert alone[0] == pytest.approx(cold / (cold + flu))
