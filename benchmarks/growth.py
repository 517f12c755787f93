"""Time and memory of reading, fitting and comparing, on copies of RG16 with new ids."""

import tracemalloc
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import boundedmind as bm
from benchmarks import timed
from benchmarks.routines import RG16
from boundedmind.datasets.sources import fetch

SIZES = (1, 10, 100)


def table() -> pd.DataFrame:
    source = pd.read_csv(fetch(RG16))
    rows: dict[str, dict[str, str]] = {}
    with TemporaryDirectory() as folder:
        for size in SIZES:
            path = Path(folder, "study.csv")
            copies = (source.assign(id=source.id + 1000 * copy) for copy in range(size))
            pd.concat(copies).to_csv(path, index=False)
            study = bm.read(path)
            assert study.n_trials == size * len(source)
            for name, work in {
                "Reading the file": partial(bm.read, path),
                "Least squares": partial(bm.fit, study),
                "Posterior, with every person's": partial(bm.fit, study, method="bayes"),
                "Comparing all models": partial(bm.compare, study),
            }.items():
                if size == 1:
                    work()  # so that imports and cached tables count for no size
                tracemalloc.start()
                _, seconds = timed(work)
                memory = tracemalloc.get_traced_memory()[1] / 1e6
                tracemalloc.stop()
                rows.setdefault(name, {})[f"{size} × RG16"] = f"{seconds:.2f} s, {memory:,.0f} MB"
    return pd.DataFrame(rows).T.reset_index(names="Work")
