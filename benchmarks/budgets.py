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

import pandas as pd

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


@contextmanager
def cold() -> Iterator[dict[str, str]]:
    """An environment in which Numba and PyTensor have empty caches."""
    with TemporaryDirectory() as folder:
        caches = {"NUMBA_CACHE_DIR": folder, "PYTENSOR_FLAGS": f"base_compiledir={folder}"}
        yield os.environ | caches | {"PATH": f"{BIN}:{os.environ['PATH']}"}


def cost(command: Sequence[str | Path], cores: int) -> tuple[float, float]:
    """Seconds, and the most memory in GB that any one of the command's processes held."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    with cold() as env:
        start = perf_counter()
        process = subprocess.Popen(
            ["taskset", "-c", ",".join(map(str, allowed)), *command],
            cwd=ROOT,
            env=env,
            stdout=subprocess.DEVNULL,
        )
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0, f"{command} failed."
        return perf_counter() - start, usage.ru_maxrss * 1024 / 1e9


def chapters() -> pd.DataFrame:
    rows = []
    for path in sorted(ROOT.glob("chapters/*/*.md")):
        execute = ["jupytext", "--quiet", "--execute", "--to", "ipynb", "--output", "-"]
        seconds, memory = cost([*execute, path], cores=1)
        within = "yes" if seconds <= 60 and memory <= 1.5 else "no"
        rows.append((f"{path.parent.name}/{path.stem}", round(seconds), round(memory, 2), within))
    return pd.DataFrame(rows, columns=["Chapter", "Seconds", "GB", "Within 60 s and 1.5 GB"])


def commands() -> pd.DataFrame:
    shutil.rmtree(ROOT / "_build", ignore_errors=True)
    rows = []
    for target, budget in {"book": 600, "test": 180}.items():
        seconds, _ = cost(["make", target], cores=2)
        verdict = "met" if seconds <= budget else "missed"
        rows.append((f"`make {target}`", round(seconds), f"{budget}, {verdict}"))
    return pd.DataFrame(rows, columns=["Command", "Seconds", "Target"])
