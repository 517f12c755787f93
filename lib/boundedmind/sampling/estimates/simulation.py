"""Simulated studies: a design, people who follow an account, and their answers."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from boundedmind.sampling.estimates import responses
from boundedmind.sampling.estimates.beliefs import belief_names
from boundedmind.sampling.estimates.fitting import least_squares
from boundedmind.sampling.estimates.fitting.distributions import ACCOUNTS, LEAST_BLUR, blur_of
from boundedmind.sampling.estimates.fitting.likelihood import SampleFit
from boundedmind.sampling.estimates.questions import about_a_pair
from boundedmind.sampling.estimates.study import Answers, Estimates

PAIRS = (("cold", "rainy"), ("windy", "cloudy"), ("warm", "snowy"))
# Invented people round to 1, 5 and 10 in these shares.
ROUNDING = (0.1, 0.5, 0.4)


def design(
    n_people: int,
    rng: np.random.Generator,
    pairs: Sequence[tuple[str, str]] = PAIRS,
    n_blocks: int = 3,
) -> Estimates:
    """A study yet to be answered. Each block has every question about each pair, shuffled."""
    questions = [str(question) for pair in pairs for question in about_a_pair(*pair)]
    rows = [
        (person, block, question, 0)
        for person in range(1, n_people + 1)
        for block in range(n_blocks)
        for question in rng.permutation(list(dict.fromkeys(questions))).tolist()
    ]
    trials = pd.DataFrame(rows, columns=["person", "block", "question", "estimate"])
    return Estimates.from_trials("simulated", trials)


def samplers(
    study: Estimates, rng: np.random.Generator, n: int, n_compound: int, beta: float, blur: float
) -> SampleFit:
    """Bayesian samplers who differ only in their beliefs, which are random."""
    own = [np.log(beta), np.log(blur - LEAST_BLUR)]
    return _invented(study.answers, rng, least_squares.SAMPLER, own, (n, n_compound))


def noisy_counters(
    study: Estimates, rng: np.random.Generator, n: int, d: float, d_compound: float, blur: float
) -> SampleFit:
    """The same for probability theory plus noise."""
    own = [*least_squares.behind_pulls(d, d_compound), np.log(blur - LEAST_BLUR)]
    return _invented(study.answers, rng, least_squares.NOISE, own, (n, n))


def simulate(study: Estimates, people: SampleFit, rng: np.random.Generator) -> Estimates:
    """The study as these people answer it, with fresh samples for every question."""
    asked, values, n = people.on(study.answers)
    hits = rng.binomial(n, people.account.hit_chance(asked, values).clip(0, 1))
    return study.with_estimates(answers_after(hits, study.answers, people, rng))


def answers_after(
    hits: np.ndarray, trials: Answers, people: SampleFit, rng: np.random.Generator
) -> np.ndarray:
    """What people type on each trial, once they have counted their hits."""
    _, values, n = people.on(trials)
    judgments = people.account.judgment(hits, n, values)
    return responses.report(judgments, blur_of(values), people.rounding[trials.person], rng)


def _invented(
    trials: Answers,
    rng: np.random.Generator,
    account: str,
    own: Sequence[float],
    samples: tuple[int, int],
) -> SampleFit:
    beliefs = rng.normal(size=(trials.n_people, len(belief_names(trials.questions))))
    each = (trials.n_people, 1)
    parameters = np.hstack([beliefs, np.tile(own, each)])
    return SampleFit(ACCOUNTS[account], parameters, np.tile(samples, each), np.tile(ROUNDING, each))
