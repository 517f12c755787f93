"""Charts of contests between predictors."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from boundedmind.charts.basic import intervals, scatter


def gains(scores: Mapping[str, pd.DataFrame], measure: str = "log_loss") -> Any:
    """Paired gains in "log_loss" or "accuracy", from labelled tables of `Comparison.scores`."""
    x = f"Gain in {measure.replace('_', ' ')} over the most frequent answer"
    names = {f"{measure}_gain": x} | {f"{measure}_gain_{end}": end for end in ("low", "high")}
    frame = pd.concat(scores, names=["scored", "model"]).rename(columns=names)[list(names.values())]
    colour = "scored" if len(scores) > 1 else None
    return intervals(frame.reset_index(), x, "model", f"{x}, for each model.", colour, mark=0)


def calibration(bins: pd.DataFrame) -> Any:
    """Observed against predicted rates, from `Comparison.calibration`."""
    x, y = "Predicted probability", "Share of those answers given"
    frame = bins.reset_index().rename(columns={"predicted": x, "observed": y}).drop(columns="tenth")
    half = 1.96 * (frame[y] * (1 - frame[y]) / frame.n) ** 0.5
    frame = frame.assign(low=(frame[y] - half).clip(0), high=(frame[y] + half).clip(upper=1))
    return scatter(frame, x, y, "How often answers were given, by their predicted chance.", "name")
