"""PHM in PyMC: the paper's multinomial model, and the beta model.

The second is the plain statement of `people.beta_density`, which `fit` runs because it needs no
compiling. It takes `kinds` of shape people × rows × leaves, and a `design` of people × terms, which
may have no columns.
"""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.inference.draws import SPREAD_SHAPE
from boundedmind.inference.posteriors import quietly_import
from boundedmind.syllogisms.bayesian import counting, tree
from boundedmind.syllogisms.bayesian.people.beta_density import MIN_SQUARED_SPREAD
from boundedmind.syllogisms.bayesian.priors import UNIFORM, Prior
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


def _data(kinds: np.ndarray) -> dict[str, Any]:
    """How often each person took and passed each branch, by name."""
    return counting.branch_counts(kinds)._asdict()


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


def _probit(p: Any) -> Any:
    """Φ⁻¹(p)."""
    return np.sqrt(2) * pt.erfinv(2 * p - 1)


def _inverse_probit(x: Any) -> Any:
    """Φ(x), in a form that stays exact far out in the lower tail."""
    return pt.erfc(-x / np.sqrt(2)) / 2
