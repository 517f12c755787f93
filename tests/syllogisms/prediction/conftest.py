from pathlib import Path

import pandas as pd
import pytest

from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study


@pytest.fixture
def people_who():
    """Sequences from one text for each person, such as "AA1:Aac EE1:NVC"."""

    def build(*people, answers=9):
        rows = [
            (str(number), *trial.split(":"))
            for number, trials in enumerate(people)
            for trial in trials.split()
        ]
        trials = pd.DataFrame(rows, columns=["person", "syllogism", "answer"])
        return Sequences.of(Study.from_trials("typed", trials), answers)

    return build


@pytest.fixture(scope="session")
def eight_people():
    """Simulated people who answered all 64 syllogisms."""
    trials = pd.read_csv(Path(__file__).parents[2] / "inputs" / "coded.csv")
    trials = trials.rename(columns={"id": "person", "task": "syllogism", "response": "answer"})
    return Sequences.of(Study.from_trials("simulated", trials))
