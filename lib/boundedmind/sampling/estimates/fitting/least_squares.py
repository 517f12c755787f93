"""Each person's beliefs and pulls towards a half, chosen so that mean judgments fit best.

A person's parameters are their beliefs, and then two that `pulls` turns into d and d′.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import logit

from boundedmind.sampling.estimates import accounts
from boundedmind.sampling.estimates.beliefs import Asked, belief_names, logistic
from boundedmind.sampling.estimates.fitting import descent
from boundedmind.sampling.estimates.responses import TOP
from boundedmind.sampling.estimates.study import Answers

SAMPLER = "bayesian_sampler"
NOISE = "noise"
COHERENT = "coherent"
N_BELIEFS_USED = 3
START_OF_PULLS = (-1.0, -1.0)
STEPS = 20
# So wide a prior only settles what a person's answers leave open.
PRIOR_SPREAD = 100.0


def pulls(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """d, and d′ for "and" and "or", from any two numbers: 0 ≤ d ≤ d′ ≤ ½."""
    d = logistic(first) / 2
    return d, d + (1 / 2 - d) * logistic(second)


def behind_pulls(d: float, d_compound: float) -> np.ndarray:
    """The two numbers that `pulls` turns into these."""
    return np.asarray(logit([2 * d, (d_compound - d) / (1 / 2 - d)]))


def mean_of(account: str, asked: Asked, values: np.ndarray) -> np.ndarray:
    """The mean judgment of each question, from 0 to 1, given the values that it uses."""
    table = asked.table(values[..., :N_BELIEFS_USED])
    probability = asked.probability(*table)
    if account == COHERENT:
        return probability
    d, d_compound = pulls(values[..., N_BELIEFS_USED], values[..., N_BELIEFS_USED + 1])
    pulled = accounts.mean_judgment(probability, np.where(asked.is_compound, d_compound, d))
    if account == NOISE:
        return np.where(asked.is_given, accounts.noisy_conditional(*table, d), pulled)
    return np.asarray(pulled)


@dataclass(frozen=True, eq=False)
class MeanFit:
    """An account of mean judgments, with people × parameters."""

    account: str
    parameters: np.ndarray

    def mean(self, trials: Answers) -> np.ndarray:
        """The mean judgment on each of some trials of the same people, in points."""
        asked = Asked.of(trials.questions)[trials.question]
        used = _used(asked, self.parameters.shape[1])
        return TOP * mean_of(self.account, asked, self.parameters[trials.person[:, None], used])


@dataclass(frozen=True, eq=False)
class _SquaredError:
    """Half the squared gap between each answer and its mean judgment."""

    account: str
    asked: Asked
    answers: np.ndarray
    given: np.ndarray

    def of(self, values: np.ndarray) -> np.ndarray:
        return self.given * (mean_of(self.account, self.asked, values) - self.answers) ** 2 / 2

    def slopes(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        mean = partial(mean_of, self.account, self.asked)
        at_values = mean(values)
        slopes = descent.differences(mean, values, at_values, range(values.shape[-1]))
        return slopes * self.given[..., None], at_values - self.answers


def fit_means(answers: Answers, account: str) -> MeanFit:
    """Fit an account to each person by least squares."""
    n_beliefs = len(belief_names(answers.questions))
    start = np.array([*np.zeros(n_beliefs), *START_OF_PULLS])
    prior = descent.Prior(start, np.full(len(start), PRIOR_SPREAD))
    every_question = Asked.of(answers.questions)
    at_once = descent.people_at_once(answers.step.max(initial=0) + 1, len(start))

    fitted = []
    for _, batch in answers.batches(at_once):
        asked = every_question[batch.padded(batch.question)]
        given = batch.padded(np.ones(len(batch)))
        loss = _SquaredError(account, asked, batch.padded(batch.estimate / TOP), given)
        starts = np.tile(start, (batch.n_people, 1))
        best = descent.descend(loss, _used(asked, len(start)), starts, prior, STEPS)
        fitted.append(best.parameters)
    return MeanFit(account, np.concatenate(fitted))


def _used(asked: Asked, n_parameters: int) -> np.ndarray:
    return descent.with_shared(asked.beliefs, range(n_parameters - 2, n_parameters))
