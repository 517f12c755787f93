"""The latent-trait model as one would write it in PyMC, to which our density is held."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.bayesian.pymc_models import (
    _coords,
    _data,
    _inverse_probit,
    _location,
    _spread,
    pm,
    pt,
)


def trait_model(kinds: np.ndarray, design: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """Each person has six correlated normal traits, the probits of their branches."""
    with pm.Model(coords=_coords(design)) as model:
        counts = _data(kinds)
        spread = _spread(prior)
        root = _lkj_root(prior.lkj)
        pm.Deterministic("correlation", root @ root.T, dims=("branch", "other"))

        # NUTS moves more freely among standard normals than among the traits themselves.
        standard = pm.Normal("_own", shape=(len(kinds), tree.N_BRANCHES))
        traits = _location(design, prior) + standard @ (root.T * spread)
        taking = _inverse_probit(traits)
        passing = _inverse_probit(-traits)  # more exact than 1 - taking
        pm.Deterministic("person", taking, dims=("unit", "branch"))

        logs = (counts["taken"] * pt.log(taking) + counts["passed"] * pt.log(passing)).sum()
        if counting.answers_of(kinds) == 9:
            logs += (counts["unsure"] * pt.log(_chance_of_unsure(taking, passing))).sum()
        pm.Potential("answers", logs)
    return model


def _chance_of_unsure(taking: Any, passing: Any) -> Any:
    """People × max-quantifiers: the chance of NVC in figures 3 and 4, by either path."""
    passes = tree.Branches.of(passing)
    rejection = passes.theta * passes.v * passes.u
    spare_error = tree.SPARE * tree.Branches.of(taking).u
    return rejection + spare_error


def _lkj_root(shape: float) -> Any:
    """The Cholesky factor of an LKJ correlation matrix, by Bartlett's construction.

    A Wishart matrix with 2 shape + 5 degrees of freedom has LKJ correlations. Built so, the
    model compiles faster than with `pm.LKJCholeskyCov`.
    """
    size = tree.N_BRANCHES
    n_below = size * (size - 1) // 2
    degrees_of_freedom = 2 * shape + (size - 1)
    below = pm.Normal("_below", shape=n_below)
    diagonal = pt.sqrt(pm.ChiSquared("_diagonal", degrees_of_freedom - np.arange(size)))
    entries = pt.concatenate([below, diagonal, [0.0]])

    # Each cell of the matrix picks one of the entries. Those above the diagonal pick the 0.
    picks = np.full((size, size), n_below + size)
    picks[np.tril_indices(size, -1)] = np.arange(n_below)
    picks[np.diag_indices(size)] = n_below + np.arange(size)
    factor = entries[picks.ravel()].reshape((size, size))

    row_lengths = pt.sqrt((factor**2).sum(axis=1, keepdims=True))
    return factor / row_lengths
