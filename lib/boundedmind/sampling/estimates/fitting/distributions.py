"""Each account as a distribution of answers: count the hits in a few samples, then report.

A person's parameters are their beliefs, and then the account's own, all as logs
or log odds. `values` are those of them that a trial uses: three beliefs, and then the others.
"""

from abc import ABC, abstractmethod

import numpy as np
from scipy.special import comb

from boundedmind.sampling.estimates import accounts
from boundedmind.sampling.estimates.beliefs import Asked
from boundedmind.sampling.estimates.fitting import least_squares
from boundedmind.sampling.estimates.fitting.least_squares import N_BELIEFS_USED, NOISE, SAMPLER
from boundedmind.sampling.estimates.responses import TOP

# A blur below this, in points, could not be told from none.
LEAST_BLUR = 0.5
# A hit is never taken to be quite impossible or quite certain.
LEAST_CHANCE = 1e-9


def binomial(n: np.ndarray, chance: np.ndarray) -> np.ndarray:
    """The chance of 0, 1, 2 … hits in `n` samples, along a new last axis."""
    hits = np.arange(n.max() + 1)
    ways = comb(hits[:, None], hits)
    chance = chance.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)[..., None]
    log_of_miss = np.log(1 - chance)
    log_odds = np.log(chance) - log_of_miss
    # More hits than samples have no ways to happen, and the cap keeps them from overflowing.
    log_chance = np.minimum(hits * log_odds + n[..., None] * log_of_miss, 0)
    return ways[n] * np.exp(log_chance)


def blur_of(values: np.ndarray) -> np.ndarray:
    """The standard deviation of the blur, in points. It is the last parameter of any account."""
    return LEAST_BLUR + np.exp(values[..., -1])


class Account(ABC):
    """What the likelihood needs to know of an account."""

    name: str
    # The mean and the spread of a weak prior for each parameter after the beliefs.
    priors: tuple[tuple[float, float], ...]
    # How many of a trial's values decide whether a sample is a hit. The others decide the report.
    n_for_hits: int
    # Whether conjunctions and disjunctions may get fewer samples than other questions.
    has_fewer_samples: bool

    @abstractmethod
    def hit_chance(self, asked: Asked, values: np.ndarray) -> np.ndarray:
        """The chance that one sample is counted as a hit."""

    @abstractmethod
    def judgment(self, hits: np.ndarray, n: np.ndarray, values: np.ndarray) -> np.ndarray:
        """The judgment in points after so many hits. The arguments are broadcast."""

    @abstractmethod
    def start(self, pulls: np.ndarray, n: int) -> np.ndarray:
        """People × the parameters between beliefs and blur, from the two of least squares."""

    @abstractmethod
    def described(self, parameters: np.ndarray, samples: np.ndarray) -> dict[str, np.ndarray]:
        """Each person's parameters, other than beliefs and blur, on their own scales."""


class BayesianSampler(Account):
    """Its parameters are log β and the blur."""

    name = SAMPLER
    priors = ((0.0, 2.0), (2.0, 1.5))
    n_for_hits = N_BELIEFS_USED
    has_fewer_samples = True

    def hit_chance(self, asked: Asked, values: np.ndarray) -> np.ndarray:
        return asked.probability(*asked.table(values[..., :N_BELIEFS_USED]))

    def judgment(self, hits: np.ndarray, n: np.ndarray, values: np.ndarray) -> np.ndarray:
        beta = np.exp(values[..., -2])
        return TOP * np.asarray(accounts.sampler_estimate(hits, n, beta))

    def start(self, pulls: np.ndarray, n: int) -> np.ndarray:
        d, _ = least_squares.pulls(*pulls.T)
        beta = n * d / (1 - 2 * d)
        return np.log(beta)[:, None]

    def described(self, parameters: np.ndarray, samples: np.ndarray) -> dict[str, np.ndarray]:
        beta = np.exp(parameters[:, -2])
        n, n_compound = samples.T
        return {
            "n": n,
            "n_compound": n_compound,
            "beta": beta,
            "d": np.asarray(accounts.sampler_d(n, beta)),
            "d_compound": np.asarray(accounts.sampler_d(n_compound, beta)),
        }


class Noise(Account):
    """Its parameters are the two behind d and d′, and the blur.

    The account gives a conditional judgment a mean but no distribution. Here it is counted like any
    other, in samples that are each a hit with that chance.
    """

    name = NOISE
    priors = ((-1.0, 2.0), (-1.0, 2.0), (2.0, 1.5))
    n_for_hits = N_BELIEFS_USED + 2
    has_fewer_samples = False

    def hit_chance(self, asked: Asked, values: np.ndarray) -> np.ndarray:
        return least_squares.mean_of(NOISE, asked, values)

    def judgment(self, hits: np.ndarray, n: np.ndarray, values: np.ndarray) -> np.ndarray:
        return TOP * hits / n

    def start(self, pulls: np.ndarray, n: int) -> np.ndarray:
        return pulls

    def described(self, parameters: np.ndarray, samples: np.ndarray) -> dict[str, np.ndarray]:
        d, d_compound = least_squares.pulls(parameters[:, -3], parameters[:, -2])
        return {"n": samples[:, 0], "d": d, "d_compound": d_compound}


ACCOUNTS: dict[str, Account] = {SAMPLER: BayesianSampler(), NOISE: Noise()}
