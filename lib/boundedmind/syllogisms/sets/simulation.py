"""People who tick as PHM for sets says."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.sets import phm, ticks
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.task import SYLLOGISMS


def simulate(people: pd.DataFrame, rng: np.random.Generator, n_answers: int = 9) -> SelectAll:
    """Each row of parameters answers all 64 syllogisms, in an order of their own."""
    parts = []
    for person, parameters in people[list(phm.PARAMETERS[n_answers])].iterrows():
        order = rng.permutation(len(SYLLOGISMS))
        chances = phm.set_probabilities(order, parameters.to_numpy(float), n_answers)
        drawn = rng.multinomial(1, chances).argmax(axis=1)
        columns = {
            "person": str(person),
            "syllogism": np.array(SYLLOGISMS)[order],
            "ticked": np.array(ticks.all_sets(n_answers))[drawn],
        }
        parts.append(pd.DataFrame(columns))
    return SelectAll.from_trials("simulated", pd.concat(parts))
