"""The paper's own way to its posterior: the model in PyMC, sampled by NUTS."""

from typing import Any

import pandas as pd

from boundedmind.inference import nuts
from boundedmind.inference.posteriors import DRAW, label_draws, quietly_import
from boundedmind.syllogisms.bayesian.priors import Prior

# The chapters import ArviZ with this, from here.
__all__ = ["quietly_import", "sample_branches"]


def sample_branches(
    counts: pd.DataFrame, prior: Prior, seed: int, draws: int, progress: bool
) -> nuts.Run:
    """A run whose posterior holds `q`, the branches of the tree."""
    # PyMC is slow to load, and the other samplers do without it.
    from boundedmind.inference.pymc_bridge import ModelTarget
    from boundedmind.syllogisms.bayesian.pymc_models import multinomial_model

    target = ModelTarget(multinomial_model(counts, prior), "q")

    def labelled(positions: Any) -> Any:
        return label_draws(q=((*DRAW, "branch"), target.values(positions)))

    return nuts.sample(target, labelled, seed, draws, progress)
