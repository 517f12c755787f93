"""The beta model's log density and its gradient, in a form that needs no compiling.

It is `pymc_models.beta_model`, to which the tests hold it. A position holds the probits of the six
centres, the logs of the six spreads, and then the effects of each term.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import digamma, gammaln, log_ndtr, ndtr

from boundedmind.inference.draws import SPREAD_SHAPE
from boundedmind.inference.posteriors import DRAW, label_draws
from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.priors import Prior

# This holds a + b below 1e8. Beyond that, differences of gammaln are rounding noise, in which a
# chain can stick.
MIN_SQUARED_SPREAD = 1e-8
LOG_ROOT_OF_TWO_PI = np.log(2 * np.pi) / 2


class BetaDensity:
    """The posterior for `kinds`, people × rows × leaves, and a `design` of people × terms."""

    def __init__(self, kinds: np.ndarray, design: pd.DataFrame, prior: Prior) -> None:
        self.prior = prior
        self.shapes = prior.shapes
        self.terms = list(design.columns)
        self.size = (2 + len(self.terms)) * tree.N_BRANCHES
        self.rows, row_of_person = np.unique(design.to_numpy(float), axis=0, return_inverse=True)

        # The likelihood is a product of rising factorials x (x + 1) ... (x + n - 1), where x is a,
        # b or a + b. Many people have the same n, so each distinct one is computed once.
        taken, passed, _ = counting.branch_counts(kinds)
        tallies = np.stack([taken, passed, taken + passed])
        which, person, branch = np.indices(tallies.shape).reshape(3, -1)
        shape = (3, len(self.rows), tree.N_BRANCHES)
        places = np.ravel_multi_index((which, row_of_person[person], branch), shape)
        factors = pd.DataFrame(
            {"place": places, "n": tallies.ravel(), "sign": 1 - 2 * (which == 2)}
        )
        powers = factors.groupby(["place", "n"], as_index=False).sign.sum()
        self.places = powers.place.to_numpy()
        self.lengths = powers.n.to_numpy()
        self.powers = powers.sign.to_numpy(float)
        self.total_powers = np.bincount(self.places, self.powers)

    def start(self, rng: np.random.Generator) -> np.ndarray:
        """A position for a chain to start from."""
        return rng.uniform(-0.5, 0.5, self.size)

    def __call__(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        with np.errstate(all="ignore"):
            of_prior, prior_gradient = self._log_prior(position)
            of_answers, answers_gradient = self._log_likelihood(position)
        return of_prior + of_answers, prior_gradient + answers_gradient

    def labelled(self, positions: np.ndarray) -> Any:
        """Chains × draws × size as a dataset of centres, spreads and any effects."""
        parts = positions.reshape(*positions.shape[:2], -1, tree.N_BRANCHES)
        posterior = label_draws(
            centre=((*DRAW, "branch"), ndtr(parts[:, :, 0])),
            spread=((*DRAW, "branch"), np.exp(parts[:, :, 1])),
        ).assign_coords(branch=list(tree.BRANCHES))
        if not self.terms:
            return posterior
        posterior["effect"] = ((*DRAW, "term", "branch"), parts[:, :, 2:])
        return posterior.assign_coords(term=self.terms)

    def _log_likelihood(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        probit, log_spread, effect = _parts(position)
        location = probit + self.rows @ effect
        squared_spread = np.exp(2 * log_spread)
        size = 1 / (squared_spread + MIN_SQUARED_SPREAD)
        shapes = size * np.array([ndtr(location), ndtr(-location), np.ones(location.shape)])

        starts = shapes.ravel()
        ends = starts[self.places] + self.lengths
        log_likelihood = self.powers @ gammaln(ends) - self.total_powers @ gammaln(starts)

        by_ends = np.bincount(self.places, self.powers * digamma(ends))
        by_shapes = (by_ends - self.total_powers * digamma(starts)).reshape(shapes.shape)
        by_location = (by_shapes[0] - by_shapes[1]) * size * np.exp(_log_normal(location))
        by_log_spread = -2 * squared_spread * size * (by_shapes * shapes).sum(axis=(0, 1))
        gradient = [by_location.sum(axis=0), by_log_spread, (self.rows.T @ by_location).ravel()]
        return log_likelihood, np.concatenate(gradient)

    def _log_prior(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        probit, log_spread, effect = _parts(position)
        log_tails = log_ndtr(np.array([probit, -probit]))
        log_normal = _log_normal(probit)
        of_centres = ((self.shapes - 1) * log_tails).sum() + log_normal.sum()
        pulls = (self.shapes - 1) * np.exp(log_normal - log_tails)

        scaled_spread = SPREAD_SHAPE / self.prior.spread * np.exp(log_spread)
        of_spreads = (SPREAD_SHAPE * log_spread - scaled_spread).sum()

        by_effect = -effect.ravel() / self.prior.effect**2
        of_effects = by_effect @ effect.ravel() / 2
        gradient = [pulls[0] - pulls[1] - probit, SPREAD_SHAPE - scaled_spread, by_effect]
        return of_centres + of_spreads + of_effects, np.concatenate(gradient)


def _parts(position: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = position.reshape(-1, tree.N_BRANCHES)
    return rows[0], rows[1], rows[2:]


def _log_normal(x: np.ndarray) -> np.ndarray:
    return -(x**2) / 2 - LOG_ROOT_OF_TWO_PI
