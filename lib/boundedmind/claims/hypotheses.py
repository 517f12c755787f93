"""Our values for Dasgupta, Schulz & Gershman (2017), "Where do hypotheses come from?"."""

from typing import Any

import numpy as np

from boundedmind.claims.ledger import Values, computes
from boundedmind.claims.sampling import (
    CLEAR,
    MANY_TIMES,
    against_packed,
    moves_as_expected,
)
from boundedmind.sampling.diagnosis import biases, crowd
from boundedmind.sampling.experiments import studies_2017
from boundedmind.sampling.queries import exact_probability
from boundedmind.sampling.settings import HIDDEN_OBJECTS, SAMPLES


@computes
def diseases() -> Values:
    """Whether chains give each of the seven effects, and the first six less with more samples."""
    values: dict[str, Any] = {}
    for key, bias in _biases_by_key().items():
        few = biases.size_for_chains(bias)
        many = biases.size_for_chains(bias, MANY_TIMES * SAMPLES)
        values[key] = few > 0
        values[f"{key}.more_samples"] = "falls" if abs(many) < abs(few) else "rises"

    errors = crowd.errors_for_chains().iloc[-1]
    values["crowd_within"] = errors["one person"] > errors["different people"]
    values["weak_evidence.exact"] = _weak_evidence_raises_the_exact_answer()
    return values


@computes
def importance() -> Values:
    """Which of the seven effects an importance sampler gives."""
    rng = np.random.default_rng(0)
    sizes = {key: biases.size_for_importance(bias, rng) for key, bias in _biases_by_key().items()}
    sizes["crowd_within"] = crowd.gap_for_importance(rng)
    return {key: found["size"] > CLEAR * found["error"] for key, found in sizes.items()}


@computes
def twelve_items() -> Values:
    """Whether examples move the sampler's judgments of scenes as they move people's."""
    judgments = studies_2017.framing_means(np.random.default_rng(0))
    return moves_as_expected(against_packed(judgments))


@computes
def fitted() -> Values:
    """The settings that we fitted, which stand in for those that the authors fitted."""
    return {"k": HIDDEN_OBJECTS, "samples": SAMPLES}


@computes
def swap() -> Values:
    """How well the frozen sampler follows people's means when the cue is swapped."""
    means = studies_2017.cue_swap(np.random.default_rng(0))
    return {"r": means["mean"].corr(means["human_mean"])}


def _biases_by_key() -> dict[str, biases.Bias]:
    """The six biases, under the names that they have in the ids of claims."""
    by_name = biases.six_biases()
    return {name.replace(" ", "_").replace("-", "_"): bias for name, bias in by_name.items()}


def _weak_evidence_raises_the_exact_answer() -> bool:
    bias = biases.six_biases()["weak evidence"]
    (control,) = bias.higher
    (with_evidence,) = bias.lower
    before = exact_probability(control.network, control.scored)
    after = exact_probability(with_evidence.network, with_evidence.scored)
    return after > before
