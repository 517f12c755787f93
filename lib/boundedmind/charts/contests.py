"""Charts of contests between predictors."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from boundedmind.charts.basic import intervals, scatter

# A 95% interval reaches this many standard errors to each side.
Z_95 = 1.96


def gains(scores: Mapping[str, pd.DataFrame], measure: str = "log_loss") -> Any:
    """Paired gains in "log_loss" or "accuracy", from labelled tables of `Comparison.scores`."""
    title = f"Gain in {measure.replace('_', ' ')} over the most frequent answer"
    columns = {
        f"{measure}_gain": title,
        f"{measure}_gain_low": "low",
        f"{measure}_gain_high": "high",
    }
    frame = pd.concat(scores, names=["scored", "model"])
    frame = frame[list(columns)].rename(columns=columns).reset_index()
    colour = "scored" if len(scores) > 1 else None
    return intervals(frame, title, "model", f"{title}, for each model.", colour=colour, mark=0)


def calibration(bins: pd.DataFrame) -> Any:
    """Observed against predicted rates, from `Comparison.calibration`."""
    frame = bins.reset_index().drop(columns="tenth")
    rate = frame.observed
    standard_error = (rate * (1 - rate) / frame.n) ** 0.5
    frame["low"] = (rate - Z_95 * standard_error).clip(lower=0)
    frame["high"] = (rate + Z_95 * standard_error).clip(upper=1)

    x = "Predicted probability"
    y = "Share of those answers given"
    frame = frame.rename(columns={"predicted": x, "observed": y})
    description = "How often answers were given, by their predicted chance."
    return scatter(frame, x, y, description, colour="name")
