"""Scoring models on trials that they were not fitted to, whatever the trials are of."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from boundedmind import tables
from boundedmind.errors import choose
from boundedmind.inference.intervals import TrialMean, trial_interval
from boundedmind.results import Result


@dataclass(frozen=True)
class Measure:
    """A score that is the mean of a `column` with one value for each trial."""

    name: str
    column: str
    higher_is_better: bool = False

    def of(self, values: pd.Series) -> float:
        """The score of some trials."""
        return float(values.mean())

    def by(self, values: pd.Series, labels: np.ndarray, sort: bool) -> pd.Series:
        """The score of the trials with each label."""
        return values.groupby(labels, sort=sort).mean()

    def gains(self, own: pd.Series, other: pd.Series) -> pd.Series:
        """For each trial, a value whose mean is how much better the first model is."""
        return own - other if self.higher_is_better else other - own


class RootMeanSquare(Measure):
    """The typical size of a column of errors."""

    def of(self, values: pd.Series) -> float:
        return float(np.sqrt((values**2).mean()))

    def by(self, values: pd.Series, labels: np.ndarray, sort: bool) -> pd.Series:
        return np.sqrt(super().by(values**2, labels, sort))

    def gains(self, own: pd.Series, other: pd.Series) -> pd.Series:
        """A difference of two roots is the difference of their squares over their sum."""
        return (other**2 - own**2) / (self.of(own) + self.of(other))


LOG_LOSS = Measure("log_loss", "log_loss")


@dataclass(frozen=True, eq=False, repr=False)
class Contest(Result):
    """How well some models predicted held-out trials.

    models
        The names of the models to show.
    results
        For each model and for the baseline, a row for each trial that was scored, with its
        `person` and the columns of the measures.
    settings
        The options of the comparison, for its JSON.
    """

    study: Any
    models: tuple[str, ...]
    results: Mapping[str, pd.DataFrame]
    settings: dict[str, Any]

    BASELINE: ClassVar[str]
    MEASURES: ClassVar[tuple[Measure, ...]]

    def scores(self, against: str | None = None) -> pd.DataFrame:
        """Each model's scores, best first, and its paired gains over another, with intervals.

        The other is the baseline by default. A positive gain is better, for log loss too.
        """
        return self._scores(self.results, against or self.BASELINE)

    def each_person(self) -> pd.DataFrame:
        """Each person's scores under each model."""
        person = self.results[self.models[0]].person
        return self._by(person.to_numpy(), "person", sort=False)

    def predictions(self) -> pd.DataFrame:
        """One row for each model and trial, with what the model expected and how it scored."""
        shown = {model: self.results[model] for model in self.models}
        return pd.concat(shown, names=["model", "trial"]).droplevel("trial").reset_index()

    def _scores(self, results: Mapping[str, pd.DataFrame], against: str) -> pd.DataFrame:
        choose(against, results, "a model of this comparison")
        other = results[against]
        person, _ = pd.factorize(other.person)
        rows: dict[str, dict[str, float]] = {model: {} for model in self.models}
        for model, row in rows.items():
            for measure in self.MEASURES:
                own = results[model][measure.column]
                # A model's gain over itself is known exactly.
                gain = TrialMean(0, 0, 0)
                if model != against:
                    gains = measure.gains(own, other[measure.column])
                    gain = trial_interval(gains.to_numpy(), person)
                row[measure.name] = measure.of(own)
                row[f"{measure.name}_gain"] = gain.mean
                row[f"{measure.name}_gain_low"] = gain.low
                row[f"{measure.name}_gain_high"] = gain.high
        table = pd.DataFrame(rows).T.rename_axis("name")
        return table.sort_values("log_loss", kind="stable")

    def _by(self, labels: np.ndarray, name: str, sort: bool = True) -> pd.DataFrame:
        """Each model's scores on the trials of each label."""
        parts = {}
        for model in self.models:
            own = self.results[model]
            scores = {m.name: m.by(own[m.column], labels, sort) for m in self.MEASURES}
            parts[model] = pd.DataFrame(scores)
        return pd.concat(parts, names=["name", name])

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {f"Scores, and gains over {self.BASELINE} with 95% intervals": self.scores()}

    def _values(self) -> dict[str, Any]:
        scored = self.results[self.BASELINE]
        return {
            "data": self.study.name,
            "n_participants": scored.person.nunique(),
            "n_trials": len(scored),
            **self.settings,
            "models": tables.records(self.scores()),
        }
