"""How the branches of the tree vary between people: three accounts of a population.

Each can draw people, and gives the probability of a person's tallies with their own branch
probabilities integrated out. Betas and classes are fitted here by maximum likelihood, which
takes milliseconds and so can serve inside simulations.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import betaln, digamma, expit, logsumexp, ndtr, softmax

from boundedmind.syllogisms.bayesian import tree

# `Betas.fit` searches over the logit of each mean and the log of each size, a + b.
STARTING_LOG_SIZE = 2.0
SEARCH_BOUNDS = (-8, 8)

# `Classes.fit` stops when no branch moves by more than the tolerance, or after this many steps.
MAX_STEPS = 200
TOLERANCE = 1e-4
# It adds this to every tally, so that no class rules out what a new person may do.
HALF_A_TRIAL = 0.5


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
        branches = taken.shape[1]
        start = np.concatenate([np.zeros(branches), np.full(branches, STARTING_LOG_SIZE)])
        bounds = [SEARCH_BOUNDS] * len(start)
        best = minimize(_beta_loss, start, args=(taken, passed), jac=True, bounds=bounds)
        logit_mean, log_size = np.split(best.x, 2)
        return cls.around(expit(logit_mean), spread=np.exp(-log_size / 2))

    @property
    def mean(self) -> np.ndarray:
        """The mean of each branch."""
        return self.a / (self.a + self.b)

    def given(self, taken: np.ndarray, passed: np.ndarray) -> "Betas":
        """What is known of each person after their own answers."""
        return Betas(self.a + taken, self.b + passed)

    def log_likelihood(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """The log probability of each person's path through the tree, whatever their branches."""
        by_branch = betaln(self.a + taken, self.b + passed) - betaln(self.a, self.b)
        return by_branch.sum(axis=-1)

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return rng.beta(self.a, self.b, (people, self.a.shape[-1]))


def _beta_loss(
    position: np.ndarray, taken: np.ndarray, passed: np.ndarray
) -> tuple[float, np.ndarray]:
    """Minus the mean log likelihood, and its gradient, at these logit means and log sizes."""
    logit_mean, log_size = np.split(position, 2)
    mean = expit(logit_mean)
    size = np.exp(log_size)
    a = mean * size
    b = (1 - mean) * size
    log_likelihood = Betas(a, b).log_likelihood(taken, passed).mean()

    # The derivatives by a and b come first, and the chain rule gives those that are wanted.
    shared = digamma(size) - digamma(size + taken + passed)
    by_a = (digamma(a + taken) - digamma(a) + shared).mean(axis=0)
    by_b = (digamma(b + passed) - digamma(b) + shared).mean(axis=0)
    by_logit_mean = (by_a - by_b) * a * (1 - mean)
    by_log_size = by_a * a + by_b * b
    return -log_likelihood, -np.concatenate([by_logit_mean, by_log_size])


@dataclass(frozen=True)
class Classes:
    """A few kinds of people, each with its own branch probabilities (Klauer, 2006).

    `weights` is each class's share of the people, and `q` is classes × branches. While fitting,
    both have a leading axis for the runs.
    """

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
        people = len(taken)
        # Each class of each run starts at the rates of one person, drawn a little towards a half.
        founders = np.array([rng.choice(people, k, replace=k > people) for _ in range(starts)])
        own_q = (taken + 1) / (taken + passed + 2)
        runs = cls(np.full((starts, k), 1 / k), own_q[founders])
        for _ in range(MAX_STEPS):
            previous = runs
            runs = previous._improved(taken, passed)
            if np.allclose(runs.q, previous.q, atol=TOLERANCE):
                break
        best = runs.log_likelihood(taken, passed).sum(axis=-1).argmax()
        largest_first = np.argsort(-runs.weights[best])
        return cls(runs.weights[best, largest_first], runs.q[best, largest_first])

    def _improved(self, taken: np.ndarray, passed: np.ndarray) -> "Classes":
        """One step of expectation–maximisation: share out the people, then refit each class."""
        members = self.membership(taken, passed).swapaxes(-1, -2)
        classes, people = members.shape[-2:]
        weights = (members.sum(axis=-1) + HALF_A_TRIAL) / (people + classes * HALF_A_TRIAL)
        q = (members @ taken + HALF_A_TRIAL) / (members @ (taken + passed) + 2 * HALF_A_TRIAL)
        return Classes(weights, q)

    def _joint(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """People × classes: the log probability of being in a class and answering so."""
        q = self.q.swapaxes(-1, -2)
        log_weights = np.log(self.weights)[..., None, :]
        return log_weights + taken @ np.log(q) + passed @ np.log1p(-q)

    def membership(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """People × classes: the probability that each belongs to each."""
        return softmax(self._joint(taken, passed), axis=-1)

    def log_likelihood(self, taken: np.ndarray, passed: np.ndarray) -> np.ndarray:
        """The log probability of each person's path through the tree, whatever their class."""
        return logsumexp(self._joint(taken, passed), axis=-1)

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return rng.choice(self.q, people, p=self.weights)


@dataclass(frozen=True)
class Traits:
    """The probits of the branches are jointly normal (Klauer, 2010).

    `location` has one value a branch, or is people × branches. `covariance` is 6 × 6.
    """

    location: np.ndarray
    covariance: np.ndarray

    def draw(self, people: int, rng: np.random.Generator) -> np.ndarray:
        """People × branches."""
        return self.at(rng.standard_normal((people, tree.N_BRANCHES)))

    def at(self, normals: np.ndarray) -> np.ndarray:
        """The people who stand at these standard normal points."""
        root = np.linalg.cholesky(self.covariance)
        return ndtr(self.location + normals @ root.T)
