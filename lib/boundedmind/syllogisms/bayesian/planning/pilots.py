"""From a pilot's hierarchical fit to the population that a plan assumes."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, owens_t

from boundedmind import datasets
from boundedmind.errors import InputError
from boundedmind.inference import posteriors
from boundedmind.provenance import Provenance
from boundedmind.syllogisms.bayesian.people import implications
from boundedmind.syllogisms.bayesian.planning.population import Population
from boundedmind.syllogisms.bayesian.tree import BRANCHES
from boundedmind.syllogisms.fitting.result import PAPERS_MODEL
from boundedmind.syllogisms.theories.model import Model
from boundedmind.syllogisms.theories.translation import model_of_table
from boundedmind.syllogisms.variants import PHM

if TYPE_CHECKING:
    from boundedmind.syllogisms.bayesian.posterior import Posterior

# The variance of so many people has a standard error of a third of its size, and so has a plan.
SMALL_PILOT = 20
NO_CORRELATIONS = (
    "The pilot has the beta population, so the plan takes people's branches for uncorrelated. "
    "To use their correlations, fit the pilot with --population trait."
)


@dataclass(frozen=True, eq=False)
class Pilot:
    """A population, and where it came from.

    change_from
        The contrast within the pilot's people, if any, that showed how their own changes vary.
    """

    name: str
    population: Population
    change_from: str | None = None
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None


def rg16() -> Pilot:
    """The stored latent-trait fit of PHM to Ragni's 2016 study."""
    means = datasets.table("trait_draws").mean()
    location = means[list(BRANCHES)].to_numpy()
    rows = [[means[f"{first} with {second}"] for second in BRANCHES] for first in BRANCHES]
    return Pilot("rg16", Population(_phm(5), location, np.array(rows)))


def from_fit(fit: "Posterior") -> Pilot:
    """The population at a hierarchical fit's posterior means, midway between any groups."""
    _check_has_a_population(fit)
    posterior = fit.arrays["posterior"]
    model = fit.theory or _phm(len(fit.observed.columns))
    centres = posteriors.flat(posterior, "centre")
    notices = _notices_of(fit)

    if "correlation" not in posterior:
        spreads = posteriors.flat(posterior, "spread")
        population = _like_betas(model, centres.mean(axis=0), spreads.mean(axis=0))
        return Pilot(fit.name, population, None, (*notices, NO_CORRELATIONS), fit.provenance)

    location = ndtri(centres).mean(axis=0)
    covariance = implications.covariances(posterior).mean(axis=0)
    changes = fit.about["slopes"]
    if not changes:
        population = Population(model, location, covariance)
        return Pilot(fit.name, population, None, notices, fit.provenance)

    column = next(iter(changes))
    change = np.array(changes[column])
    # The fit's spread is that of people's levels. One sitting lies half a change away from it.
    population = Population(model, location, covariance + change / 4, change)
    return Pilot(fit.name, population, fit.about["contrasts"][column], notices, fit.provenance)


def probit_normal(mean: float, spread: float) -> tuple[float, float]:
    """The mean and variance of the probit of a chance that has a Beta's mean and variance.

    The Beta's `spread` is 1 / √(a + b). If the probit of q is normal with the variance σ², the mean
    of q (1 − q) is 2 T(Φ⁻¹(mean), 1 / √(1 + 2σ²)), where T is Owen's function.
    """
    wanted = mean * (1 - mean) / (1 + spread**2)
    narrowness = brentq(lambda value: 2 * owens_t(ndtri(mean), value) - wanted, 0, 1)
    variance = (narrowness**-2 - 1) / 2
    return ndtri(mean) * np.sqrt(1 + variance), variance


def _like_betas(model: Model, means: np.ndarray, spreads: np.ndarray) -> Population:
    """Normal scores in place of Betas, since the fit that is planned for has normal scores."""
    location, variances = np.transpose(list(map(probit_normal, means, spreads)))
    return Population(model, location, np.diag(variances))


def _notices_of(fit: "Posterior") -> tuple[str, ...]:
    """What casts doubt on a pilot does so on the plan."""
    notices = [f"In the pilot: {notice}" for notice in fit.notices]
    if fit.n_participants and fit.n_participants < SMALL_PILOT:
        notices.append(
            f"A pilot of {fit.n_participants} people shows only roughly how people differ, so the "
            "plan may be far off."
        )
    return tuple(notices)


def _phm(answers: int) -> Model:
    return model_of_table(PHM().table(answers), PAPERS_MODEL)


def _check_has_a_population(fit: "Posterior") -> None:
    if fit.method != "hierarchical":
        raise InputError(
            f"The fit of {fit.name} is pooled, and a plan needs to know how people differ. Fit the "
            "pilot with --method hierarchical, or give its data."
        )
    if "centre" not in fit.arrays["posterior"]:
        raise InputError(
            f"{fit.name} is one group of a fit, and has no population of its own. Give the whole "
            "fit, or fit that group alone with --where."
        )
