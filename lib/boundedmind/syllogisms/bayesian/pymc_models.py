"""PHM in PyMC: the paper's multinomial model, and two hierarchical ones."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.mcmc import quietly_import
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import PHM

pm, pt = quietly_import("pymc"), quietly_import("pytensor.tensor")


def multinomial_model(counts: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """The paper's model (eq. 17), for whole counts of the syllogisms that were asked."""
    answers, (a, b) = len(counts.columns), prior.shapes
    table, asked = PHM().table(answers), pd.Index(SYLLOGISMS).get_indexer(counts.index)
    observed = counts[list(table.answers)].to_numpy().round().astype(int)
    with pm.Model(coords={"branch": tree.BRANCHES}) as model:
        free = pm.Beta("_free", a[:5], b[:5])
        share = pm.Beta("_share", a[5], 1)
        u = prior.max_u * share  # with the next line, a Beta cut at max_u
        pm.Potential("cut", (b[5] - 1) * pt.log1p(-u))
        q = pm.Deterministic("q", pt.concatenate([free, [u]]), dims="branch")
        p = tree.to_parameters(q, answers, pt)
        chances = table.offset[asked] + pt.dot(table.design[asked], p)
        pm.Multinomial("answers", observed.sum(axis=1), chances, observed=observed)
    return model


def beta_model(kinds: np.ndarray, design: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """Each branch varies between people as a Beta. The people are integrated out exactly."""
    with pm.Model(coords=_coords(design)) as model:
        taken, passed = _data(kinds)
        location = _location(design, prior)
        spread = pm.Gamma("spread", 2, 2 / prior.spread, dims="branch")
        # Beyond 1e8 the differences of gammaln are rounding noise, in which a chain can stick.
        size = 1 / (spread**2 + 1e-8)
        a, b = _ndtr(location) * size, _ndtr(-location) * size
        after = pt.gammaln(a + taken) + pt.gammaln(b + passed) - pt.gammaln(size + taken + passed)
        pm.Potential("answers", (after - pt.gammaln(a) - pt.gammaln(b) + pt.gammaln(size)).sum())
    return model


def trait_model(kinds: np.ndarray, design: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """Each person has six correlated normal traits, the probits of their branches."""
    with pm.Model(coords=_coords(design)) as model:
        taken, passed, *unsure = _data(kinds)
        spread = pm.Gamma("spread", 2, 2 / prior.spread, dims="branch")
        root = _lkj_root(prior.lkj)
        pm.Deterministic("correlation", root @ root.T, dims=("branch", "other"))
        own = pm.Normal("_own", shape=(len(kinds), 6))
        probits = _location(design, prior) + own @ (root.T * spread)
        yes, no = _ndtr(probits), _ndtr(-probits)
        pm.Deterministic("person", yes, dims=("unit", "branch"))
        logs = (taken * pt.log(yes) + passed * pt.log(no)).sum()
        if unsure:
            either = no[:, :4] * no[:, 4:5] * no[:, 5:] + tree.SPARE * yes[:, 5:]
            logs += (unsure[0] * pt.log(either)).sum()
        pm.Potential("answers", logs)
    return model


def data_of(kinds: np.ndarray) -> dict[str, np.ndarray]:
    """The data of either hierarchical model, by name, for swapping into a compiled one."""
    tallies = (np.ascontiguousarray(tally, dtype=float) for tally in counting.branch_counts(kinds))
    names = (
        ("taken", "passed", "unsure") if counting.answers_of(kinds) == 9 else ("taken", "passed")
    )
    return dict(zip(names, tallies))


def _data(kinds: np.ndarray) -> list[Any]:
    return [pm.Data(name, value, shape=value.shape) for name, value in data_of(kinds).items()]


def _coords(design: pd.DataFrame) -> dict[str, Any]:
    coords = {"branch": tree.BRANCHES, "other": tree.BRANCHES, "unit": range(len(design))}
    return coords | ({"term": list(design.columns)} if design.shape[1] else {})


def _location(design: pd.DataFrame, prior: Prior) -> Any:
    """The probit of the centre of the population, moved by each person's group and covariates."""
    centre = pm.Beta("centre", *prior.shapes, dims="branch")
    location = np.sqrt(2) * pt.erfinv(2 * centre - 1)
    if not design.shape[1]:
        return location
    effect = pm.Normal("effect", 0, prior.effect, dims=("term", "branch"))
    return location + pt.dot(design.to_numpy(), effect)


def _lkj_root(shape: float) -> Any:
    """The Cholesky factor of an LKJ correlation matrix, by Bartlett's construction.

    A Wishart matrix with 2 shape + 5 degrees of freedom has LKJ correlations. Built so, the
    model compiles faster than with `pm.LKJCholeskyCov`.
    """
    below = pm.Normal("_below", shape=15)
    diagonal = pt.sqrt(pm.ChiSquared("_diagonal", 2 * shape + 5 - np.arange(6)))
    places = np.full((6, 6), 21)
    places[np.tril_indices(6, -1)], places[np.diag_indices(6)] = range(15), range(15, 21)
    factor = pt.concatenate([below, diagonal, [0.0]])[places.ravel()].reshape((6, 6))
    return factor / pt.sqrt((factor**2).sum(axis=1, keepdims=True))


def _ndtr(x: Any) -> Any:
    return pt.erfc(-x / np.sqrt(2)) / 2
