import numpy as np
import pandas as pd
import pytest

from boundedmind import Study
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS


@pytest.fixture(scope="session")
def mixed():
    """Random answers of six people, with columns that vary between people, sittings and trials."""
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product(
        [list("uvwxyz"), ["1", "2"], range(12)], names=["person", "sitting", "step"]
    )
    trials = index.to_frame(index=False)
    trials["syllogism"] = rng.choice(SYLLOGISMS, len(trials))
    trials["answer"] = rng.choice(ANSWERS[9], len(trials))
    trials["arm"] = trials.person.map(dict(zip("uvwxyz", "bbaacc")))
    trials["age"] = trials.person.map(dict(zip("uvwxyz", ["20", "30", "25", "41", "33", "58"])))
    slowness = trials.person.map(dict(zip("uvwxyz", range(6))))
    trials["rt"] = (1 + slowness + rng.exponential(size=len(trials))).round(3).astype(str)
    return Study.from_trials("mixed", trials.astype({"step": str}))
