"""Bootstrapping, sampling, reading, scoring and starting up, each against the usual way."""

import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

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

REPLICATES = 1000
COMPILED_CHAINS = 200_000
PLAIN_CHAINS = 2000
RUNS_IN_TURN = 11
COPIES_READ = 100
# More than any id in RG16, so that no two copies share a person.
ID_STEP = 1000
PROGRAM = str(Path(sys.executable).with_name("boundedmind"))
# The theories that are fixed tables of answers, and the baseline that they are scored beside.
THEORIES = ("atmosphere", "matching", *rivals.TABLED)
BASELINE = "most_frequent"


def per_minute(seconds: float) -> float:
    """How many runs of this length fit into a minute."""
    return 60 / seconds


def in_turn(ours: Callable[[], object], theirs: Callable[[], object]) -> tuple[float, float]:
    """Each side's median runs a minute. They alternate, to meet the same state of the machine."""
    seconds = [(timed(ours)[1], timed(theirs)[1]) for _ in range(RUNS_IN_TURN)]
    our_seconds, their_seconds = zip(*seconds)
    return per_minute(median(our_seconds)), per_minute(median(their_seconds))


def enlarged(trials: pd.DataFrame, size: int) -> pd.DataFrame:
    """So many copies of the trials, each as if from new people."""
    copies = [trials.assign(id=trials.id + ID_STEP * copy) for copy in range(size)]
    return pd.concat(copies)


def bootstrap() -> Pair:
    """Least squares on a whole stack of replicates, against BFGS on one after another."""
    table = bm.PHM().table(5)
    _, counts = bm.load("rg16", trials=True).person_counts()
    stack = resampling.bootstrap(counts, REPLICATES, np.random.default_rng(0))
    start = np.full(len(table.parameters), 0.1)

    def bfgs(observed: np.ndarray) -> np.ndarray:
        # The product is written out, as it would be without this library.
        return minimize(
            lambda p: estimators.rmse(table.offset + table.design @ p, observed), start
        ).x

    ours, our_seconds = timed(lambda: estimators.least_squares(table, stack), repeats=5)
    theirs, their_seconds = timed(lambda: [bfgs(observed) for observed in stack])
    np.testing.assert_allclose(ours, theirs, atol=1e-3)
    return Pair(
        work="Bootstrap of least squares",
        unit="fits/s",
        ours=REPLICATES / our_seconds,
        theirs=REPLICATES / their_seconds,
        target=100,
    )


def compiled_sampler(steps: int = 230) -> Pair:
    """The compiled chains on two threads, against the plain Python that the book prints."""
    model = ade20k()
    start = np.arange(6)  # a scene of any six objects
    members = Query("table", "c").members(model)
    probability = metropolis.hypothesis_probability(model, "table")
    rng = np.random.default_rng(0)

    def plain_judgment() -> float:
        chain = metropolis.metropolis(probability, start, len(members), steps, rng)
        return metropolis.judgment(chain, members)

    def compiled_hits(threads: int) -> np.ndarray:
        hits, *_ = kernel.run_chains(
            model.topics_given("table"),
            model.topics,
            np.tile(start, (COMPILED_CHAINS, 1)),
            np.array(steps),
            members[np.newaxis],
            np.random.default_rng(0),
            threads=threads,
        )
        return hits

    # This also compiles the kernel before it is timed.
    on_one_thread = compiled_hits(threads=1)
    hits, our_seconds = timed(lambda: compiled_hits(threads=2), repeats=5)
    judgments, their_seconds = timed(lambda: [plain_judgment() for _ in range(PLAIN_CHAINS)])

    assert np.array_equal(hits, on_one_thread)
    standard_error = np.std(judgments) / np.sqrt(PLAIN_CHAINS)
    assert abs(hits.mean() / steps - np.mean(judgments)) < 4 * standard_error
    return Pair(
        work="Metropolis–Hastings",
        unit="million steps/s",
        ours=COMPILED_CHAINS * steps / our_seconds / 1e6,
        theirs=PLAIN_CHAINS * steps / their_seconds / 1e6,
        target=500,
    )


