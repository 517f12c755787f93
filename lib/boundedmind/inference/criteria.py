"""How well a model fits by its likelihood, and what that is worth given its size."""

from math import log
from typing import NamedTuple


class Criteria(NamedTuple):
    """The log probability of the answers as given, in nats, and two criteria. Lower is better."""

    log_likelihood: float
    aic: float
    bic: float

    @classmethod
    def of(cls, log_likelihood: float, n_parameters: int, n_answers: float) -> "Criteria":
        """Akaike's criterion, and Schwarz's with each answer as one observation."""
        deviance = -2 * float(log_likelihood)
        aic = deviance + 2 * int(n_parameters)
        bic = deviance + log(n_answers) * int(n_parameters)
        return cls(float(log_likelihood), aic, bic)

    def __str__(self) -> str:
        return f"log likelihood {self.log_likelihood:.2f}, AIC {self.aic:.2f}, BIC {self.bic:.2f}"
