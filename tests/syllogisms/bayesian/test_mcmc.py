"""Judging a run, on chains that are made by hand."""

import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter

from boundedmind.syllogisms.bayesian import mcmc

AXES = ("chain", "draw", "quantity")
CLEAN = {"r_hat": 1.01, "ess": 400, "divergences": 0}


def diagnose(draws, **options):
    return mcmc.diagnose(xr.Dataset({"x": (AXES, draws)}), **options)


def test_independent_draws_pass_and_a_constant_is_ignored(rng):
    draws = rng.normal(0, 0.01, (4, 500, 2))
    draws[..., 1] = 1 + 1e-14 * np.arange(4)[:, None]
    found = diagnose(draws)
    assert found["ess"] == pytest.approx(2000, rel=0.2)
    assert mcmc.complaints(found) == []


def test_the_worst_quantity_is_reported(rng):
    draws = rng.normal(size=(4, 2000, 2))
    # A chain with autocorrelation 0.8 is worth (1 - 0.8) / (1 + 0.8) of its length.
    draws[..., 1] = lfilter([1], [1, -0.8], draws[..., 1])
    assert diagnose(draws)["ess"] == pytest.approx(8000 / 9, rel=0.25)
    draws[0, :, 0] += 2
    found = diagnose(draws, diverging=[[True, False], [True, True]])
    assert found["r_hat"] > 1.2
    assert found["divergences"] == 3


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ({"r_hat": 1.011}, "disagree"),
        ({"r_hat": np.nan}, "disagree"),
        ({"ess": 399}, "only 399"),
        ({"divergences": 1}, "lost its way in 1"),
    ],
)
def test_each_fault_has_its_complaint(fault, words):
    assert mcmc.complaints(CLEAN) == []
    (complaint,) = mcmc.complaints(CLEAN | fault)
    assert words in complaint


class DivergingOnce(mcmc.Sampler):
    """Gives independent draws without a model, and diverges in its first run."""

    def __init__(self):
        self.names = ["x", "_scaffold"]
        self.runs = []

    def _sample(self, seed, draws, target_accept, progress, data):
        values = (AXES[:2], np.random.default_rng(seed).normal(size=(4, draws)))
        diverging = (AXES[:2], np.full((4, draws), not self.runs))
        self.runs.append((draws, target_accept))
        return {
            "posterior": xr.Dataset({"x": values, "_scaffold": values}),
            "sample_stats": xr.Dataset({"diverging": diverging, "energy": values}),
        }


def test_a_poor_run_is_repeated_with_more_care():
    sampler = DivergingOnce()
    posterior, _, diagnostics = sampler.run(seed=0)
    first, second = np.array(sampler.runs)
    assert (second > first).all()
    assert diagnostics["divergences"] == 0
    assert list(posterior) == ["x"]


def test_a_run_of_a_chosen_length_is_not_repeated():
    _, _, diagnostics = DivergingOnce().run(seed=0, draws=50)
    assert diagnostics["divergences"] == 4 * 50
