"""A study in which people judged two questions in a row."""

from dataclasses import dataclass

import pandas as pd

from boundedmind.provenance import Provenance
from boundedmind.trials import Trials


@dataclass(frozen=True, eq=False, repr=False)
class Pairs(Trials):
    """Pairs of judgments.

    trials
        One row a pair: person, item, framing, q2_relation, q1 and q2, and any of load, experiment
        and each answer's deviation from the truth.
    """

    name: str
    trials: pd.DataFrame
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None

    RESPONSES = ("q1", "q2", "q1_deviation", "q2_deviation")

    @classmethod
    def from_trials(cls, name: str, trials: pd.DataFrame) -> "Pairs":
        """A study from clean trials. Without a relation between the questions, all have one."""
        if "q2_relation" not in trials:
            trials = trials.assign(q2_relation="all")
        return cls(name, trials.reset_index(drop=True))

    def for_analysis(self) -> pd.DataFrame:
        """The trials under the names that `Analysis` takes, which are the paper's."""
        return self.trials.rename(columns={"person": "participant"})
