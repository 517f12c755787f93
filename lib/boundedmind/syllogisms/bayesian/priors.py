"""The priors of the tree's branches, and of a population of people."""

from dataclasses import dataclass, fields

import numpy as np

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import tree

Shapes = tuple[float, float]

# Beyond these, the posterior's closed forms lose their digits.
LEAST_SETTING = 1e-10
MOST_SETTING = 1e10


@dataclass(frozen=True)
class Prior:
    """Beta shapes for each branch of the tree. The defaults are the paper's uniform priors.

    In a hierarchical model the Betas are for the centre of the population, `max_u` is not used,
    and three more settings are: the prior mean of each `spread` between people, the prior
    standard deviation of each `effect` on the probit scale, and the `lkj` shape of correlations.

    >>> from boundedmind import fit
    >>> eager = fit("bbj95", method="bayes", prior=Prior(theta_I=(900, 100)))
    >>> bool(eager.parameters["p_I"] > 0.6)
    True
    """

    theta_A: Shapes = (1, 1)
    theta_I: Shapes = (1, 1)
    theta_E: Shapes = (1, 1)
    theta_O: Shapes = (1, 1)
    v: Shapes = (1, 1)
    u: Shapes = (1, 1)
    max_u: float = 0.6
    spread: float = 0.75
    effect: float = 0.5
    lkj: float = 2.0

    def __post_init__(self) -> None:
        for field in fields(self):
            checked = _checked(field.name, getattr(self, field.name))
            object.__setattr__(self, field.name, checked)  # the class is frozen
        if self.max_u > 1:
            raise InputError("max_u is a probability: make it at most 1.")

    @property
    def shapes(self) -> np.ndarray:
        """Both shapes (rows) of each branch (columns)."""
        return np.array([getattr(self, name) for name in tree.BRANCHES]).T


def _checked(name: str, setting: object) -> tuple[float, ...] | float:
    """A setting as plain floats, which JSON can hold: a pair for a branch, and otherwise one."""
    value = np.asarray(setting, dtype=float)
    positive = np.all((value >= LEAST_SETTING) & (value <= MOST_SETTING))
    limits = f"from {LEAST_SETTING:g} to {MOST_SETTING:g}"
    if name in tree.BRANCHES:
        if value.shape != (2,) or not positive:
            raise InputError(
                f"The prior for {name} must be two positive numbers {limits}, the shapes of a Beta."
            )
        return tuple(value.tolist())
    if value.shape != () or not positive:
        raise InputError(f"The prior for {name} must be a positive number {limits}.")
    return float(value)


UNIFORM = Prior()
