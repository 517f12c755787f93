"""Each person's likeliest parameters under an account, with the number of samples among them.

That number is whole, so each of `SAMPLE_SIZES` gets a fit of its own, and the best one is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.beliefs import Asked, belief_names
from boundedmind.sampling.estimates.fitting import descent, least_squares
from boundedmind.sampling.estimates.fitting.distributions import (
    ACCOUNTS,
    LEAST_CHANCE,
    Account,
    binomial,
    blur_of,
)
from boundedmind.sampling.estimates.study import Answers

# A few samples allow only a few judgments, so one size can fit where its neighbours do not. Beyond
# 20 the likelihood changes smoothly, and the last size stands for that many or more.
SAMPLE_SIZES = (*range(1, 21), 30, 50, 100)
# The spread of the weak prior on each belief, which keeps it finite if all answers are 0.
BELIEF_SPREAD = 3.0
# Least squares can end at extreme values, from which a fit would be slow to return.
WIDEST_START = 3.0
# The best of each person's fits gets these further runs of steps.
FINISH = (6, 6)
# From a narrow blur, the answers of someone with a wide one look like slips, which have no slope.
WIDE_LOG_BLUR = 2.5


class Search(NamedTuple):
    """How hard to look for each person's best fit.

    sizes
        The numbers of samples to try.
    runs
        The runs of steps for each. Before a run, the samples for "and" and "or" are chosen anew.
    log_blur
        Where the blur starts.
    goes_on
        Whether each size also starts from the fit of the last, and keeps the better of the two.
        The first size starts from a wide blur instead.
    """

    sizes: tuple[int, ...]
    runs: tuple[int, ...]
    log_blur: float
    goes_on: bool


THOROUGH = Search(SAMPLE_SIZES, runs=(4, 4), log_blur=1.0, goes_on=True)
# This finds the best number or one that predicts as well, but its profile is too rough for an
# interval.
QUICK = Search((1, 2, 3, 4, 5, 6, 8, 10, 14, 20), runs=(2, 2), log_blur=2.0, goes_on=False)


@dataclass(frozen=True, eq=False)
class SampleFit:
    """An account, and what it says of each person.

    samples
        People × 2: the number of samples, and that for conjunctions and disjunctions.
    rounding
        People × grains.
    profile
        People × the sizes tried: how far the best log posterior with each falls short of the best.
        Invented people have none.
    """

    account: Account
    parameters: np.ndarray
    samples: np.ndarray
    rounding: np.ndarray
    profile: np.ndarray | None = None

    def on(self, trials: Answers) -> tuple[Asked, np.ndarray, np.ndarray]:
        """For some trials of the same people: the questions, their values, and their samples."""
        asked = Asked.of(trials.questions)[trials.question]
        used = _used(asked, self.account, self.parameters.shape[1])
        values = self.parameters[trials.person[:, None], used]
        return asked, values, self.samples[trials.person, asked.is_compound.astype(int)]

    def mean(self, trials: Answers) -> np.ndarray:
        """The mean judgment on each trial, in points."""
        asked, values, n = self.on(trials)
        mean_hits = n * self.account.hit_chance(asked, values)
        return self.account.judgment(mean_hits, n, values)

    def chance(self, trials: Answers) -> np.ndarray:
        """The probability of the answer that was given on each trial."""
        chances = []
        for people, batch in trials.batches(descent.PEOPLE_AT_ONCE):
            loss = _Surprise.about(batch, self.account, self.rounding[people], self.samples[people])
            used = _used(loss.asked, self.account, self.parameters.shape[1])
            surprise = loss.of(descent.values_of(self.parameters[people], used))
            chances.append(np.exp(-surprise[batch.person, batch.step]))
        return np.concatenate(chances)

    def n_parameters(self, trials: Answers) -> int:
        """Over all people: the beliefs that each was asked about, and all else that is theirs."""
        asked = [list(compress(trials.questions, counts)) for counts in trials.by_question()]
        beliefs = sum(len(belief_names(questions)) for questions in asked)
        samples = 2 if self.account.has_fewer_samples else 1
        free_shares_of_rounding = self.rounding.shape[1] - 1
        others = len(self.account.priors) + samples + free_shares_of_rounding
        return beliefs + trials.n_people * others


@dataclass(frozen=True, eq=False)
class _Surprise:
    """Minus the log likelihood of each answer, for people × steps.

    `typed` is people × whole points × the distinct answers of each, and `answers` are positions
    among those. `samples` is as in `SampleFit`.
    """

    account: Account
    asked: Asked
    given: np.ndarray
    typed: np.ndarray
    answers: np.ndarray
    samples: np.ndarray

    @classmethod
    def about(
        cls, trials: Answers, account: Account, rounding: np.ndarray, samples: np.ndarray
    ) -> "_Surprise":
        """Most people use few of the 101 answers, so the others are left out to save time."""
        was_given = trials.histograms() > 0
        most_distinct = was_given.sum(axis=1).max(initial=1)
        given_first = np.argsort(~was_given, kind="stable")[:, :most_distinct]
        typed = np.take_along_axis(responses.typed(rounding), given_first[:, None], axis=2)
        position = was_given.cumsum(axis=1)[trials.person, trials.whole] - 1
        asked = Asked.of(trials.questions)[trials.padded(trials.question)]
        given = trials.padded(np.ones(len(trials)))
        return cls(account, asked, given, typed, trials.padded(position), samples)

    @cached_property
    def n(self) -> np.ndarray:
        """The number of samples of each trial."""
        return np.take_along_axis(self.samples, self.asked.is_compound.astype(int), axis=1)

    def of(self, values: np.ndarray) -> np.ndarray:
        counts = binomial(self.n, self.account.hit_chance(self.asked, values))
        return -self.given * np.log(np.vecdot(counts, self._reports(values)))

    def slopes(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outer products of a log likelihood's slopes estimate its curvature."""
        hit_chance = partial(self.account.hit_chance, self.asked)
        chance = hit_chance(values)
        counts = binomial(self.n, chance)
        reports = self._reports(values)
        joint = counts * reports
        likelihood = joint.sum(axis=-1)

        surplus = joint @ np.arange(joint.shape[-1]) - self.n * chance * likelihood
        in_chance = surplus / (chance * (1 - chance)).clip(min=LEAST_CHANCE)
        for_hits = range(self.account.n_for_hits)
        through_hits = descent.differences(hit_chance, values, chance, for_hits)

        def with_other_reports(nudged: np.ndarray) -> np.ndarray:
            return np.vecdot(counts, self._reports(nudged))

        for_reports = range(self.account.n_for_hits, values.shape[-1])
        through_reports = descent.differences(with_other_reports, values, likelihood, for_reports)
        slopes = in_chance[..., None] * through_hits + through_reports
        return slopes * (self.given / likelihood)[..., None], -self.given

    def _reports(self, values: np.ndarray) -> np.ndarray:
        """The chance of each trial's answer after 0, 1, 2 … hits.

        It is worked out once for each person and number of samples, and then looked up.
        """
        own = values[:, :1, None]
        samples = self.samples if self.account.has_fewer_samples else self.samples[:, :1]
        hits = np.arange(self.n.max() + 1)
        judgments = self.account.judgment(hits, samples[..., None], own)
        chances = responses.blurred(judgments, blur_of(own)) @ self.typed[:, None]
        person = np.arange(len(values))[:, None]
        has_own_samples = self.asked.is_compound & self.account.has_fewer_samples
        return chances[person, has_own_samples.astype(int), :, self.answers]


