"""From a study to the inputs of a hierarchical model, and from its draws to what they imply."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from boundedmind.errors import InputError
from boundedmind.syllogisms import tree
from boundedmind.syllogisms.populations import Betas, Traits, even_normals, trait_log_likelihood
from boundedmind.syllogisms.study import Study


def units(parts: dict[str, Study], answers: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Each person of each group, and their `kinds`. A person in two groups is two units."""
    found = {label: part.person_counts(answers) for label, part in parts.items()}
    who = [(str(person), label) for label, (people, _) in found.items() for person in people]
    kinds = np.concatenate([tree.count_kinds(counts) for _, counts in found.values()])
    return pd.DataFrame(who, columns=["person", "group"]), kinds


def design_matrix(
    parts: dict[str, Study], who: pd.DataFrame, by: str | None, covariates: Sequence[str]
) -> pd.DataFrame:
    """Centred predictors: numbers in standard deviations, labels against the first label."""
    columns = [_against_first(who.group, by)] if by else []
    for name in covariates:
        values = pd.concat([_per_person(part, name) for part in parts.values()], ignore_index=True)
        numbers = pd.to_numeric(values, errors="coerce")
        if values.nunique() < 2:
            raise InputError(f'"{name}" is the same for everyone, so it explains nothing. Drop it.')
        if numbers.notna().all():
            columns.append((numbers / numbers.std()).rename(name).to_frame())
        elif numbers.notna().any():
            first = numbers.isna().idxmax()
            raise InputError(
                f'"{name}" holds numbers, but person {who.person[first]} has "{values[first]}". '
                "Write a number, with a decimal point, or leave that person out."
            )
        else:
            columns.append(_against_first(values, name))
    design = pd.concat([who[[]], *columns], axis=1).astype(float)
    return design - design.mean()


def _against_first(labels: pd.Series, name: str) -> pd.DataFrame:
    ordered = pd.Categorical(labels, labels.unique())
    return pd.get_dummies(ordered, prefix=name, prefix_sep=" = ", drop_first=True)


def _per_person(study: Study, name: str) -> pd.Series:
    values = study.column(name).fillna("").astype(str).groupby(study.column("person"), sort=False)
    for fault, wrong in {
        "several values": values.nunique() > 1,
        "no value": values.first() == "",
    }.items():
        if wrong.any():
            raise InputError(
                f'Person {wrong.idxmax()} has {fault} of "{name}". A covariate needs one value '
                "for each person."
            )
    return values.first()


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
    taken, passed, _ = tree.tallies(kinds)
    betas = (p for p in populations(posterior, design) if isinstance(p, Betas))
    return np.array([p.log_likelihood(taken, passed) for p in betas]) + tree.within_kinds(kinds)


def beta_people(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Draws × people × branches. The beta model integrates people out; this draws them back."""
    taken, passed, _ = tree.tallies(kinds)
    betas = (p for p in populations(posterior, design) if isinstance(p, Betas))
    return np.array([p.given(taken, passed).draw(len(kinds), rng) for p in betas])


def check_population(
    posterior: Any, design: np.ndarray, kinds: np.ndarray, rng: np.random.Generator
) -> pd.DataFrame:
    """Klauer's T1 and T2: do studies of new people have the means and covariances observed?

    Each is a sum of squared standard scores. `p` is the share of simulated studies that are at
    least as far out as the real one.
    """
    thinned = posterior.isel(draw=slice(None, None, max(1, posterior.sizes["draw"] // 250)))
    asked = kinds.sum(axis=-1)
    simulated = (
        tree.simulate_kinds(population.draw(len(kinds), rng), asked, rng)
        for population in populations(thinned, design)
    )
    studies = [_moments(kinds), *map(_moments, simulated)]
    rows = {}
    for name, values in zip(("means", "covariances"), map(np.array, zip(*studies))):
        spread = values[1:].std(axis=0)
        scores = (values - values[1:].mean(axis=0)) / np.where(spread > 0, spread, np.inf)
        observed, *replicated = (scores**2).sum(axis=1)
        rows[name] = (observed, np.mean(replicated), np.mean(np.array(replicated) >= observed))
    return pd.DataFrame(rows, ["observed", "expected", "p"]).T


def _moments(kinds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Means and covariances over people of the ten tallies."""
    four = tree.by_quantifier(kinds)
    ten = np.hstack([four[..., 0], four[..., 3], four[..., 1:3].sum(axis=1)])
    return ten.mean(axis=0), np.cov(ten.T)[np.triu_indices(10)]
