"""What each chapter and each command of a fresh clone costs, with nothing compiled. Linux only."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import pandas as pd

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent

CHAPTER_SECONDS = 60
CHAPTER_GB = 1.5
MAKE_SECONDS = {"book": 600, "test": 180}
# Linux counts memory in units of 1,024 bytes.
GB_PER_UNIT = 1024 / 1e9


class Cost(NamedTuple):
    """A command's time, and the most memory that any one of its processes held."""

    seconds: float
    gigabytes: float


@contextmanager
def cold() -> Iterator[dict[str, str]]:
    """An environment in which Numba and PyTensor have empty caches."""
    with TemporaryDirectory() as folder:
        caches = {"NUMBA_CACHE_DIR": folder, "PYTENSOR_FLAGS": f"base_compiledir={folder}"}
        yield os.environ | caches | {"PATH": f"{BIN}:{os.environ['PATH']}"}


def cost(command: Sequence[str | Path], cores: int) -> Cost:
    """What a command costs when it is held to so many cores and starts with empty caches."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    on_allowed_cores = ["taskset", "-c", ",".join(map(str, allowed))]
    with cold() as env:
        start = perf_counter()
        process = subprocess.Popen(
            [*on_allowed_cores, *command], cwd=ROOT, env=env, stdout=subprocess.DEVNULL
        )
        # Unlike `process.wait`, this also tells how much memory was used.
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, f"{command} failed."
        return Cost(seconds=perf_counter() - start, gigabytes=usage.ru_maxrss * GB_PER_UNIT)


def chapters() -> pd.DataFrame:
    """The cost of running each chapter on one core, as on Binder."""
    execute = ["jupytext", "--quiet", "--execute", "--to", "ipynb", "--output", "-"]
    rows = []
    for path in sorted(ROOT.glob("chapters/*/*.md")):
        seconds, gigabytes = cost([*execute, path], cores=1)
        is_within = seconds <= CHAPTER_SECONDS and gigabytes <= CHAPTER_GB
        rows.append(
            {
                "Chapter": f"{path.parent.name}/{path.stem}",
                "Seconds": round(seconds),
                "GB": round(gigabytes, 2),
                f"Within {CHAPTER_SECONDS} s and {CHAPTER_GB} GB": "yes" if is_within else "no",
            }
        )
    return pd.DataFrame(rows)


def commands() -> pd.DataFrame:
    """The time of building the book from nothing, and of the tests, on two cores."""
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    rows = []
    for target, budget in MAKE_SECONDS.items():
        seconds = cost(["make", target], cores=2).seconds
        verdict = "met" if seconds <= budget else "missed"
        rows.append(
            {
                "Command": f"`make {target}`",
                "Seconds": round(seconds),
                "Target": f"{budget}, {verdict}",
            }
        )
    return pd.DataFrame(rows)
