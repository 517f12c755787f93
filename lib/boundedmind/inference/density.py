"""The model's log density and its gradient, at a position that NUTS proposes.

With no slopes it is the latent-trait model, and the tests hold it to PyMC's. A position holds, in
this order and each flattened:

fixed
    Columns × parameters. The first row is the centre, and the others are effects.
log_spread
    Own columns × parameters: the log of how much people differ.
bartlett
    Own columns × the cells of a lower triangle, row by row, with the squares of the diagonal on a
    log scale. Scaled to length 1, the rows are the Cholesky factor of LKJ correlations.
standard
    People × own columns × parameters: each person's deviations, as standard normals.

A pooled model has only the first.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boundedmind.inference.compiled.kernel import (
    Work,
    add_log_likelihood,
    compiled,
    normal_cdf,
    normal_density,
)
from boundedmind.inference.design import Design
from boundedmind.inference.draws import SPREAD_SHAPE, Draws, PopulationPrior, expected_coefficients

# Far from this, an outlying covariate could give an answer a probability that rounds to 0.
STARTING_SPREAD = 0.2


class Setting(NamedTuple):
    """The design's arrays and the prior, as the compiled functions take them."""

    between: np.ndarray
    slots: np.ndarray
    within: np.ndarray
    owner: np.ndarray
    people_differ: bool
    shapes: np.ndarray
    effect: float
    spread: float
    lkj: float


