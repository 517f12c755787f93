"""What every fit gives: parameters, and the observed and predicted tables."""

from dataclasses import dataclass, field
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.syllogisms.fitting import estimators

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit:
    """Fitted parameters (NaN where the data cannot tell), and the tables behind them."""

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
        result = {
            "format_version": FORMAT_VERSION,
            "data": self.name,
            "method": self.method,
            "answers": len(self.observed.columns),
            "parameters": {k: None if np.isnan(v) else v for k, v in self.parameters.items()},
            "rmse": self.rmse,
            "hattori_rmse": self.hattori_rmse,
            "n_participants": self.n_participants,
            "n_trials": self.n_trials,
            "on_bound": list(self.on_bound),
            "notices": list(self.notices),
        }
        groups = {label: group.to_dict() for label, group in self.groups.items()}
        return result | ({"groups": groups} if groups else {})

    def __repr__(self) -> str:
        sizes = {"people": self.n_participants, "trials": self.n_trials}
        facts = [f"{size:,} {what}" for what, size in sizes.items() if size is not None]
        facts += [f"{len(self.observed.columns)} answers", f"method {self.method}"]
        lines = [
            f"{self.name}: {', '.join(facts)}",
            self.summary().T.to_string(float_format="{:.4f}".format, na_rep="-"),
            f"RMSE {self.rmse:.4f}",
            *(fill(f"Note: {notice}", 76) for notice in self.notices),
            *(f"\n{group!r}" for group in self.groups.values()),
        ]
        return "\n".join(lines)
