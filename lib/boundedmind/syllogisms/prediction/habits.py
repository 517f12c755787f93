"""The best predictor: heuristics as features, each with a strength that is a person's own.

The log odds of an answer are what is common to everyone plus `features @ strengths`, and the
strengths are jointly normal over people. A session keeps a normal belief about each person's
strengths, updates it after every answer, and lets it drift, since people change as they go.

The settings below were chosen on ids 1 to 100 of RG16 and on the retest study.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import ndtri, softmax
from scipy.stats import qmc

from boundedmind.syllogisms.prediction.features import features
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS, mirrored

# Prior variances of the common log odds: of each feature, of what a cell shares with its mirror
# image, and of what is its own.
FEATURE, MIRROR, CELL = 2.0, 0.15, 0.03
# The prior variance of a strength, and how many imagined people hold its correlations near 0.
STRENGTH, IMAGINED = 0.5, 20
# The share of a belief that is forgotten in each trial, and the variance of one trial's log odds.
DRIFT, JITTER = 0.01, 0.01
ROUNDS = 5
# Training takes a random sample of a larger study, which keeps its memory bounded.
MAX_PEOPLE = 1000


@dataclass(frozen=True, eq=False)
class Habits:
    """`common` is 64 × answers, `design` is that × features, and `covariance` is of strengths."""

    names: tuple[str, ...]
    common: np.ndarray
    design: np.ndarray
    covariance: np.ndarray
    drift: float

    def start(self, people: int) -> "Beliefs":
        """Meet new people, of whom only the population is known."""
        mean = np.zeros((people, len(self.names)))
        return Beliefs(self, mean, np.tile(self.covariance, (people, 1, 1)))


@dataclass(eq=False)
class Beliefs:
    """The mean and covariance of each person's strengths, given their answers so far."""

    model: Habits
    mean: np.ndarray
    cov: np.ndarray

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        """The answer probabilities, averaged over what each person's strengths may be."""
        return self._imagine(syllogisms)[0].mean(axis=-1)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        """Bayes' rule, and then the normal with the posterior's mean and covariance."""
        chances, root, cross = self._imagine(syllogisms)
        z, weight = _normals(chances.shape[1]), chances[np.arange(len(answers)), answers]
        weight = weight / weight.sum(axis=1, keepdims=True)
        shift = weight @ z
        spread = (z.T * weight[:, None]) @ z - shift[:, :, None] * shift[:, None]
        gain, kept = np.linalg.inv(root) @ cross, 1 - self.model.drift
        self.mean = kept * (self.mean + (shift[:, None] @ gain)[:, 0])
        self.cov += gain.swapaxes(1, 2) @ ((spread - np.eye(z.shape[1])) @ gain)
        self.cov *= kept**2
        self.cov += (1 - kept**2) * self.model.covariance

    def _imagine(self, syllogisms: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """People × answers × points; a root of the log odds' covariance; theirs with strengths."""
        design = self.model.design[syllogisms]
        cross, n = design @ self.cov, design.shape[1]
        root = np.linalg.cholesky(cross @ design.swapaxes(1, 2) + JITTER * np.eye(n))
        centre = self.model.common[syllogisms][..., None] + design @ self.mean[..., None]
        return softmax(centre + root @ _normals(n).T, axis=1), root, cross


def habits(
    train: Sequences,
    rng: np.random.Generator,
    personal: Collection[str] | None = None,
    drift: float = DRIFT,
) -> Habits:
    """Fit the population by expectation–maximisation, with a normal around each person's mode.

    `personal` names the families of features that differ between people; by default all do.
    """
    if len(train) > MAX_PEOPLE:
        train = train[rng.choice(len(train), MAX_PEOPLE, replace=False)]
    counts, table = train.counts(), features(train.n_answers)
    names = [name for name in table if personal is None or name.split(":")[0] in personal]
    flat, n = table[names].to_numpy(), len(train)
    design, prior = flat.reshape(64, train.n_answers, -1), _common_precision(train.n_answers)
    common, strengths = np.zeros(design.shape[:2]), np.zeros((n, len(names)))
    covariance = STRENGTH * np.eye(len(names))

    def chances() -> np.ndarray:
        return softmax(common + (strengths @ flat.T).reshape(counts.shape), axis=-1)

    for _ in range(5):
        common += _common_step(counts, chances(), common, prior)
    for turn in range(ROUNDS):
        for _ in range(2 if turn else 4):
            step, doubt = _personal_step(counts, chances(), design, strengths, covariance)
            strengths += step
        common += design @ strengths.mean(axis=0)
        strengths -= strengths.mean(axis=0)
        common += _common_step(counts, chances(), common, prior)
        scatter = strengths.T @ strengths + doubt.sum(axis=0)
        apart = np.diag(np.diag(scatter) + 3 * STRENGTH) / (n + 3)
        covariance = (scatter + IMAGINED * apart) / (n + IMAGINED)
    return Habits(tuple(names), common, design, covariance, drift)


def _common_step(
    counts: np.ndarray, p: np.ndarray, common: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """One damped step of Newton's method for the common log odds."""
    expected, n = counts.sum(axis=-1, keepdims=True) * p, p.shape[-1]
    blocks = np.eye(n) * expected.sum(axis=0)[:, None] - np.einsum("isa,isb->sab", expected, p)
    curvature = prior.copy()
    curvature.reshape(64, n, 64, n)[range(64), :, range(64)] += blocks
    slope = (counts - expected).sum(axis=0).ravel() - prior @ common.ravel()
    step = np.linalg.solve(curvature, slope).reshape(64, n)
    return step / max(1, abs(step).max() / 2)


def _personal_step(
    counts: np.ndarray, p: np.ndarray, design: np.ndarray, strengths: np.ndarray, cov: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The same for everyone's strengths, with the posterior covariance that goes with each."""
    (n, d), asked = strengths.shape, counts.sum(axis=-1, keepdims=True)
    flat, precision = design.reshape(-1, d), np.linalg.inv(cov)
    squares = (asked * p).reshape(n, -1) @ (flat[:, :, None] * flat[:, None]).reshape(-1, d * d)
    mean = (p.swapaxes(0, 1) @ design).swapaxes(0, 1)
    curvature = squares.reshape(n, d, d) - (asked * mean).swapaxes(1, 2) @ mean + precision
    doubt = np.linalg.inv(curvature)
    slope = (counts - asked * p).reshape(n, -1) @ flat - strengths @ precision
    step = (doubt @ slope[..., None])[..., 0]
    return step / np.maximum(1, abs(step).max(axis=1, keepdims=True) / 1.5), doubt


@cache
def _common_precision(answers: int) -> np.ndarray:
    """Cells are alike if they share features, or mirror each other when premises are swapped."""
    names, flat = ANSWERS[answers], features(answers).to_numpy()
    twins = [
        SYLLOGISMS.index(s.swapped()) * answers + names.index(mirrored(a))
        for s in SYLLOGISMS
        for a in names
    ]
    own = np.eye(len(flat))
    return np.linalg.inv(FEATURE * flat @ flat.T + MIRROR * (own + own[twins]) + CELL * own)


@cache
def _normals(answers: int) -> np.ndarray:
    """Fixed points with exactly the mean and covariance of a standard normal."""
    half = ndtri(qmc.Sobol(answers, seed=0).random(64))
    points = np.vstack([half, -half])
    return points @ np.linalg.inv(np.linalg.cholesky(points.T @ points / len(points))).T