def ccobra_benchmark() -> dict[str, Any]:
    """CCOBRA's description of scoring the theories and the baseline on RG16."""
    models: list[dict[str, Any]] = []
    for name in THEORIES:
        theory = rivals.THEORIES[name]
        table = {syllogism: list(theory(syllogism)) for syllogism in SYLLOGISMS}
        models.append({"name": name, "table": table})
    models.append({"name": BASELINE, "table": None})
    data = str(fetch(RG16))
    return {
        "type": "prediction",
        "data.test": data,
        "data.pre_train": data,
        "corresponding_data": True,
        "models": [{"filename": "model.py", "args": model} for model in models],
    }


def run_ccobra(benchmark: dict[str, Any]) -> tuple[pd.Series, float]:
    """Each model's accuracy according to CCOBRA, and the seconds that CCOBRA took."""
    from ccobra.benchmark import runner

    with TemporaryDirectory() as folder:
        benchmark_file = Path(folder, "benchmark.json")
        scores_file = Path(folder, "scores.csv")
        benchmark_file.write_text(json.dumps(benchmark))
        shutil.copy(Path(__file__).with_name("ccobra_model.py"), Path(folder, "model.py"))
        options = {
            "benchmark": str(benchmark_file),
            "save": str(scores_file),
            "output": "file",
            "cache": None,
            "model": None,
            "classname": None,
        }
        with redirect_stdout(sys.stderr):
            _, seconds = timed(lambda: runner.main(options))
        scores = pd.read_csv(scores_file)
    return scores.groupby("model").score_response.mean(), seconds


def scoring() -> Pair:
    """Reading RG16 and scoring fixed tables on it, against CCOBRA."""
    theirs, their_seconds = run_ccobra(ccobra_benchmark())
    # Naming `bm.compare` imports it, which is not to be timed.
    compare = partial(bm.compare, fetch(RG16), [*THEORIES, BASELINE])
    ours, our_seconds = timed(lambda: compare().scores(adapt=False), repeats=3)
    # CCOBRA breaks ties at random, with a standard error of up to .005.
    np.testing.assert_allclose(ours.accuracy[theirs.index], theirs, atol=0.015)
    return Pair(
        work="Scoring seven tables and the baseline",
        unit="runs/minute",
        ours=per_minute(our_seconds),
        theirs=per_minute(their_seconds),
        target=100,
    )


def reading() -> Pair:
    """Reading and checking a large study, against only parsing its file."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "study.csv")
        enlarged(pd.read_csv(fetch(RG16)), COPIES_READ).to_csv(path, index=False)
        study, table = bm.read(path), pd.read_csv(path)
        assert (study.n_trials, study.n_participants) == (len(table), table.id.nunique())
        ours, theirs = in_turn(partial(bm.read, path), partial(pd.read_csv, path))
    return Pair(f"Reading {COPIES_READ} × RG16", "runs/minute", ours, theirs, target=1 / 4)


def start_up() -> Pair:
    """A whole fit from the shell, against a process that only imports pandas and SciPy."""
    fit = partial(subprocess.check_output, [PROGRAM, "fit", str(fetch(RG16)), "--json"])
    imports = [sys.executable, "-c", "import pandas, scipy.optimize"]
    assert np.isclose(json.loads(fit())["rmse"], bm.fit("rg16").rmse)
    ours, theirs = in_turn(fit, partial(subprocess.check_output, imports))
    return Pair("`boundedmind fit`, as a process", "runs/minute", ours, theirs, target=1 / 1.5)


def claims() -> Pair:
    """The whole ledger from the shell, against the quickest fit."""
    ledger = partial(subprocess.check_output, [PROGRAM, "claims", "--json"])
    verdicts = [claim["verdict"] for claim in json.loads(ledger())["claims"]]
    assert verdicts == [claim.verdict for claim in bm.claims.check().claims]
    ours, theirs = in_turn(ledger, partial(subprocess.check_output, [PROGRAM, "fit", "rg16"]))
    return Pair("`boundedmind claims`, as a process", "runs/minute", ours, theirs, target=1 / 3)


def pairs() -> Iterator[Pair]:
    """Every measurement of this module, in the order of the table."""
    yield bootstrap()
    yield compiled_sampler()
    yield reading()
    yield start_up()
    yield claims()
    yield scoring()
