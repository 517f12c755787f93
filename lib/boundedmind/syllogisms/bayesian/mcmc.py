"""Running NUTS and judging the result, alike in every version of PyMC and ArviZ."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np
from joblib import cpu_count

from boundedmind.interrupts import never_swallowed

CHAINS = 4
MAX_R_HAT = 1.01
MIN_ESS = 400
# A quantity that varies less than this is a constant, such as a branch's correlation with itself.
CONSTANT_BELOW = 1e-12
# Each chain is first tuned for a third as many steps as it draws, and for at least this many.
MIN_TUNING = 500


class Attempt(NamedTuple):
    """The draws in each chain, and the acceptance rate to aim for. Higher is more careful."""

    draws: int
    target_accept: float


# These are tried in turn until a run is clean.
ATTEMPTS = (Attempt(1500, 0.85), Attempt(3000, 0.95), Attempt(6000, 0.99))
# A run whose length the caller chose is not repeated, so it is careful from the start.
ONLY_ATTEMPT_ACCEPT = 0.95


def quietly_import(name: str) -> Any:
    """ArviZ 0 announces its successor on import, which says nothing about a fit."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FutureWarning)
        return import_module(name)


@contextmanager
def _no_word_of_blas() -> Iterator[None]:
    """PyTensor from pip warns that it has no BLAS, which models this small do not miss."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "PyTensor could not link to a BLAS")
        yield


def diagnose(posterior: Any, diverging: Any = 0) -> dict[str, float]:
    """The worst R-hat and bulk effective sample size of any quantity, and the divergences."""
    az = quietly_import("arviz")
    varies = posterior.std(("chain", "draw")) > CONSTANT_BELOW
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # constants, which are masked next
        r_hat = az.rhat(posterior).where(varies)
        ess = az.ess(posterior).where(varies)
    return {
        "r_hat": float(r_hat.max().to_dataarray().max()),
        "ess": float(ess.min().to_dataarray().min()),
        "divergences": int(np.sum(diverging)),
    }


def complaints(diagnostics: dict[str, float]) -> list[str]:
    """What is wrong with a run, in plain words. Empty if it can be trusted."""
    found = []
    # The tests are negated so that a NaN fails them too.
    if not diagnostics["r_hat"] <= MAX_R_HAT:
        found.append(
            f"The chains disagree with each other (R-hat {diagnostics['r_hat']:.3f}, above "
            f"{MAX_R_HAT}), so do not trust these estimates yet. Ask for more draws."
        )
    if not diagnostics["ess"] >= MIN_ESS:
        found.append(
            f"The draws are worth only {diagnostics['ess']:.0f} independent ones, fewer than "
            f"{MIN_ESS}, so the intervals are rough. Ask for more draws."
        )
    if diagnostics["divergences"]:
        found.append(
            f"The sampler lost its way in {diagnostics['divergences']} draws (divergences), so it "
            "may have missed part of the posterior. Try tighter priors or a simpler model."
        )
    return found


def worst(runs: list[dict[str, float]]) -> dict[str, float]:
    """The diagnostics of several runs together."""
    return {
        "r_hat": float(np.max([run["r_hat"] for run in runs])),
        "ess": float(np.min([run["ess"] for run in runs])),
        "divergences": sum(run["divergences"] for run in runs),
    }


class Sampler:
    """A PyMC model, compiled once and run on any data of its shape. It uses nutpie if present."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.names = [variable.name for variable in model.free_RVs + model.deterministics]
        self.compiled = None
        if find_spec("nutpie"):
            with never_swallowed(), _no_word_of_blas():
                nutpie = quietly_import("nutpie")
                self.compiled = nutpie.compile_pymc_model(model, freeze_model=False)

    def run(
        self, seed: int, draws: int | None = None, progress: bool = False, **data: np.ndarray
    ) -> tuple[Any, Any, dict[str, float]]:
        """Posterior, sampler statistics and diagnostics.

        Unless `draws` is given, a run that fails its diagnostics is repeated with more care.
        """
        attempts = ATTEMPTS if draws is None else [Attempt(draws, ONLY_ATTEMPT_ACCEPT)]
        # A model marks the variables that are only its scaffolding with an underscore.
        reported = [name for name in self.names if not name.startswith("_")]
        for length, target_accept in attempts:
            with never_swallowed():
                trace = self._sample(seed, length, target_accept, progress, data)
            posterior = _dataset(trace["posterior"])[reported]
            stats = _dataset(trace["sample_stats"])
            diagnostics = diagnose(posterior, stats["diverging"].values)
            if not complaints(diagnostics):
                break
        return posterior, stats[["diverging", "energy"]], diagnostics

    def _sample(
        self, seed: int, draws: int, target_accept: float, progress: bool, data: Any
    ) -> Any:
        """One run of all chains, by nutpie if the model was compiled and otherwise by PyMC."""
        settings: dict[str, Any] = {
            "draws": draws,
            "tune": max(draws // 3, MIN_TUNING),
            "chains": CHAINS,
            "target_accept": target_accept,
            "cores": min(CHAINS, cpu_count()),
        }
        if self.compiled is not None:
            nutpie = import_module("nutpie")
            model = self.compiled.with_data(**data)
            return nutpie.sample(
                model, seed=seed, progress_bar=progress, save_warmup=False, **settings
            )
        pm = quietly_import("pymc")
        logging.getLogger("pymc").setLevel(logging.ERROR)
        with self.model, _no_word_of_blas():
            pm.set_data(data)
            return pm.sample(
                random_seed=seed, progressbar=progress, compute_convergence_checks=False, **settings
            )


def _dataset(group: Any) -> Any:
    """A group of a trace as a dataset. ArviZ 1 gives a node of a tree, and ArviZ 0 a dataset."""
    return group.to_dataset() if hasattr(group, "to_dataset") else group
