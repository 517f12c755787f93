"""Simulated studies, in which each person has known parameters."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import SYLLOGISMS


def simulate(table: Table, people: pd.DataFrame, rng: np.random.Generator) -> Study:
    """A study in which each row of parameters answers every syllogism once, in random order."""
    chances = np.stack([table(p).to_numpy() for p in people.to_dict("records")])
    order = rng.permuted(np.tile(np.arange(64), (len(people), 1)), axis=1)
    answers = rng.multinomial(1, chances / chances.sum(axis=-1, keepdims=True)).argmax(axis=-1)
    trials = {
        "person": np.repeat(people.index.astype(str), 64),
        "syllogism": np.array(SYLLOGISMS)[order].ravel(),
        "answer": np.array(table.answers)[np.take_along_axis(answers, order, axis=1)].ravel(),
    }
    return Study.from_trials("simulated", pd.DataFrame(trials))
