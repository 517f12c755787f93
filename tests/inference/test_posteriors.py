"""Judging a run, on chains that are made by hand."""

import numpy as np
import pytest
import xarray as xr
from scipy.signal import lfilter

from boundedmind.inference import posteriors

AXES = ("chain", "draw", "quantity")
CLEAN = {"r_hat": 1.01, "ess": 400, "divergences": 0}


def diagnose(draws, **options):
    return posteriors.diagnose(xr.Dataset({"x": (AXES, draws)}), **options)


def test_independent_draws_pass_and_a_constant_is_ignored(rng):
    draws = rng.normal(0, 0.01, (4, 500, 2))
    draws[..., 1] = 1 + 1e-14 * np.arange(4)[:, None]
    found = diagnose(draws)
    assert found["ess"] == pytest.approx(2000, rel=0.2)
    assert posteriors.complaints(found) == []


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
    assert posteriors.complaints(CLEAN) == []
    (complaint,) = posteriors.complaints(CLEAN | fault)
    assert words in complaint
