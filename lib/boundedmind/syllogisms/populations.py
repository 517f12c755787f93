"""How the branches of the tree vary between people: three accounts of a population.

Each can draw people, and gives the probability of a person's tallies with their own branch
probabilities integrated out. Betas and classes are fitted here by maximum likelihood, which
takes milliseconds and so can serve inside simulations.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, digamma, expit, log_ndtr, logsumexp, ndtr, ndtri, softmax
from scipy.stats import qmc

from boundedmind.syllogisms import tree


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


def even_normals(points: int) -> np.ndarray:
    """Standard normal points in six dimensions, spread more evenly than random ones."""
    return ndtri(qmc.Sobol(6, seed=0).random(points))


def probit_log_likelihood(kinds: np.ndarray, probits: np.ndarray) -> np.ndarray:
    """People × points: `tree.log_likelihood` at the probits of people × points × branches."""
    taken, passed, unsure = (tally[:, None] for tally in tree.tallies(kinds))
    yes, no = log_ndtr(probits), log_ndtr(-probits)
    long = no[..., :4] + no[..., 4:5] + no[..., 5:]
    either = np.logaddexp(long, yes[..., 5:] + np.log(tree.SPARE))
    fixed = tree.within_kinds(kinds) + kinds[:, 4:, 2].sum(axis=-1) * np.log(1 - tree.SPARE)
    return (
        (taken * yes + passed * no).sum(axis=-1) + (unsure * either).sum(axis=-1) + fixed[:, None]
    )


def trait_log_likelihood(kinds: np.ndarray, location: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Draws × people: the log probability of each person's answers under each draw of `Traits`.

    `location` is draws × people × 6. The integral over a person's traits is by importance
    sampling from points adapted to that person, which then serve every draw.
    """
    normals, centre = even_normals(256), location.mean(axis=0)
    precision = np.linalg.inv(cov.mean(axis=0))
    mean, root = centre, np.tile(np.linalg.cholesky(cov.mean(axis=0)), (len(kinds), 1, 1))
    for _ in range(5):
        wide = 1.3 * root
        points = mean[:, None] + normals @ wide.swapaxes(1, 2)
        volume = np.linalg.slogdet(wide)[1][:, None] + (normals**2).sum(axis=1) / 2
        weight = probit_log_likelihood(kinds, points) + volume - np.log(len(normals))
        gap = points - centre[:, None]
        share = softmax(weight - ((gap @ precision) * gap).sum(axis=-1) / 2, axis=1)[..., None]
        mean = (share * points).sum(axis=1)
        gap = points - mean[:, None]
        # A little of the last proposal is kept, in case one point has nearly all the weight.
        last = root @ root.swapaxes(1, 2)
        root = np.linalg.cholesky(0.9 * (share * gap).swapaxes(1, 2) @ gap + 0.1 * last)

    # The normal's exponent is linear in these, so all draws take one product a person.
    inverse = np.linalg.inv(cov)
    result = np.empty(location.shape[:2])
    for i, x in enumerate(points):
        pull = np.einsum("dij,dj->di", inverse, location[:, i])
        squares = inverse.reshape(-1, 36) @ (x[:, :, None] * x[:, None]).reshape(-1, 36).T
        exponent = weight[i] + pull @ x.T - squares / 2
        top = exponent.max(axis=1)
        total = np.log(np.exp(exponent - top[:, None]).sum(axis=1)) + top
        result[:, i] = total - (pull * location[:, i]).sum(axis=1) / 2
    return result - np.linalg.slogdet(cov)[1][:, None] / 2
