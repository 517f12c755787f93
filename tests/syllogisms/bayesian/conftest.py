import numpy as np
import pandas as pd
import pytest
import xarray as xr

from boundedmind import Study
from boundedmind.syllogisms.bayesian import tree


@pytest.fixture
def fake_posterior():
    """Build a hierarchical model's draws from arrays whose first axis is the draw."""
    axes = {
        "centre": ["branch"],
        "spread": ["branch"],
        "correlation": ["branch", "other"],
        "effect": ["term", "branch"],
        "person": ["unit", "branch"],
    }

    def build(chains=1, **draws):
        variables = {}
        for name, values in draws.items():
            in_chains = np.reshape(values, (chains, -1, *np.shape(values)[1:]))
            variables[name] = (["chain", "draw", *axes[name]], in_chains)
        posterior = xr.Dataset(variables, {"branch": list(tree.BRANCHES)})
        numbered = [axis for axis in ("chain", "draw", "unit") if axis in posterior.sizes]
        return posterior.assign_coords({axis: range(posterior.sizes[axis]) for axis in numbered})

    return build


@pytest.fixture(scope="session")
def three_people():
    """Few enough answers to count by hand. Nobody was asked a syllogism whose max is E or O."""
    rows = [
        ("ann", "x", "AA1", "Aac", 3),  # min-answers
        ("ann", "x", "AA1", "Iac", 1),  # an entailment
        ("ann", "x", "II3", "NVC", 2),
        ("bob", "y", "AA1", "Eac", 1),  # an error
        ("bob", "y", "AA1", "NVC", 3),
        ("cat", "y", "AA1", "Aac", 2),
    ]
    trials = [row for *row, times in rows for _ in range(times)]
    columns = ["person", "arm", "syllogism", "answer"]
    return Study.from_trials("three", pd.DataFrame(trials, columns=columns))
