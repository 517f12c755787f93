"""How much worse PHM fits without each of its heuristics (the paper's Figure 2)."""

import numpy as np
import pandas as pd

from boundedmind.syllogisms.fitting.estimators import least_squares
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.variants import ABLATIONS

# Attachment shows only in the direction of conclusions, so ablations need all nine answers.
N_ANSWERS = 9


def ablation(proportions: np.ndarray) -> pd.DataFrame:
    """The RMSE of each refitted ablation, and of guessing, on a stack of 64 × 9 tables.

    The result has a row for each table of the stack and a column for each version of the model.
    """
    stack = proportions.reshape(-1, len(SYLLOGISMS), N_ANSWERS)
    scores = {}
    for name, model in ABLATIONS.items():
        table = model.table(N_ANSWERS)
        predicted = table.probabilities(least_squares(table, stack))
        scores[name] = _rmse_of_each(predicted, stack)
    scores["guessing"] = _rmse_of_each(1 / N_ANSWERS, stack)
    return pd.DataFrame(scores)


def _rmse_of_each(predicted: np.ndarray | float, stack: np.ndarray) -> np.ndarray:
    """Eq. 15 for each table of a stack (tables × syllogisms × answers)."""
    errors = predicted - stack
    return np.sqrt(np.nanmean(errors**2, axis=(1, 2)))
