"""The bootstrap, against the distribution that it must have."""

import numpy as np
import pytest

from boundedmind.syllogisms.fitting.resampling import bootstrap


def test_spread_is_the_standard_error_over_people(rng):
    counts = rng.multinomial(1, [0.3, 0.7], size=(200, 1))
    share = counts[:, 0, 0].mean()
    spread = bootstrap(counts, 4000, rng)[:, 0, 0].std()
    assert spread == pytest.approx(np.sqrt(share * (1 - share) / 200), rel=0.05)


def test_two_people_are_redrawn_whole(rng):
    # Only the first person answered the second syllogism.
    counts = np.array([[[3, 0], [1, 1]], [[0, 1], [0, 0]]])
    replicates = bootstrap(counts, 4000, rng)
    shares, times = np.unique(replicates[:, 0, 0], return_counts=True)
    assert list(shares) == [0, 3 / 4, 1]
    assert times / 4000 == pytest.approx([1 / 4, 1 / 2, 1 / 4], abs=0.03)
    assert np.array_equal(np.isnan(replicates[:, 1, 0]), replicates[:, 0, 0] == 0)
