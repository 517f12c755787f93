"""The general model's draws as labelled arrays, which are what a `Posterior` keeps and saves."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from scipy.special import ndtr

from boundedmind.syllogisms.bayesian import tree
from boundedmind.syllogisms.bayesian.general.design import Design
from boundedmind.syllogisms.bayesian.general.draws import Draws, scores_of
from boundedmind.syllogisms.bayesian.labelling import DRAW, as_strings, label_draws
from boundedmind.syllogisms.bayesian.mcmc import CHAINS
from boundedmind.syllogisms.bayesian.posterior import INTERVAL
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model

# Each person's summary rests on this many draws.
PERSON_DRAWS = 1000


def in_chains(values: np.ndarray) -> np.ndarray:
    """An array with one leading axis of draws, as chains × draws × the rest."""
    return values.reshape(CHAINS, -1, *values.shape[1:])


def score_names(model: Model) -> list[str]:
    """A score is called like its parameter, except that PHM's are the branches of its tree."""
    return list(tree.BRANCHES if model.parameters == PARAMETERS else model.parameters)


def label_population(model: Model, design: Design, draws: Draws) -> Any:
    """The population on the scale of scores, with the names that the latent-trait model uses."""
    covariances = draws.covariances
    spreads = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))
    of_levels = spreads[:, 0]
    correlation = covariances[:, 0] / of_levels[:, :, None] / of_levels[:, None, :]
    names = score_names(model)
    posterior = label_draws(
        centre=((*DRAW, "branch"), in_chains(ndtr(draws.fixed[:, 0]))),
        spread=((*DRAW, "branch"), in_chains(of_levels)),
        correlation=((*DRAW, "branch", "other"), in_chains(correlation)),
    ).assign_coords(branch=names, other=names)

    for name, axis, columns, values in [
        ("effect", "term", design.columns, draws.fixed),
        ("slope_spread", "slope", design.own_columns, spreads),
    ]:
        if len(columns) > 1:
            units = np.array([design.probit_unit(column) for column in columns])
            posterior[name] = (
                (*DRAW, axis, "branch"),
                in_chains(values * units[:, None])[:, :, 1:],
            )
            posterior[axis] = [design.label(column) for column in columns[1:]]
    return posterior


def label_people(model: Model, design: Design, draws: Draws, members: dict[str, np.ndarray]) -> Any:
    """Who is in each group, and their own parameters at their average trial in it.

    `members` says for each group's label which units belong to it.
    """
    own = draws.thinned(PERSON_DRAWS).own
    who = []
    summaries = []
    for label, chosen in members.items():
        weights = design.weights(chosen)
        totals = pd.DataFrame(design.within * weights[:, None]).groupby(design.owner).sum()
        # The first column is all ones, so its total is the person's weight.
        present = totals[totals[0] > 0]
        within = present.div(present[0], axis=0).to_numpy()
        parameters = model.link(scores_of(within, own[:, present.index]))
        summaries.append([parameters.mean(axis=0), *np.quantile(parameters, INTERVAL, axis=0)])
        who += [(str(person), label) for person in design.people[present.index]]

    table = pd.DataFrame(who, columns=["person", "group"])
    mean, low, high = np.concatenate(summaries, axis=1)
    axes = ("unit", "parameter")
    coords: dict[str, Any] = {name: ("unit", table[name].to_numpy(object)) for name in table}
    arrays = {"mean": (axes, mean), "low": (axes, low), "high": (axes, high)}
    return xr.Dataset(arrays, coords | {"parameter": list(model.parameters)})


def label_predictions(model: Model, tables: list[np.ndarray]) -> Any:
    """Some draws of the expected table, for the whole study and then for each group."""
    coords = {"syllogism": as_strings(pd.Index(SYLLOGISMS)), "answer": list(model.answers)}
    axes = ("scope", "sample", "syllogism", "answer")
    return xr.Dataset({"chances": (axes, np.array(tables, dtype=np.float32))}, coords)
