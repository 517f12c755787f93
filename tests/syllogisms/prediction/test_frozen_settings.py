"""Tuned settings have no right value to work out, so they are held to the first release's results.

Whoever changes a setting on purpose must change these numbers, and run `make data`.
"""

import numpy as np
import pytest

from boundedmind.syllogisms.prediction import entrants, scoring

RELEASED_LOG_LOSS = {"habits": 1.82273694, "phm": 1.79384300, "few_samples": 1.96256138}


@pytest.mark.parametrize("name", RELEASED_LOG_LOSS)
def test_a_tuned_predictor_scores_as_it_did_when_released(eight_people, name):
    fold = np.array([-1] * 6 + [0, 0])
    held_out = scoring.cross_validate(entrants.entries(name, 9)[name], eight_people, fold)
    loss = scoring.log_loss(held_out.adapting, eight_people[fold == 0].answers.ravel())
    assert loss.mean() == pytest.approx(RELEASED_LOG_LOSS[name], abs=1e-7)
