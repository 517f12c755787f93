"""Hierarchical fits as their user waits for them: a whole process, with imports and compiling.

Both sides are `benchmarks.one_fit`. They read the same file, and sample by nutpie with the same
settings.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import boundedmind as bm
from benchmarks import Pair, timed
from benchmarks.posteriors import assert_agree, effective
from boundedmind.inference.posteriors import MIN_ESS

GROUPS = np.array(["a", "b", "c"])
# Each fit, its target, and whether it is timed again with what the first call compiled.
FITS = {
    "trait": ("PHM, latent traits", 10, True),
    "beta": ("PHM, beta population", 10, False),
    "softmax": ("A user's softmax, latent traits", 1, False),
}


def in_a_process(side: str, model: str, data: Path, caches: Path) -> tuple[np.ndarray, float]:
    """Chains × draws × centres from one side, and the seconds that its process took."""
    result = data.with_name("draws.npy")
    command = [sys.executable, "-m", "benchmarks.one_fit", side, model, str(data), str(result)]
    environment = os.environ | {
        "NUMBA_CACHE_DIR": str(caches / "numba"),
        "PYTENSOR_FLAGS": f"base_compiledir={caches / 'pytensor'}",
    }
    _, seconds = timed(lambda: subprocess.run(command, env=environment, check=True))
    draws = np.load(result)
    print(f"{model}, {side}: {seconds:.1f} s, ESS {effective(draws):.0f}", flush=True)
    assert effective(draws) >= MIN_ESS
    return draws, seconds


def pairs() -> Iterator[Pair]:
    """RG16, with its people dealt into three groups."""
    trials = bm.load("rg16", trials=True).trials
    assert trials is not None
    trials = trials[["person", "syllogism", "answer"]]
    trials["group"] = GROUPS[trials.person.astype(int) % len(GROUPS)]

    for model, (title, target, is_repeated) in FITS.items():
        with TemporaryDirectory() as folder:
            data = Path(folder, "study.csv")
            trials.to_csv(data, index=False)
            for call in ["first call", "later call"] if is_repeated else ["first call"]:
                ours, our_seconds = in_a_process("ours", model, data, Path(folder, "ours"))
                theirs, their_seconds = in_a_process("direct", model, data, Path(folder, "direct"))
                assert_agree(ours, theirs)
                yield Pair(f"{title}, {call}", "runs/s", 1 / our_seconds, 1 / their_seconds, target)
