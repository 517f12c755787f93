"""A stand-in for NUTS in the small cases, whose results do not depend on the processor.

NUTS blows the last digit of a slope up into another chain, even within ten draws. So a small case
takes single steps uphill from seeded starts. They are no posterior, but any change to the model's
density moves them, and with them all that is computed from the draws.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from boundedmind.inference import nuts
from boundedmind.inference.posteriors import CHAINS, DRAW, label_draws

DRAWS = 5
STEP = 0.1


def sample(
    target: nuts.Target,
    labelled: Callable[[np.ndarray], Any],
    seed: int,
    draws: int | None = None,
    progress: bool = False,
) -> nuts.Run:
    """Takes and gives what `nuts.sample` does."""
    rng = np.random.default_rng(seed)
    shape = (CHAINS, draws or DRAWS)
    positions = np.empty((*shape, target.size))
    log_density = np.empty(shape)
    for draw in np.ndindex(shape):
        start = target.start(rng)
        log_density[draw], slope = target(start)
        positions[draw] = start + STEP * np.arcsinh(slope)

    stats = label_draws(diverging=(DRAW, np.zeros(shape, bool)), energy=(DRAW, -log_density))
    diagnostics = {"r_hat": 1.0, "ess": log_density.size, "divergences": 0}
    return nuts.Run(positions, labelled(positions), stats, diagnostics)
