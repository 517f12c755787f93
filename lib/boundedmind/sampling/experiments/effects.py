"""The sampler's mean effects of unpacking, over the six items, with their Monte Carlo error."""

from dataclasses import asdict
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from boundedmind.sampling.chains import DEFAULT, OPTIONS, SAMPLES, Reading, sample
from boundedmind.sampling.experiments.designs import FRAMINGS, queries, stimuli
from boundedmind.sampling.experiments.participants import Bank
from boundedmind.sampling.reuse import SCHEMES, Pair
from boundedmind.sampling.scenes import ade20k


def _mean_and_error(judgments: np.ndarray) -> dict[str, float]:
    """From items × people, on the scale of 0 to 100. The items are fixed and add no error."""
    error = np.sqrt(judgments.var(axis=1, ddof=1).mean() / judgments.size)
    return {"mean": 100 * judgments.mean(), "error": 100 * error}


def unpacking(
    rng: np.random.Generator, reading: Reading = DEFAULT, samples: int = SAMPLES, people: int = 500
) -> pd.DataFrame:
    """The mean judgment of Q1 in each framing."""
    items, rows = [item for _, item in stimuli().iterrows()], {}
    for framing in FRAMINGS:
        runs = [
            sample(ade20k(), queries(i, framing)[0], samples, people, rng, reading) for i in items
        ]
        rows[framing] = _mean_and_error(np.array([run.shares[0] for run in runs]))
    return pd.DataFrame(rows).T.rename_axis("framing")


def all_readings(rng: np.random.Generator, people: int = 300) -> pd.DataFrame:
    """`unpacking` for every combination of `OPTIONS`: one row a reading."""
    readings = [Reading(a, b, c, d) for a, b, c, d in product(*OPTIONS.values())]
    jobs = (
        delayed(unpacking)(own, r, people=people)
        for own, r in zip(rng.spawn(len(readings)), readings)
    )
    rows = [
        {k: v for k, v in asdict(reading).items() if k in OPTIONS}
        | dict(found["mean"])
        | {"error": found["error"].max()}
        for reading, found in zip(readings, Parallel(-1, backend="threading")(jobs))
    ]
    return pd.DataFrame(rows)


def carried(rng: np.random.Generator, n_1: int, n_2: int, people: int = 1000) -> pd.DataFrame:
    """A point of Figure 2: how far Q1's framing moves Q2, if samples or a summary are reused."""
    items, means = [item for _, item in stimuli().iterrows()], {}
    for framing in FRAMINGS:
        pairs = [Pair(ade20k(), *queries(i, framing), rng, n_1, n_2, people) for i in items]
        for scheme in ("samples", "summary"):
            means[scheme, framing] = _mean_and_error(np.array([SCHEMES[scheme](p) for p in pairs]))
    rows = {}
    for scheme, framing in product(("samples", "summary"), FRAMINGS[1:]):
        own, packed = means[scheme, framing], means[scheme, "packed"]
        error = np.hypot(own["error"], packed["error"])
        rows[scheme, framing] = {"effect": own["mean"] - packed["mean"], "error": error}
    return pd.DataFrame(rows).T.rename_axis(["scheme", "framing"])


def predicted_bars(bank: Bank, scheme: str) -> pd.DataFrame:
    """Figures 4, 6 and 8 as a scheme predicts them, for every condition that the bank holds."""
    cells = pd.DataFrame(bank.judgments.keys()).assign(
        judged=[j[scheme] / 100 for j in bank.judgments.values()]
    )
    keys = ["q2_relation", "load", "framing"]
    means = pd.DataFrame(
        {key: _mean_and_error(np.array(list(part))) for key, part in cells.groupby(keys).judged}
    ).T
    packed = means.xs("packed", level=2).reindex(means.index.droplevel(2)).to_numpy()
    bars = {"effect": means["mean"] - packed[:, 0], "error": np.hypot(means["error"], packed[:, 1])}
    return pd.DataFrame(bars).rename_axis(keys).drop("packed", level="framing").reset_index()
