"""Ablations, against ordinary least squares."""

import numpy as np
import pytest

from boundedmind import PHM
from boundedmind.syllogisms.fitting.ablations import ablation
from boundedmind.syllogisms.variants import ABLATIONS


def test_each_table_of_a_stack_gets_the_residual_of_ordinary_least_squares():
    # Both sets of parameters are so far from every bound that no refit reaches one.
    parameters = np.array([[0.5, 0.4, 0.3, 0.2, 0.1, 0.03], [0.3, 0.3, 0.2, 0.2, 0.2, 0.05]])
    stack = PHM().table(9).probabilities(parameters)
    scores = ablation(stack)
    for name, model in ABLATIONS.items():
        table = model.table(9)
        design = table.design.reshape(64 * 9, -1)
        targets = (stack - table.offset).reshape(2, -1).T
        _, squares, _, _ = np.linalg.lstsq(design, targets)
        assert list(scores[name]) == pytest.approx(np.sqrt(squares / (64 * 9)))
    # Every row has a mean of 1/9, so guessing misses by the standard deviation.
    assert list(scores["guessing"]) == pytest.approx([table.std() for table in stack])
