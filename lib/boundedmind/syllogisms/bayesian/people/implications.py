"""What the draws of a hierarchical model imply about its population and its people.

`posterior` is the dataset of draws, `design` is people × terms, and `kinds` is people × rows ×
leaves. In every result the chains are joined into one axis of draws.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.people.integrals import even_normals, trait_log_likelihood
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits

# The mean of a population of traits is taken over this many evenly spread people.
IMAGINED_PEOPLE = 512


def flat(posterior: Any, name: str) -> np.ndarray:
    """A variable with all chains joined into the first axis."""
    values = posterior[name].values
    chains, draws, *rest = values.shape
    return values.reshape(chains * draws, *rest)


def locations(posterior: Any, design: np.ndarray) -> np.ndarray:
    """Draws × people × branches: the probit around which each person is expected."""
    centre = ndtri(flat(posterior, "centre"))[:, None]
    if "effect" in posterior:
        return centre + design @ flat(posterior, "effect")
    return np.broadcast_to(centre, (len(centre), len(design), tree.N_BRANCHES))


def covariances(posterior: Any) -> np.ndarray:
    """Draws × branches × branches: the covariance of the traits."""
    spread = flat(posterior, "spread")
    return spread[:, :, None] * flat(posterior, "correlation") * spread[:, None, :]


def populations(posterior: Any, design: np.ndarray) -> Iterator[Betas | Traits]:
    """The population that each draw describes."""
    if _has_traits(posterior):
        return _trait_populations(posterior, design)
    return _beta_populations(posterior, design)


def population_means(posterior: Any, design: np.ndarray, answers: int) -> np.ndarray:
    """Draws × parameters: their mean in a population with these people's covariates."""
    if _has_traits(posterior):
        return _trait_means(posterior, design, answers)
    return _beta_means(posterior, design, answers)


def person_log_likelihood(posterior: Any, design: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Draws × people, with each person's own parameters integrated out.

    So it is as right for people who were not fitted as for those who were.
    """
    if _has_traits(posterior):
        return trait_log_likelihood(kinds, locations(posterior, design), covariances(posterior))
    taken, passed, _ = counting.branch_counts(kinds)
    logs = [betas.log_likelihood(taken, passed) for betas in _beta_populations(posterior, design)]
    return np.array(logs) + counting.within_kinds(kinds)


def beta_people(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draws × people × branches. The beta model integrates people out; this draws them back."""
    taken, passed, _ = counting.branch_counts(kinds)
    people = [
        betas.given(taken, passed).draw(len(kinds), rng)
        for betas in _beta_populations(posterior, design)
    ]
    return np.array(people)


def _has_traits(posterior: Any) -> bool:
    """Whether these are draws of the trait model, which alone has correlations."""
    return "correlation" in posterior


def _beta_populations(posterior: Any, design: np.ndarray) -> Iterator[Betas]:
    for location, spread in zip(locations(posterior, design), flat(posterior, "spread")):
        yield Betas.around(ndtr(location), spread)


def _trait_populations(posterior: Any, design: np.ndarray) -> Iterator[Traits]:
    for location, covariance in zip(locations(posterior, design), covariances(posterior)):
        yield Traits(location, covariance)


def _beta_means(posterior: Any, design: np.ndarray, answers: int) -> np.ndarray:
    """The branches are independent, so the parameters' means follow from the branches' means."""
    distinct_rows, people_per_row = np.unique(design, axis=0, return_counts=True)
    mean_q = ndtr(locations(posterior, distinct_rows))
    return np.average(tree.to_parameters(mean_q, answers), axis=1, weights=people_per_row)


def _trait_means(posterior: Any, design: np.ndarray, answers: int) -> np.ndarray:
    """The branches are correlated, so the parameters are averaged over imagined people."""
    normals = even_normals(IMAGINED_PEOPLE)
    # Each imagined person borrows the covariates of a real one.
    lenders = np.linspace(0, len(design), IMAGINED_PEOPLE, endpoint=False).astype(int)
    means = [
        tree.to_parameters(traits.at(normals), answers).mean(axis=0)
        for traits in _trait_populations(posterior, design[lenders])
    ]
    return np.array(means)
