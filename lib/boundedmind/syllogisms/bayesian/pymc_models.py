"""PHM in PyMC: the paper's multinomial model, and two hierarchical ones.

The hierarchical ones are the plain statements of `people.beta_density` and `general.density`,
which `fit` runs because they need no compiling for each study. They take `kinds` of shape people ×
rows × leaves, and a `design` of people × terms, which may have no columns. A variable whose name
starts with an underscore is left out of the results.
"""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.mcmc import quietly_import
from boundedmind.syllogisms.bayesian.people.beta_density import MIN_SQUARED_SPREAD
from boundedmind.syllogisms.bayesian.priors import SPREAD_SHAPE, UNIFORM, Prior
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import PHM

pm = quietly_import("pymc")
pt = quietly_import("pytensor.tensor")


def multinomial_model(counts: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """The paper's model (eq. 17), for whole counts of the syllogisms that were asked."""
    answers = len(counts.columns)
    table = PHM().table(answers)
    asked = pd.Index(SYLLOGISMS).get_indexer(counts.index)
    observed = counts[list(table.answers)].to_numpy().round().astype(int)
    a, b = prior.shapes
    with pm.Model(coords={"branch": tree.BRANCHES}) as model:
        thetas_and_v = pm.Beta("_free", a[: tree.U], b[: tree.U])

        # The prior of u is a Beta cut at max_u, built from its factors u^(a-1) and (1-u)^(b-1).
        u = prior.max_u * pm.Beta("_share", a[tree.U], 1)
        pm.Potential("cut", (b[tree.U] - 1) * pt.log1p(-u))

        q = pm.Deterministic("q", pt.concatenate([thetas_and_v, [u]]), dims="branch")
        p = tree.to_parameters(q, answers, pt)
        chances = table.offset[asked] + pt.dot(table.design[asked], p)
        pm.Multinomial("answers", observed.sum(axis=1), chances, observed=observed)
    return model


def beta_model(kinds: np.ndarray, design: pd.DataFrame, prior: Prior = UNIFORM) -> Any:
    """Each branch varies between people as a Beta. The people are integrated out exactly."""
    with pm.Model(coords=_coords(design)) as model:
        counts = _data(kinds)
        location = _location(design, prior)  # the probit of the centre
        spread = _spread(prior)

        size = 1 / (spread**2 + MIN_SQUARED_SPREAD)
        a = _inverse_probit(location) * size
        b = _inverse_probit(-location) * size
        logs = _log_beta_binomial(counts["taken"], counts["passed"], a, b, size)
        pm.Potential("answers", logs.sum())
    return model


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
        if "unsure" in counts:
            logs += (counts["unsure"] * pt.log(_chance_of_unsure(taking, passing))).sum()
        pm.Potential("answers", logs)
    return model


def data_of(kinds: np.ndarray) -> dict[str, np.ndarray]:
    """The data of either hierarchical model, by name, for swapping into a compiled one."""
    counts = counting.branch_counts(kinds)._asdict()
    if counting.answers_of(kinds) == 5:
        del counts["unsure"]
    return {name: np.ascontiguousarray(value, dtype=float) for name, value in counts.items()}


def _data(kinds: np.ndarray) -> dict[str, Any]:
    """The branch counts as variables of the current model."""
    return {name: pm.Data(name, value, shape=value.shape) for name, value in data_of(kinds).items()}


def _coords(design: pd.DataFrame) -> dict[str, Any]:
    """The labels of each axis. "other" is the second branch of a correlation."""
    coords = {"branch": tree.BRANCHES, "other": tree.BRANCHES, "unit": range(len(design))}
    if design.columns.empty:
        return coords
    return coords | {"term": list(design.columns)}


def _location(design: pd.DataFrame, prior: Prior) -> Any:
    """The probit of the centre of the population, moved by each person's group and covariates."""
    centre = pm.Beta("centre", *prior.shapes, dims="branch")
    location = _probit(centre)
    if design.columns.empty:
        return location
    effect = pm.Normal("effect", 0, prior.effect, dims=("term", "branch"))
    return location + pt.dot(design.to_numpy(), effect)


def _spread(prior: Prior) -> Any:
    """How much each branch varies between people. Its prior has the mean `prior.spread`."""
    return pm.Gamma("spread", SPREAD_SHAPE, SPREAD_SHAPE / prior.spread, dims="branch")


def _log_beta_binomial(taken: Any, passed: Any, a: Any, b: Any, size: Any) -> Any:
    """log B(a + taken, b + passed) - log B(a, b), where B is the Beta function and size a + b."""
    after = pt.gammaln(a + taken) + pt.gammaln(b + passed) - pt.gammaln(size + taken + passed)
    return after - pt.gammaln(a) - pt.gammaln(b) + pt.gammaln(size)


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


def _probit(p: Any) -> Any:
    """Φ⁻¹(p)."""
    return np.sqrt(2) * pt.erfinv(2 * p - 1)


def _inverse_probit(x: Any) -> Any:
    """Φ(x), in a form that stays exact far out in the lower tail."""
    return pt.erfc(-x / np.sqrt(2)) / 2