def fit_samples(answers: Answers, account: str, search: Search = THOROUGH) -> SampleFit:
    """Fit "bayesian_sampler" or "noise" to each person."""
    n_parameters = Asked.of(answers.questions).beliefs.max() + 1 + len(ACCOUNTS[account].priors)
    widest = max(n_parameters, max(search.sizes))
    at_once = descent.people_at_once(answers.step.max(initial=0) + 1, widest)
    batches = [
        _fit_batch(batch, ACCOUNTS[account], search) for _, batch in answers.batches(at_once)
    ]
    parameters, samples, profile = (np.concatenate(parts) for parts in zip(*batches))
    return SampleFit(ACCOUNTS[account], parameters, samples, answers.rounding(), profile)


class _Found(NamedTuple):
    """Each person's parameters and samples, and their loss there."""

    parameters: np.ndarray
    samples: np.ndarray
    loss: np.ndarray


def _fit_batch(
    answers: Answers, account: Account, search: Search
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parameters, the samples and the profile of a few people."""
    one_sample = np.ones((answers.n_people, 2), dtype=int)
    loss = _Surprise.about(answers, account, answers.rounding(), one_sample)
    of_means = least_squares.fit_means(answers, account.name).parameters
    beliefs, pulls = np.hsplit(of_means.clip(-WIDEST_START, WIDEST_START), [-2])
    priors = [(0.0, BELIEF_SPREAD)] * beliefs.shape[1] + list(account.priors)
    prior = descent.Prior(*np.array(priors).T)

    def afresh(size: int, log_blur: float) -> np.ndarray:
        blur = np.full((answers.n_people, 1), log_blur)
        return np.hstack([beliefs, account.start(pulls, size), blur])

    fits: list[_Found] = []
    for size in search.sizes:
        starts = [afresh(size, search.log_blur)]
        if search.goes_on:
            starts.append(fits[-1].parameters if fits else afresh(size, WIDE_LOG_BLUR))
        n = np.full(answers.n_people, size)
        fits.append(_best_of([_improved(loss, start, prior, n, search) for start in starts]))

    best = _best_of(fits)
    profile = np.column_stack([fit.loss - best.loss for fit in fits])
    best = _improved(loss, best.parameters, prior, best.samples[:, 0], search._replace(runs=FINISH))
    return best.parameters, best.samples, profile


def _best_of(fits: Sequence[_Found]) -> _Found:
    """For each person, the fit with the least loss."""
    parameters, samples, losses = (np.stack(parts, axis=1) for parts in zip(*fits))
    best = (np.arange(len(losses)), losses.argmin(axis=1))
    return _Found(parameters[best], samples[best], losses[best])


def _improved(
    loss: _Surprise, parameters: np.ndarray, prior: descent.Prior, n: np.ndarray, search: Search
) -> _Found:
    """The fit after the search's runs of steps, given each person's n."""
    used = _used(loss.asked, loss.account, parameters.shape[1])
    samples = np.column_stack([n, n])
    for steps in search.runs:
        if loss.account.has_fewer_samples:
            values = descent.values_of(parameters, used)
            samples[:, 1] = _best_for_compounds(loss, values, n, search.sizes)
        chosen = replace(loss, samples=samples)
        parameters, total = descent.descend(chosen, used, parameters, prior, steps)
    return _Found(parameters, samples, total)


def _best_for_compounds(
    loss: _Surprise, values: np.ndarray, n: np.ndarray, tried: Sequence[int]
) -> np.ndarray:
    """Each person's likeliest number of samples for "and" and "or", which is their n at most."""
    sizes = np.array([size for size in reversed(tried) if size <= n.max()])
    losses = [replace(loss, samples=np.full_like(loss.samples, size)).of(values) for size in sizes]
    totals = np.sum(losses, axis=-1, where=loss.asked.is_compound)
    return sizes[np.where(sizes[:, None] <= n, totals, np.inf).argmin(axis=0)]


def _used(asked: Asked, account: Account, n_parameters: int) -> np.ndarray:
    own = range(n_parameters - len(account.priors), n_parameters)
    return descent.with_shared(asked.beliefs, own)
