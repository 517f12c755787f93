"""Habits for judgments: a person's leanings say roughly where, and their habits say which number.

Each number from 0 to 100 gets a score, which is a weighted sum of `FEATURES`, and its probability
is proportional to e to that score. The weights are the same for everyone. They are fitted to
training trials, each described as if it had been left out.
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.prediction.leanings import KINDS, Leanings, fit_leanings
from boundedmind.sampling.estimates.responses import SCALE
from boundedmind.sampling.estimates.study import Answers

FEATURES = {
    "gap": "its distance from the expected answer, in the person's standard deviations",
    "squared gap": "the square of that",
    "favourite": "the log of how often the person gives this number",
    "crowded": "the log of how often they give numbers near it",
    "repeat": "the share of their answers to this question that were this number",
    "near repeat": "how near it is to those answers",
}
# A person's use of numbers starts from this many imagined answers, spread like everyone's.
IMAGINED_ANSWERS = 10
# Numbers count as near when they are within about so many points.
NEAR = 10
NEARNESS = np.exp(-(((SCALE[:, None] - SCALE) / NEAR) ** 2) / 2)
# The weights are fitted to at most so many trials, evenly spaced.
MOST_TRIALS = 5000
NEWTON_STEPS = 8
# A standard normal prior keeps the weights finite in a tiny study.
PRIOR_PRECISION = np.eye(len(FEATURES))


@dataclass(frozen=True, eq=False)
class Habits:
    """The fitted model, with the trials from which it knows each person."""

    train: Answers
    leanings: Leanings
    weights: pd.Series

    def chances(self, trials: Answers) -> np.ndarray:
        """Trials × whole points: the probability of each answer."""
        mean, spread = self.leanings.expected(trials)
        none_left_out = np.zeros((len(trials), len(SCALE)))
        described = _features(self.train, trials, mean, spread, none_left_out)
        chances = softmax(described @ self.weights.to_numpy(), axis=1)
        return np.asarray((1 - responses.LAPSE) * chances + responses.LAPSE / len(SCALE))


def fit_habits(train: Answers, kinds: Collection[str] = tuple(KINDS)) -> Habits:
    """Fit each person's leanings of these kinds, and then the weights."""
    leanings = fit_leanings(train, kinds)
    chosen = train[np.linspace(0, len(train) - 1, min(len(train), MOST_TRIALS)).astype(int)]
    mean, spread = leanings.expected_without_itself(chosen)
    itself = np.eye(len(SCALE))[chosen.whole]
    described = _features(train, chosen, mean, spread, itself)
    weights = _likeliest_weights(described, chosen.whole)
    return Habits(train, leanings, pd.Series(weights, list(FEATURES)))


def _features(
    train: Answers, trials: Answers, mean: np.ndarray, spread: np.ndarray, left_out: np.ndarray
) -> np.ndarray:
    """Trials × whole points × `FEATURES`. `left_out` counts the training answers not to be used."""
    gap = abs(SCALE - mean[:, None]) / spread[:, None]
    histograms = train.histograms()
    everyone = histograms.sum(axis=0) + 1
    used = histograms[trials.person] - left_out + IMAGINED_ANSWERS * everyone / everyone.sum()
    earlier = _answers_to_same_question(train, trials) - left_out
    earlier /= earlier.sum(axis=1, keepdims=True).clip(min=1)
    columns = [gap, gap**2, np.log(used), np.log(used @ NEARNESS), earlier, earlier @ NEARNESS]
    return np.stack(columns, axis=-1)


def _answers_to_same_question(train: Answers, trials: Answers) -> np.ndarray:
    """Trials × whole points: how often the person gave each to that question in training."""
    n_questions = len(train.questions)
    cell_of_trial, cells = pd.factorize(trials.person * n_questions + trials.question)
    cell = pd.Index(cells).get_indexer(train.person * n_questions + train.question)
    counts = np.zeros((len(cells), len(SCALE)))
    np.add.at(counts, (cell[cell >= 0], train.whole[cell >= 0]), 1)
    return counts[cell_of_trial]


def _likeliest_weights(features: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Newton's method for a conditional logit model. It starts from a bell around the mean."""
    given = features[np.arange(len(answers)), answers].sum(axis=0)
    flat = features.reshape(-1, len(FEATURES))
    weights = pd.Series({"gap": -1.0, "favourite": 1.0}).reindex(FEATURES).fillna(0).to_numpy()
    for _ in range(NEWTON_STEPS):
        chances = softmax(features @ weights, axis=1)
        expected = (chances[:, None] @ features).squeeze(axis=1)
        covariance = (flat.T * chances.ravel()) @ flat - expected.T @ expected
        slope = given - expected.sum(axis=0) - PRIOR_PRECISION @ weights
        step = np.linalg.solve(covariance + PRIOR_PRECISION, slope)
        weights = weights + step / max(1, abs(step).max())
    return np.asarray(weights)
