"""What the draws of a hierarchical model imply about its population and its people."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.special import ndtr, ndtri

from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.people.integrals import even_normals, trait_log_likelihood
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits


def flat(posterior: Any, name: str) -> np.ndarray:
    """A variable with all chains joined into the first axis."""
    values = posterior[name].values
    return values.reshape(-1, *values.shape[2:])


def locations(posterior: Any, design: np.ndarray) -> np.ndarray:
    """Draws × people × branches: the probit around which each person is expected."""
    centre = ndtri(flat(posterior, "centre"))[:, None]
    if "effect" in posterior:
        return centre + design @ flat(posterior, "effect")
    return np.broadcast_to(centre, (len(centre), len(design), 6))


def covariances(posterior: Any) -> np.ndarray:
    """Each draw's covariance of the traits."""
    spread = flat(posterior, "spread")
    return spread[:, :, None] * flat(posterior, "correlation") * spread[:, None]


def populations(posterior: Any, design: np.ndarray) -> Iterator[Betas | Traits]:
    """The population that each draw describes."""
    location = locations(posterior, design)
    if "correlation" in posterior:
        return map(Traits, location, covariances(posterior))
    return map(Betas.around, map(ndtr, location), flat(posterior, "spread"))


def population_means(posterior: Any, design: np.ndarray, answers: int) -> np.ndarray:
    """Draws × parameters: their mean in a population with these people's covariates."""
    if "correlation" not in posterior:
        rows, weight = np.unique(design, axis=0, return_counts=True)
        means = tree.to_parameters(ndtr(locations(posterior, rows)), answers)
        return np.average(means, axis=1, weights=weight)
    normals = even_normals(512)
    spaced = design[np.linspace(0, len(design), len(normals), endpoint=False).astype(int)]
    drawn = (p.at(normals) for p in populations(posterior, spaced) if isinstance(p, Traits))
    return np.array([tree.to_parameters(q, answers).mean(axis=0) for q in drawn])


def person_log_likelihood(posterior: Any, design: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Draws × people, with each person's own parameters integrated out.

    So it is as right for people who were not fitted as for those who were.
    """
    if "correlation" in posterior:
        return trait_log_likelihood(kinds, locations(posterior, design), covariances(posterior))
    taken, passed, _ = counting.branch_counts(kinds)
    betas = (p for p in populations(posterior, design) if isinstance(p, Betas))
    return np.array([p.log_likelihood(taken, passed) for p in betas]) + counting.within_kinds(kinds)


def beta_people(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draws × people × branches. The beta model integrates people out; this draws them back."""
    taken, passed, _ = counting.branch_counts(kinds)
    betas = (p for p in populations(posterior, design) if isinstance(p, Betas))
    return np.array([p.given(taken, passed).draw(len(kinds), rng) for p in betas])
