"""How much answers reveal: Fisher's information about a person, and about their population.

Information is the reciprocal of a variance, so that of independent answers adds up. With several
scores it is a matrix, which fills the last two axes here.
"""

import numpy as np

from boundedmind.inference.scores import slopes
from boundedmind.syllogisms.theories.model import Model

# The slope of a rarer answer is mostly rounding error, and so it is taken to say nothing.
NEVER_GIVEN = 1e-10


def of_syllogisms(model: Model, scores: np.ndarray) -> np.ndarray:
    """People × syllogisms × scores × scores: H = Σ ∇p ∇pᵀ / p, summed over the answers."""
    chances = model.tables(scores)
    rises = slopes(model.tables, scores)
    weights = np.divide(1, chances, out=np.zeros_like(chances), where=chances > NEVER_GIVEN)
    return rises.mT @ (weights[..., None] * rises)


def about_the_mean(own: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """What one person reveals about the mean of all: the average of (Σ + H⁻¹)⁻¹ over people.

    `own` is each person's H. It is written as (I + HΣ)⁻¹ H, since H may have no inverse.
    """
    identity = np.eye(len(covariance))
    return np.linalg.solve(identity + own @ covariance, own).mean(axis=0)


def left_unknown(own: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """The covariance of a person's scores after their answers: (Σ⁻¹ + H)⁻¹, or Σ (I + HΣ)⁻¹."""
    identity = np.eye(len(covariance))
    return covariance @ np.linalg.inv(identity + own @ covariance)
