"""The predictors of judgments by name: Habits, the two accounts, and baselines.

A predictor takes training trials and new trials of the same people. Of the new ones it may use the
person and the question. Their answers serve only to look up the probability that it gave them.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.fitting import likelihood
from boundedmind.sampling.estimates.fitting.distributions import LEAST_BLUR
from boundedmind.sampling.estimates.fitting.least_squares import COHERENT, NOISE, SAMPLER, fit_means
from boundedmind.sampling.estimates.prediction.habits import fit_habits
from boundedmind.sampling.estimates.study import Answers

# The untuned blend: the sampler's mean by least squares, the person's own mean, and everyone's.
BLEND = (0.5, 0.3, 0.2)
# A person's blur starts from this many imagined trials with everyone's.
IMAGINED_FOR_BLUR = 5
# The standard deviation of answers that are spread evenly over the scale.
BLUR_OF_GUESSING = responses.SCALE.std()
TRIALS_AT_ONCE = 5000


class Prediction(NamedTuple):
    """For each trial, the expected answer in points, and the probability of the one given."""

    guess: np.ndarray
    chance: np.ndarray


Predictor = Callable[[Answers, Answers], Prediction]
Guesser = Callable[[Answers, Answers], np.ndarray]


def habits(train: Answers, trials: Answers) -> Prediction:
    """See `habits.py`. The guess is the mean of its distribution."""
    model = fit_habits(train)
    guess, chance = np.empty((2, len(trials)))
    for part in _parts(trials):
        chances = model.chances(trials[part])
        guess[part] = chances @ responses.SCALE
        chance[part] = chances[np.arange(len(chances)), trials.whole[part]]
    return Prediction(guess, chance)


def sampling_account(account: str, train: Answers, trials: Answers) -> Prediction:
    """An account at its best on each score: it guesses by least squares, and bets by likelihood."""
    fitted = likelihood.fit_samples(train, account, likelihood.QUICK)
    return Prediction(by_least_squares(account, train, trials), fitted.chance(trials))


def everyones_mean(train: Answers, trials: Answers) -> np.ndarray:
    """Everyone's mean answer to the question, or to all questions if it is new."""
    sums = train.by_question(train.estimate).sum(axis=0)[trials.question]
    counts = train.by_question().sum(axis=0)[trials.question]
    return np.where(counts > 0, sums / counts.clip(min=1), train.estimate.mean())


def own_mean(train: Answers, trials: Answers) -> np.ndarray:
    """The person's mean answer to the question, or everyone's if it is new to them."""
    cells = (trials.person, trials.question)
    sums, counts = train.by_question(train.estimate)[cells], train.by_question()[cells]
    return np.where(counts > 0, sums / counts.clip(min=1), everyones_mean(train, trials))


def by_least_squares(account: str, train: Answers, trials: Answers) -> np.ndarray:
    """An account's mean judgment, fitted to each person."""
    return fit_means(train, account).mean(trials)


def blend(train: Answers, trials: Answers) -> np.ndarray:
    """A fixed mixture of three guesses."""
    guessers: list[Guesser] = [partial(by_least_squares, SAMPLER), own_mean, everyones_mean]
    return np.array(BLEND) @ [guesser(train, trials) for guesser in guessers]


def with_blur(guesser: Guesser, train: Answers, trials: Answers) -> Prediction:
    """A guess, blurred and rounded as in the sampling accounts, so that it has a log loss."""
    guess = guesser(train, trials)
    blur = _blur_of_each(guesser, train)[trials.person]
    rounding = train.rounding()[trials.person]
    chance = np.empty(len(trials))
    for part in _parts(trials):
        blurred = responses.blurred(guess[part], blur[part])
        chance[part] = responses.chance_typed(trials.whole[part], blurred, rounding[part])
    return Prediction(guess, chance)


BASELINE = "own_mean"
ENTRANTS: dict[str, Predictor] = {
    "habits": habits,
    SAMPLER: partial(sampling_account, SAMPLER),
    NOISE: partial(sampling_account, NOISE),
    COHERENT: partial(with_blur, partial(by_least_squares, COHERENT)),
    "blend": partial(with_blur, blend),
    BASELINE: partial(with_blur, own_mean),
    "everyones_mean": partial(with_blur, everyones_mean),
}


def _blur_of_each(guesser: Guesser, train: Answers) -> np.ndarray:
    """How far the guesser misses each person's last block of training trials from the others.

    With one block of training, it guesses every second trial from the rest.
    """
    is_guessed = train.block == train.block.max()
    if is_guessed.all():
        is_guessed = np.arange(len(train)) % 2 == 1
    guessed = train[is_guessed]
    if not len(guessed):
        return np.full(train.n_people, BLUR_OF_GUESSING)
    squares = (guesser(train[~is_guessed], guessed) - guessed.estimate) ** 2
    total = guessed.by_person(squares) + IMAGINED_FOR_BLUR * squares.mean()
    return np.sqrt(total / (guessed.by_person() + IMAGINED_FOR_BLUR)).clip(min=LEAST_BLUR)


def _parts(trials: Answers) -> list[slice]:
    """Every trial has 101 probabilities, so a large study is predicted a part at a time."""
    return [slice(first, first + TRIALS_AT_ONCE) for first in range(0, len(trials), TRIALS_AT_ONCE)]
