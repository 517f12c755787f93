"""What every fit gives: parameters, and the observed and predicted tables."""

from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import xlogy

from boundedmind import tables
from boundedmind.criteria import Criteria
from boundedmind.provenance import Provenance, lead_json, lead_sentences, lead_text
from boundedmind.syllogisms.fitting import estimators

FORMAT_VERSION = 1
PAPERS_MODEL = "phm"
# Notices are wrapped to fit a terminal.
NOTICE_WIDTH = 76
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
    "rmse": "least squares",
    "hattori": "least Hattori's error",
    "mle": "maximum likelihood",
    "rmse_without_nvc": "least squares on the conclusions alone",
    "means": "means of cells",
    "bayes": "posterior",
    "hierarchical": "population means of a hierarchical model",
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
class Fit:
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

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        # JSON has no NaN.
        parameters = {
            name: None if np.isnan(value) else value for name, value in self.parameters.items()
        }
        result = {
            "format_version": FORMAT_VERSION,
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
            "notices": list(self.notices),
        }
        if self.criteria:
            result |= self.criteria._asdict()
        if self.groups:
            result["groups"] = {label: group.to_dict() for label, group in self.groups.items()}
        return lead_json(self.provenance, result)

    def __repr__(self) -> str:
        estimates = self.summary().T.to_string(float_format="{:.4f}".format, na_rep="-")
        lines = [self._heading(), estimates, self._quality()]
        lines += [fill(f"Note: {notice}", NOTICE_WIDTH) for notice in self.notices]
        lines += [f"\n{group!r}" for group in self.groups.values()]
        return lead_text(self.provenance, "\n".join(lines))

    def _repr_html_(self) -> str:
        lead = lead_sentences(self.provenance)
        return tables.result_as_html(self._tables_in_words(), self.notices, lead)

    def _tables_in_words(self) -> dict[str, pd.DataFrame]:
        """What a notebook shows of this fit and of its groups, by caption."""
        method = METHOD_WORDS.get(self.method, self.method)
        caption = f"{self.name}: {method}; {self._sizes()}; {self._quality()}"
        shown = {caption: in_words(self.summary())}
        for group in self.groups.values():
            shown |= group._tables_in_words()
        return shown

    def _quality(self) -> str:
        """How well the model fits."""
        rmse = f"RMSE {self.rmse:.4f}"
        return f"{rmse}, {self.criteria}" if self.criteria else rmse

    def _heading(self) -> str:
        """The name of the study, its size and the method."""
        return f"{self.name}: {self._sizes()}, method {self.method}"

    def _sizes(self) -> str:
        """The size of the study, as far as that is known, after any theory but the paper's."""
        facts = [] if self.model == PAPERS_MODEL else [self.model]
        if self.n_participants is not None:
            facts.append(f"{self.n_participants:,} people")
        if self.n_trials is not None:
            facts.append(f"{self.n_trials:,} trials")
        facts.append(f"{len(self.observed.columns)} answers")
        return ", ".join(facts)
