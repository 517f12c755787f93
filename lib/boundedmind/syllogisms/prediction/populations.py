"""Any theory as a predictor, which learns a new person's parameters from their answers."""

import numpy as np
from scipy.special import softmax

from boundedmind.inference.scores import even_scores, local_minima
from boundedmind.syllogisms.fitting import any_theory
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.prediction.mixture import Mixture
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.theories.model import Model

KINDS_OF_PEOPLE = 1024
ROUNDS = 6
STARTING_SPREAD = 0.5
# One imagined person at the starting spread keeps a small study from ruling out anyone.
IMAGINED_PEOPLE = 1
FLOOR = 1e-9


def from_model(model: Model) -> Predictor:
    """People's scores are normal, and a new person is one of many evenly spread kinds of people.

    The population starts around the pooled fit, and expectation–maximisation moves and shapes it.
    """
    size = len(model.parameters)
    standard = even_scores(KINDS_OF_PEOPLE, size)
    starting_covariance = STARTING_SPREAD**2 * np.eye(size)

    def fit(train: Sequences, rng: np.random.Generator) -> Mixture:
        counts = train.counts()
        pooled = counts.sum(axis=0)

        def loss(scores: np.ndarray) -> np.ndarray:
            # The prior keeps the centre away from the ends of the ranges, where no one could move.
            log_prior = -(scores**2).sum(axis=-1) / 2
            return any_theory.log_loss(model.tables(scores), pooled) - log_prior / pooled.sum()

        (mean,) = local_minima(loss, size, starts=1)
        scores = mean + STARTING_SPREAD * standard
        for _ in range(ROUNDS):
            log_likelihood = np.tensordot(counts, np.log(_tables(model, scores)))
            people = softmax(log_likelihood, axis=1).sum(axis=0)
            mean = people @ scores / len(counts)
            scatter = (people * (scores - mean).T) @ (scores - mean)
            scatter += IMAGINED_PEOPLE * starting_covariance
            root = np.linalg.cholesky(scatter / (len(counts) + IMAGINED_PEOPLE))
            scores = mean + standard @ root.T
        model.confirm(model.link(mean))
        return Mixture(_tables(model, scores), np.full(KINDS_OF_PEOPLE, 1 / KINDS_OF_PEOPLE))

    return fit


def _tables(model: Model, scores: np.ndarray) -> np.ndarray:
    """Syllogisms × answers × kinds of people."""
    return np.ascontiguousarray(np.moveaxis(model.tables(scores), 0, -1)).clip(min=FLOOR)
