"""How much worse PHM fits without each of its heuristics (the paper's Figure 2)."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.fitting.estimators import least_squares
from boundedmind.syllogisms.variants import ABLATIONS


def ablation(proportions: np.ndarray) -> pd.DataFrame:
    """The RMSE of each refitted ablation, and of guessing, on a stack of 64 × 9 tables."""
    stack = proportions.reshape(-1, 64, 9)
    predicted = {}
    for name, model in ABLATIONS.items():
        table = model.table(9)
        predicted[name] = table.offset + np.inner(least_squares(table, stack), table.design)
    predicted["guessing"] = np.array(1 / 9)
    squares = {name: np.nanmean((p - stack) ** 2, axis=(1, 2)) for name, p in predicted.items()}
    return np.sqrt(pd.DataFrame(squares))
