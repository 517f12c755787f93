"""What every fit gives: parameters, and the observed and predicted tables."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from boundedmind.inference.criteria import Criteria
from boundedmind.provenance import Provenance
from boundedmind.results import Result
from boundedmind.syllogisms.fitting import estimators

PAPERS_MODEL = "phm"
# Keeps a log likelihood finite, as JSON needs.
LEAST_CHANCE = 1e-12
# PHM copies the weaker premise's quantifier, as often as the stronger premise warrants.
PARAMETER_WORDS = {
    "p_A": "Copy, given All",
    "p_M": "Copy, given Most",
    "p_F": "Copy, given Few",
    "p_I": "Copy, given Some",
    "p_E": "Copy, given No",
    "p_O": "Copy, given Some not",
    "p_min": "Copy",
    "p_ent": "Entail",
    "p_err": "Each error",
}
COLUMN_WORDS = {"estimate": "Estimate", "mean": "Mean", "low": "2.5%", "high": "97.5%"}
METHOD_WORDS = {
    "rmse": "Least squares",
    "hattori": "Least Hattori's error",
    "mle": "Maximum likelihood",
    "rmse_without_nvc": "Least squares on the conclusions alone",
    "means": "Means of cells",
    "bayes": "Posterior",
    "hierarchical": "Population means of a hierarchical model",
}


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """A table of parameters, with each named in words beside its symbol."""
    labels = {name: f"{words} ({name})" for name, words in PARAMETER_WORDS.items()}
    return table.rename(index=labels, columns=COLUMN_WORDS)


def criteria_of(counts: pd.DataFrame, predicted: pd.DataFrame, n_free: int) -> Criteria:
    """How likely the counted answers are. Parameters that the data leave open cost nothing."""
    chances = predicted.reindex_like(counts).clip(lower=LEAST_CHANCE)
    log_likelihood = xlogy(counts.to_numpy(), chances.to_numpy()).sum()
    return Criteria.of(log_likelihood, n_free, counts.to_numpy().sum())


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Result):
    """Fitted parameters (NaN where the data cannot tell), and the tables behind them.

    observed, predicted
        The share of each answer (columns) to each syllogism asked (rows).
    on_bound
        The parameters that could move no further, because some probability reached 0 or 1.
    notices
        Sentences on what should be known about the data or the fit.
    groups
        A separate fit for each label, when the study was split by a column.
    provenance
        The columns and rows that the study was read from.
    model
        The name of the theory that was fitted.
    criteria
        The `log_likelihood`, `aic` and `bic` of a fit by likelihood.
    """

    name: str
    method: str
    parameters: pd.Series
    observed: pd.DataFrame
    predicted: pd.DataFrame
    n_participants: int | None
    n_trials: int | None
    on_bound: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    groups: dict[str, "Fit"] = field(default_factory=dict)
    provenance: Provenance | None = None
    model: str = PAPERS_MODEL
    criteria: Criteria | None = None

    DECIMALS = 4

    @property
    def rmse(self) -> float:
        """Eq. 15, whichever method chose the parameters."""
        return estimators.rmse(self.predicted, self.observed)

    @property
    def hattori_rmse(self) -> float:
        """Eq. 16, whichever method chose the parameters."""
        return estimators.hattori_rmse(self.predicted, self.observed)

    def summary(self) -> pd.DataFrame:
        """One row a parameter."""
        return self.parameters.to_frame("estimate")

    def _values(self) -> dict[str, Any]:
        # JSON has no NaN.
        parameters = {
            name: None if np.isnan(value) else value for name, value in self.parameters.items()
        }
        return {
            "data": self.name,
            "model": self.model,
            "method": self.method,
            "answers": len(self.observed.columns),
            "parameters": parameters,
            "rmse": self.rmse,
            "hattori_rmse": self.hattori_rmse,
            "n_participants": self.n_participants,
            "n_trials": self.n_trials,
            "on_bound": list(self.on_bound),
            **(self.criteria._asdict() if self.criteria else {}),
        }

    def _heading(self) -> str:
        return f"{self.name}: {self._sizes()}, method {self.method}"

    def _tables(self) -> dict[str, pd.DataFrame]:
        title = f"{METHOD_WORDS.get(self.method, self.method)}: RMSE {self.rmse:.4f}"
        return {f"{title}, {self.criteria}" if self.criteria else title: self.summary()}

    def _tables_in_words(self) -> dict[str, pd.DataFrame]:
        return {title: in_words(table) for title, table in self._tables().items()}

    def _sizes(self) -> str:
        """The size of the study, as far as that is known, after any theory but the paper's."""
        facts = [] if self.model == PAPERS_MODEL else [self.model]
        if self.n_participants is not None:
            facts.append(f"{self.n_participants:,} people")
        if self.n_trials is not None:
            facts.append(f"{self.n_trials:,} trials")
        facts.append(f"{len(self.observed.columns)} answers")
        return ", ".join(facts)
