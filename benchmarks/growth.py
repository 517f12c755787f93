"""Time and memory of reading, fitting and comparing, on copies of RG16 with new ids."""

import tracemalloc
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import boundedmind as bm
from benchmarks import timed
from benchmarks.routines import RG16, enlarged
from boundedmind.datasets.sources import fetch

SIZES = (1, 10, 100)


def jobs(path: Path, study: bm.Study) -> dict[str, Callable[[], object]]:
    """The work to be measured on a file and the study that it holds, by its name in the table."""
    return {
        "Reading the file": partial(bm.read, path),
        "Least squares": partial(bm.fit, study),
        "Posterior, with every person's": partial(bm.fit, study, method="bayes"),
        "Comparing all models": partial(bm.compare, study),
    }


def time_and_memory(work: Callable[[], object]) -> str:
    """The seconds and the peak memory of one traced run, as a cell of the table."""
    tracemalloc.start()
    _, seconds = timed(work)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return f"{seconds:.2f} s, {peak_bytes / 1e6:,.0f} MB"


def table() -> pd.DataFrame:
    """One row for each job, and one column for each size."""
    source = pd.read_csv(fetch(RG16))
    columns: dict[str, dict[str, str]] = defaultdict(dict)
    with TemporaryDirectory() as folder:
        path = Path(folder, "study.csv")
        for size in SIZES:
            enlarged(source, size).to_csv(path, index=False)
            study = bm.read(path)
            assert study.n_trials == size * len(source)
            for name, work in jobs(path, study).items():
                if size == 1:
                    work()  # so that imports and cached tables count for no size
                columns[f"{size} × RG16"][name] = time_and_memory(work)
    return pd.DataFrame(columns).reset_index(names="Work")
