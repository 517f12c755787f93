"""A mixture of answer tables, which learns which table a person follows."""

from dataclasses import dataclass

import numpy as np
from scipy.stats.contingency import expected_freq


@dataclass(frozen=True, eq=False)
class Mixture:
    """Each person follows one of these tables (64 × answers × kinds); their answers tell which."""

    tables: np.ndarray
    weights: np.ndarray

    @classmethod
    def single(cls, table: np.ndarray) -> "Mixture":
        """One table for everyone, which has nothing to learn."""
        return cls((table / table.sum(axis=1, keepdims=True))[..., None], np.ones(1))

    @classmethod
    def fit(cls, tables: np.ndarray, counts: np.ndarray) -> "Mixture":
        """Weights by expectation–maximisation, with one extra person spread over all kinds.

        After its first two axes, `tables` has one for each setting. These vary independently.
        """
        grid, flat = tables.shape[2:], tables.reshape(*tables.shape[:2], -1)
        logs = counts.reshape(len(counts), -1) @ np.log(flat).reshape(-1, flat.shape[-1])
        likelihood = np.exp(logs - logs.max(axis=1, keepdims=True))
        weights = np.ones(flat.shape[-1])
        for _ in range(30):
            people = weights * (likelihood.T @ (1 / (likelihood @ weights))) + 1 / len(weights)
            weights = expected_freq(people.reshape(grid)).ravel()
        return cls(flat, weights / weights.sum())

    def start(self, people: int) -> "Mixture":
        """The same mixture, with a row of weights for each person."""
        return Mixture(self.tables, np.tile(self.weights, (people, 1)))

    def predict(self, syllogisms: np.ndarray) -> np.ndarray:
        return np.einsum("pak,pk->pa", self.tables[syllogisms], self.weights)

    def learn(self, syllogisms: np.ndarray, answers: np.ndarray) -> None:
        self.weights[:] *= self.tables[syllogisms, answers]
        self.weights[:] /= self.weights.sum(axis=1, keepdims=True)
