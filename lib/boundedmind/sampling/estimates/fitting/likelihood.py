"""Each person's likeliest parameters under an account, with the number of samples among them.

That number is whole, so each of `SAMPLE_SIZES` gets a fit of its own, and the best one is kept.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.beliefs import Asked
from boundedmind.sampling.estimates.fitting import descent, least_squares
from boundedmind.sampling.estimates.fitting.distributions import (
    ACCOUNTS,
    LEAST_CHANCE,
    Account,
    binomial,
    blur_of,
)
from boundedmind.sampling.estimates.study import Answers

# Beyond the last of these, a count varies so little that the blur hides it.
SAMPLE_SIZES = (1, 2, 3, 4, 5, 6, 8, 10, 14, 20)
# The spread of the weak prior on each belief, which keeps it finite if all answers are 0.
BELIEF_SPREAD = 3.0
# Least squares can end at extreme values, from which a fit would be slow to return.
WIDEST_START = 3.0
# Each number of samples gets these runs of steps. Before each run, the samples for "and" and "or"
# are chosen anew. A quick search finds the best number or one that predicts as well, but its
# profile is rough.
THOROUGH = (6, 6, 6)
QUICK = (2, 2)
# The best of each person's fits then gets these.
FINISH = (6, 6)


@dataclass(frozen=True, eq=False)
class SampleFit:
    """An account, and what it says of each person.

    samples
        People × 2: the number of samples, and that for conjunctions and disjunctions.
    rounding
        People × grains.
    profile
        People × `SAMPLE_SIZES`: how far the best log posterior with each falls short of the best.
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


def fit_samples(answers: Answers, account: str, search: Sequence[int] = THOROUGH) -> SampleFit:
    """Fit "bayesian_sampler" or "noise" to each person."""
    n_parameters = Asked.of(answers.questions).beliefs.max() + 1 + len(ACCOUNTS[account].priors)
    widest = max(n_parameters, max(SAMPLE_SIZES))
    at_once = descent.people_at_once(answers.step.max(initial=0) + 1, widest)
    batches = [
        _fit_batch(batch, ACCOUNTS[account], search) for _, batch in answers.batches(at_once)
    ]
    parameters, samples, profile = (np.concatenate(parts) for parts in zip(*batches))
    return SampleFit(ACCOUNTS[account], parameters, samples, answers.rounding(), profile)


def _fit_batch(
    answers: Answers, account: Account, search: Sequence[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parameters, the samples and the profile of a few people."""
    one_sample = np.ones((answers.n_people, 2), dtype=int)
    loss = _Surprise.about(answers, account, answers.rounding(), one_sample)
    of_means = least_squares.fit_means(answers, account.name).parameters
    beliefs, pulls = np.hsplit(of_means.clip(-WIDEST_START, WIDEST_START), [-2])
    priors = [(0.0, BELIEF_SPREAD)] * beliefs.shape[1] + list(account.priors)
    prior = descent.Prior(*np.array(priors).T)

    fits = []
    for n in SAMPLE_SIZES:
        blur = np.full((answers.n_people, 1), prior.mean[-1])
        start = np.hstack([beliefs, account.start(pulls, n), blur])
        fits.append(_improved(loss, start, prior, np.full(answers.n_people, n), search))

    parameters, samples, losses = (np.stack(parts, axis=1) for parts in zip(*fits))
    best = (np.arange(answers.n_people), losses.argmin(axis=1))
    profile = losses - losses[best][:, None]
    parameters, samples, _ = _improved(loss, parameters[best], prior, samples[best][:, 0], FINISH)
    return parameters, samples, profile


def _improved(
    loss: _Surprise,
    parameters: np.ndarray,
    prior: descent.Prior,
    n: np.ndarray,
    runs: Sequence[int],
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The parameters, the samples and the loss after some runs of steps, given each person's n."""
    used = _used(loss.asked, loss.account, parameters.shape[1])
    samples = np.column_stack([n, n])
    for steps in runs:
        if loss.account.has_fewer_samples:
            samples[:, 1] = _best_for_compounds(loss, descent.values_of(parameters, used), n)
        chosen = replace(loss, samples=samples)
        parameters, total = descent.descend(chosen, used, parameters, prior, steps)
    return parameters, samples, total


def _best_for_compounds(loss: _Surprise, values: np.ndarray, n: np.ndarray) -> np.ndarray:
    """Each person's likeliest number of samples for "and" and "or", which is their n at most."""
    sizes = np.array([size for size in reversed(SAMPLE_SIZES) if size <= n.max()])
    losses = [replace(loss, samples=np.full_like(loss.samples, size)).of(values) for size in sizes]
    totals = np.sum(losses, axis=-1, where=loss.asked.is_compound)
    return sizes[np.where(sizes[:, None] <= n, totals, np.inf).argmin(axis=0)]


def _used(asked: Asked, account: Account, n_parameters: int) -> np.ndarray:
    own = range(n_parameters - len(account.priors), n_parameters)
    return descent.with_shared(asked.beliefs, own)
