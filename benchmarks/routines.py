"""Bootstrapping, sampling, scoring and starting up, each against the usual way."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy.optimize import minimize

import boundedmind as bm
from benchmarks import Pair, timed
from boundedmind.datasets.sources import fetch
from boundedmind.sampling import metropolis
from boundedmind.sampling.engine import kernel
from boundedmind.sampling.queries import Query
from boundedmind.sampling.scenes import ade20k
from boundedmind.syllogisms.fitting import estimators, resampling
from boundedmind.syllogisms.prediction import rivals
from boundedmind.syllogisms.task import SYLLOGISMS

RG16 = "trials/Ragni2016.csv"


def bootstrap() -> Pair:
    table, counts = bm.PHM().table(5), bm.load("rg16", trials=True).person_counts()[1]
    stack = resampling.bootstrap(counts, 1000, np.random.default_rng(0))

    def bfgs(observed: np.ndarray) -> np.ndarray:
        return minimize(
            lambda p: estimators.rmse(table.offset + table.design @ p, observed), [0.1] * 6
        ).x

    ours, quick = timed(lambda: estimators.least_squares(table, stack), 5)
    theirs, slow = timed(lambda: [bfgs(observed) for observed in stack])
    np.testing.assert_allclose(ours, theirs, atol=1e-3)
    return Pair("Bootstrap of least squares", "fits/s", 1000 / quick, 1000 / slow, 100)


def compiled_sampler(steps: int = 230) -> Pair:
    model, start, rng = ade20k(), np.arange(6), np.random.default_rng(0)
    members, probability = (
        Query("table", "c").members(model),
        metropolis.hypothesis_probability(model, "table"),
    )

    def one() -> float:
        return metropolis.judgment(
            metropolis.metropolis(probability, start, len(members), steps, rng), members
        )

    def many(threads: int, chains: int = 200_000) -> np.ndarray:
        where = model.topics_given("table"), model.topics, np.tile(start, (chains, 1))
        own = np.random.default_rng(0)
        return kernel.run_chains(*where, np.array(steps), members[None], own, threads=threads)[0]

    alone = many(1)
    ours, quick = timed(lambda: many(2), 5)
    theirs, slow = timed(lambda: [one() for _ in range(2000)])
    assert np.array_equal(ours, alone)
    assert abs(ours.mean() / steps - np.mean(theirs)) < 4 * np.std(theirs) / len(theirs) ** 0.5
    rates = ours.size * steps / quick / 1e6, len(theirs) * steps / slow / 1e6
    return Pair("Metropolis–Hastings", "million steps/s", *rates, 200)


def scoring() -> Pair:
    names = ["atmosphere", "matching", *rivals.TABLED]
    tables = {name: {s: list(rivals.THEORIES[name](s)) for s in SYLLOGISMS} for name in names}
    models = [{"name": name, "table": tables.get(name)} for name in (*names, "most_frequent")]
    benchmark = {
        "type": "prediction",
        **dict.fromkeys(["data.test", "data.pre_train"], str(fetch(RG16))),
        "corresponding_data": True,
        "models": [{"filename": "model.py", "args": model} for model in models],
    }
    with TemporaryDirectory() as folder:
        shutil.copy(Path(__file__).with_name("ccobra_model.py"), f"{folder}/model.py")
        Path(folder, "b.json").write_text(json.dumps(benchmark))
        from ccobra.benchmark import runner

        options = dict.fromkeys(["cache", "model", "classname"]) | {"output": "file"}
        options |= {"benchmark": f"{folder}/b.json", "save": f"{folder}/scores.csv"}
        with redirect_stdout(sys.stderr):
            _, slow = timed(lambda: runner.main(options))
        theirs = pd.read_csv(f"{folder}/scores.csv").groupby("model").score_response.mean()
    path, compare = fetch(RG16), bm.compare
    ours, quick = timed(lambda: compare(path, [*names, "most_frequent"]).scores(adapt=False), 3)
    # CCOBRA breaks ties at random, with a standard error of up to .005.
    np.testing.assert_allclose(ours.accuracy[theirs.index], theirs, atol=0.015)
    return Pair("Scoring seven tables and the baseline", "runs/minute", 60 / quick, 60 / slow, 100)


def start_up() -> Pair:
    commands = [
        [str(Path(sys.executable).with_name("boundedmind")), "fit", str(fetch(RG16)), "--json"],
        [sys.executable, "-c", "import pandas, scipy.optimize"],
    ]
    # In turn, so that both meet the same state of the machine.
    runs = [[timed(lambda c=c: subprocess.check_output(c)) for c in commands] for _ in range(11)]  # type: ignore[misc]
    assert np.isclose(json.loads(runs[0][0][0])["rmse"], bm.fit("rg16").rmse)
    ours, theirs = np.median([[seconds for _, seconds in run] for run in runs], axis=0)
    return Pair("`boundedmind fit`, as a process", "runs/minute", 60 / ours, 60 / theirs, 1 / 1.5)


def pairs() -> Iterator[Pair]:
    return (measure() for measure in (bootstrap, compiled_sampler, start_up, scoring))
