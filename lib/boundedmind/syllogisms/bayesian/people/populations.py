"""How the branches of the tree vary between people: three accounts of a population.

Each can draw people, and gives the probability of a person's tallies with their own branch
probabilities integrated out. Betas and classes are fitted here by maximum likelihood, which
takes milliseconds and so can serve inside simulations.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, digamma, expit, logsumexp, ndtr, softmax


@dataclass(frozen=True)
class Betas:
    """Each branch is Beta distributed, independently of the others (Smith & Batchelder, 2010)."""

    a: np.ndarray
    b: np.ndarray

    @classmethod
    def around(cls, mean: np.ndarray, spread: np.ndarray) -> "Betas":
        """From the means and the spreads, 1 / √(a + b)."""
        return cls(mean / spread**2, (1 - mean) / spread**2)

    @classmethod
    def fit(cls, taken: np.ndarray, passed: np.ndarray) -> "Betas":
        """The most likely shapes for tallies of people × branches."""

        def loss(x: np.ndarray) -> tuple[float, np.ndarray]:
            mean, size = expit(x[: len(x) // 2]), np.exp(x[len(x) // 2 :])
            a, b = mean * size, (1 - mean) * size
            both = digamma(size) - digamma(size + taken + passed)
            by_a = (digamma(a + taken) - digamma(a) + both).mean(axis=0)
            by_b = (digamma(b + passed) - digamma(b) + both).mean(axis=0)
            slope = np.concatenate([(by_a - by_b) * a * (1 - mean), by_a * a + by_b * b])
            return -cls(a, b).log_likelihood(taken, passed).mean(), -slope

        start = np.repeat([0.0, 2.0], taken.shape[1])
        best = minimize(loss, start, jac=True, bounds=[(-8, 8)] * len(start)).x.reshape(2, -1)
        return cls.around(expit(best[0]), np.exp(-best[1] / 2))

    @property
    def mean(self) -> np.ndarray:
        """The mean of each branch."""
        return self.a / (self.a + self.b)

    def given(self, taken: np.ndarray, passed: np.ndarray) -> "Betas":
        """What is known of each person after their own answers."""
        return Betas(self.a + taken, self.b + passed)

    def log_likelihood(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """One value a person."""
        return (betaln(self.a + taken, self.b + passed) - betaln(self.a, self.b)).sum(axis=-1)

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return rng.beta(self.a, self.b, (people, self.a.shape[-1]))


@dataclass(frozen=True)
class Classes:
    """A few kinds of people, each with its own branch probabilities (Klauer, 2006)."""

    weights: np.ndarray
    q: np.ndarray

    @classmethod
    def fit(
        cls,
        taken: np.ndarray,
        passed: np.ndarray,
        k: int,
        rng: np.random.Generator,
        starts: int = 8,
    ) -> "Classes":
        """The best of several runs of expectation–maximisation, largest class first.

        Half a trial is added to each tally, so that no class rules out what a new person may do.
        """
        n = len(taken)
        seeds = np.array([rng.choice(n, k, replace=k > n) for _ in range(starts)])
        runs = cls(np.full((starts, k), 1 / k), (taken[seeds] + 1) / ((taken + passed)[seeds] + 2))
        for _ in range(200):
            member = runs.membership(taken, passed).swapaxes(-1, -2)
            q = (member @ taken + 0.5) / (member @ (taken + passed) + 1)
            settled = np.allclose(q, runs.q, atol=1e-4)
            runs = cls((member.sum(axis=-1) + 0.5) / (n + k / 2), q)
            if settled:
                break
        best = runs.log_likelihood(taken, passed).sum(axis=-1).argmax()
        order = np.argsort(-runs.weights[best])
        return cls(runs.weights[best, order], runs.q[best, order])

    def _joint(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        q = self.q.swapaxes(-1, -2)
        return np.log(self.weights)[..., None, :] + taken @ np.log(q) + passed @ np.log1p(-q)

    def membership(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """People × classes: the probability that each belongs to each."""
        return softmax(self._joint(taken, passed), axis=-1)

    def log_likelihood(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """One value a person."""
        return logsumexp(self._joint(taken, passed), axis=-1)

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return rng.choice(self.q, people, p=self.weights)


@dataclass(frozen=True)
class Traits:
    """The probits of the branches are jointly normal (Klauer, 2010)."""

    location: np.ndarray
    covariance: np.ndarray

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return self.at(rng.standard_normal((people, 6)))

    def at(self, normals: np.ndarray) -> np.ndarray:
        """The people who stand at these standard normal points."""
        return ndtr(self.location + normals @ np.linalg.cholesky(self.covariance).T)
