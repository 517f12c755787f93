"""What the draws of a hierarchical model imply about its population and its people.

`posterior` is the dataset of draws, `design` is people × terms, and `kinds` is people × rows ×
leaves. In every result the chains are joined into one axis of draws.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr, ndtri

from boundedmind.inference import posteriors
from boundedmind.inference.effects import NUDGE
from boundedmind.inference.scores import even_scores
from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.people.populations import Betas, Traits
from boundedmind.syllogisms.phm import PARAMETERS

# The mean of a population of traits is taken over this many evenly spread people.
IMAGINED_PEOPLE = 512


def locations(posterior: Any, design: np.ndarray) -> np.ndarray:
    """Draws × people × branches: the probit around which each person is expected."""
    centre = ndtri(posteriors.flat(posterior, "centre"))[:, None]
    if "effect" in posterior:
        return centre + design @ posteriors.flat(posterior, "effect")
    return np.broadcast_to(centre, (len(centre), len(design), tree.N_BRANCHES))


def covariances(posterior: Any) -> np.ndarray:
    """Draws × branches × branches: the covariance of the traits."""
    spread = posteriors.flat(posterior, "spread")
    return spread[:, :, None] * posteriors.flat(posterior, "correlation") * spread[:, None, :]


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


def changes(
    posterior: Any,
    design: pd.DataFrame,
    answers: int,
    deviations: Mapping[str, float] | None = None,
) -> tuple[Any, dict[str, str]]:
    """Chains × draws × terms × parameters: each term's effect, and what it compares in words.

    A label is set against the first. A number takes a step of 1 if its standard deviation is among
    the `deviations`, and otherwise a step of that deviation.
    """
    effects = []
    contrasts = {}
    for term in design:
        column, is_label, label = term.partition(" = ")
        if is_label:
            of_column = design.columns[design.columns.str.startswith(f"{column} = ")]
            lower = design.assign(**design[of_column].min())
            higher = lower.assign(**{term: design[term].max()})
            steps = 1.0
            contrasts[term] = f"{column} {label} against the first label"
        else:
            lower = design.assign(**{term: design[term] - NUDGE})
            higher = design.assign(**{term: design[term] + NUDGE})
            steps = 2 * NUDGE * (deviations[term] if deviations else 1)
            contrasts[term] = f"a step of 1 {'' if deviations else 'standard deviation '}in {term}"
        before, after = (
            population_means(posterior, rows.to_numpy(), answers) for rows in (lower, higher)
        )
        effects.append((after - before) / steps)

    values = np.stack(effects, axis=1).reshape(
        posterior.sizes["chain"], -1, len(effects), len(PARAMETERS)
    )
    labels = {"parameter": list(PARAMETERS)}
    return xr.DataArray(values, labels, (*posteriors.DRAW, "term", "parameter")), contrasts


def beta_log_likelihood(posterior: Any, design: np.ndarray, kinds: np.ndarray) -> np.ndarray:
    """Draws × people, with each person's own parameters integrated out.

    So it is as right for people who were not fitted as for those who were.
    """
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
    for location, spread in zip(locations(posterior, design), posteriors.flat(posterior, "spread")):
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
    normals = even_scores(IMAGINED_PEOPLE, tree.N_BRANCHES)
    # Each imagined person borrows the covariates of a real one.
    lenders = np.linspace(0, len(design), IMAGINED_PEOPLE, endpoint=False).astype(int)
    means = [
        tree.to_parameters(traits.at(normals), answers).mean(axis=0)
        for traits in _trait_populations(posterior, design[lenders])
    ]
    return np.array(means)