@dataclass(frozen=True, eq=False)
class Density:
    """The posterior of one theory, design and set of answers, up to a constant."""

    design: Design
    work: Work
    setting: Setting

    @classmethod
    def of(
        cls,
        design: Design,
        work: Work,
        prior: PopulationPrior,
        shapes: np.ndarray,
        people_differ: bool,
    ) -> "Density":
        """`shapes` is 2 × parameters: the Beta prior on Φ of each centre."""
        setting = Setting(
            between=design.between,
            slots=design.slots.astype(np.int64),
            within=design.within,
            owner=design.owner.astype(np.int64),
            people_differ=people_differ,
            shapes=np.array(shapes, dtype=float, order="C"),
            effect=prior.effect,
            spread=prior.spread,
            lkj=prior.lkj,
        )
        return cls(design, work, setting)

    @property
    def size(self) -> int:
        """The length of a position."""
        return sum(math.prod(shape) for shape in self._shapes)

    def __call__(self, position: np.ndarray) -> tuple[float, np.ndarray]:
        return _log_density(position, self.work, self.setting)

    def log_likelihood(self, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each person's log likelihood and its gradient, at draws × people × size coefficients."""
        logs = np.zeros(own.shape[:2])
        gradients = np.zeros(own.shape)
        within = self.setting.within
        owner = self.setting.owner
        for at, log, gradient in zip(np.array(own, order="C"), logs, gradients):
            add_log_likelihood(self.work, within, owner, at, log, gradient)
        return logs, gradients

    def start(self, rng: np.random.Generator) -> np.ndarray:
        """A position for a chain to start from, with people who differ only a little."""
        fixed, log_spread, *rest = (rng.uniform(-0.5, 0.5, shape) for shape in self._shapes)
        fixed[1:] *= STARTING_SPREAD
        log_spread += math.log(STARTING_SPREAD)
        return np.concatenate([part.ravel() for part in (fixed, log_spread, *rest)])

    def draws(self, positions: np.ndarray) -> Draws:
        """Positions along the last axis, taken apart."""
        flat = positions.reshape(-1, self.size)
        ends = np.cumsum([math.prod(shape) for shape in self._shapes])
        parts = zip(np.split(flat, ends[:-1], axis=1), self._shapes)
        fixed, log_spread, bartlett, standard = (p.reshape(len(flat), *to) for p, to in parts)
        expected = expected_coefficients(fixed, self.design)
        root = _root(log_spread, bartlett)
        if not self.setting.people_differ:
            return Draws(fixed, root, expected)
        return Draws(fixed, root, expected + standard @ root.mT)

    @property
    def _shapes(self) -> list[tuple[int, ...]]:
        people, columns = self.setting.between.shape
        size = self.setting.shapes.shape[1]
        blocks = self.setting.within.shape[1] if self.setting.people_differ else 0
        triangle = size * (size + 1) // 2
        return [(columns, size), (blocks, size), (blocks, triangle), (people, blocks * size)]


def _root(log_spread: np.ndarray, bartlett: np.ndarray) -> np.ndarray:
    """The Cholesky factor of the covariance between people, for each draw."""
    draws, blocks, size = log_spread.shape
    rows, columns = np.tril_indices(size)
    cells = np.where(rows == columns, np.exp(bartlett / 2), bartlett)
    factor = np.zeros((draws, blocks * size, blocks * size))
    for block in range(blocks):
        factor[:, block * size + rows, block * size + columns] = cells[:, block]
    spread = np.exp(log_spread).reshape(draws, blocks * size, 1)
    return spread * factor / np.linalg.norm(factor, axis=-1, keepdims=True)


@compiled
def _log_density(position: np.ndarray, work: Work, setting: Setting) -> tuple[float, np.ndarray]:
    """A name that starts with `by_` is the derivative of the log density by what follows."""
    people, columns = setting.between.shape
    size = setting.shapes.shape[1]
    blocks = setting.within.shape[1] if setting.people_differ else 0
    first_spread = columns * size
    first_cell = first_spread + blocks * size
    first_standard = len(position) - people * blocks * size

    gradient = np.zeros(len(position))
    factors = np.zeros((blocks, size, size))
    log_density = _prior_of_fixed(position, gradient, setting)
    log_density += _prior_of_spreads(position, gradient, setting, first_spread, blocks)
    log_density += _prior_of_factors(position, gradient, setting.lkj, first_cell, factors)
    root = _root_of(position, first_spread, factors)

    own = np.zeros((people, setting.within.shape[1] * size))
    for person in range(people):
        for column in range(columns):
            for k in range(size):
                shift = setting.between[person, column] * position[column * size + k]
                own[person, setting.slots[column] * size + k] += shift
        first = first_standard + person * len(root)
        for i in range(len(root)):
            for j in range(i - i % size, i + 1):
                own[person, i] += root[i, j] * position[first + j]

    logs = np.zeros(people)
    by_own = np.zeros(own.shape)
    add_log_likelihood(work, setting.within, setting.owner, own, logs, by_own)

    # The chain rule takes the same way back.
    by_root = np.zeros(root.shape)
    for person in range(people):
        log_density += logs[person]
        for column in range(columns):
            for k in range(size):
                slope = by_own[person, setting.slots[column] * size + k]
                gradient[column * size + k] += setting.between[person, column] * slope
        first = first_standard + person * len(root)
        for i in range(len(root)):
            log_density -= position[first + i] ** 2 / 2
            gradient[first + i] -= position[first + i]
            for j in range(i - i % size, i + 1):
                gradient[first + j] += root[i, j] * by_own[person, i]
                by_root[i, j] += position[first + j] * by_own[person, i]
    _through_root(position, gradient, first_spread, factors, root, by_root)
    return log_density, gradient


@compiled
def _prior_of_fixed(position: np.ndarray, gradient: np.ndarray, setting: Setting) -> float:
    """Φ of each centre is Beta, and each effect is normal."""
    size = setting.shapes.shape[1]
    log_density = 0.0
    for k in range(size):
        score = position[k]
        log_density -= score**2 / 2
        gradient[k] -= score
        for side in range(2):
            sign = 1 - 2 * side
            weight = setting.shapes[side, k] - 1
            if weight != 0:
                tail = normal_cdf(sign * score)
                log_density += weight * math.log(tail)
                gradient[k] += weight * sign * normal_density(score) / tail
    for i in range(size, setting.between.shape[1] * size):
        log_density -= (position[i] / setting.effect) ** 2 / 2
        gradient[i] -= position[i] / setting.effect**2
    return log_density


@compiled
def _prior_of_spreads(
    position: np.ndarray, gradient: np.ndarray, setting: Setting, first: int, blocks: int
) -> float:
    """The spreads of levels are Gamma. Those of slopes are half normal, since they may be 0."""
    size = setting.shapes.shape[1]
    rate = SPREAD_SHAPE / setting.spread
    log_density = 0.0
    for i in range(first, first + blocks * size):
        spread = math.exp(position[i])
        if i < first + size:
            log_density += SPREAD_SHAPE * position[i] - rate * spread
            gradient[i] += SPREAD_SHAPE - rate * spread
        else:
            log_density += position[i] - (spread / setting.effect) ** 2 / 2
            gradient[i] += 1 - (spread / setting.effect) ** 2
    return log_density


@compiled
def _prior_of_factors(
    position: np.ndarray, gradient: np.ndarray, lkj: float, first: int, factors: np.ndarray
) -> float:
    """Fill in Bartlett's factors: normal below the diagonal, and chi on it."""
    blocks, size, _ = factors.shape
    log_density = 0.0
    i = first
    for block in range(blocks):
        for k in range(size):
            for j in range(k):
                factors[block, k, j] = position[i]
                log_density -= position[i] ** 2 / 2
                gradient[i] -= position[i]
                i += 1
            degrees_of_freedom = 2 * lkj + size - 1 - k
            square = math.exp(position[i])
            factors[block, k, k] = math.sqrt(square)
            log_density += (degrees_of_freedom * position[i] - square) / 2
            gradient[i] += (degrees_of_freedom - square) / 2
            i += 1
    return log_density


@compiled
def _root_of(position: np.ndarray, first_spread: int, factors: np.ndarray) -> np.ndarray:
    """`_root`, compiled: each row of a factor, scaled to the length of its spread."""
    blocks, size, _ = factors.shape
    root = np.zeros((blocks * size, blocks * size))
    for block in range(blocks):
        corner = block * size
        for k in range(size):
            row = factors[block, k]
            scale = math.exp(position[first_spread + corner + k]) / math.sqrt(_dot(row, row))
            for j in range(k + 1):
                root[corner + k, corner + j] = scale * row[j]
    return root


@compiled
def _through_root(
    position: np.ndarray,
    gradient: np.ndarray,
    first_spread: int,
    factors: np.ndarray,
    root: np.ndarray,
    by_root: np.ndarray,
) -> None:
    """Pass the derivatives by the root on to the log spreads and to the factors' cells."""
    blocks, size, _ = factors.shape
    i = first_spread + blocks * size
    for block in range(blocks):
        corner = block * size
        for k in range(size):
            row = factors[block, k]
            square = _dot(row, row)
            scale = math.exp(position[first_spread + corner + k]) / math.sqrt(square)
            by_log_spread = _dot(root[corner + k], by_root[corner + k])
            gradient[first_spread + corner + k] += by_log_spread
            for j in range(k + 1):
                slope = scale * by_root[corner + k, corner + j] - by_log_spread * row[j] / square
                gradient[i] += slope if j < k else slope * row[k] / 2
                i += 1


@compiled
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total
