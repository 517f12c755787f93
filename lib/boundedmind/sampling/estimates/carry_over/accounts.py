"""Bayesian samplers who reuse their samples, or whose beliefs change within or between blocks."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from boundedmind.sampling.estimates.beliefs import belief_names, logistic, p_both
from boundedmind.sampling.estimates.fitting.likelihood import SampleFit
from boundedmind.sampling.estimates.questions import GIVEN, OR, Question
from boundedmind.sampling.estimates.simulation import answers_after
from boundedmind.sampling.estimates.study import Answers

# A sample is one of four kinds of day: whether a pair's first event holds, and its second.
CELLS = list(product([True, False], repeat=2))


class Memory(NamedTuple):
    """What links one trial to the next. By default nothing does, which is the plain sampler.

    reuse
        The chance that a sample of the last question is used again, if it can be.
    drift
        The variance, in log odds, with which every belief wanders around its fitted value.
    half_life
        The number of trials after which half of a belief's departure is gone.
    offset
        The variance, in log odds, of a shift in every belief that holds for a whole block.
    """

    reuse: float = 0.0
    drift: float = 0.0
    half_life: float = 20.0
    offset: float = 0.0


def wandering(shape: tuple[int, ...], memory: Memory, rng: np.random.Generator) -> np.ndarray:
    """Departures of beliefs, with trials along the first axis. Each keeps a part of the last."""
    kept = 0.5 ** (1 / memory.half_life)
    departures = rng.normal(scale=np.sqrt(memory.drift), size=shape)
    for step in range(1, len(departures)):
        departures[step] = kept * departures[step - 1] + np.sqrt(1 - kept**2) * departures[step]
    return departures


def block_offsets(
    trials: Answers, n_beliefs: int, memory: Memory, rng: np.random.Generator
) -> np.ndarray:
    """Steps × people × beliefs: departures that are drawn anew for each block."""
    shape = (trials.block.max() + 1, trials.n_people, n_beliefs)
    offsets = rng.normal(scale=np.sqrt(memory.offset), size=shape)
    return offsets[trials.padded(trials.block).T, np.arange(trials.n_people)]


def answers_with(
    memory: Memory, trials: Answers, people: SampleFit, rng: np.random.Generator
) -> np.ndarray:
    """An answer for each trial.

    A sample can be used again if it is about the same pair and meets this question's condition.
    One that was drawn under a condition serves only that condition, so reuse biases no answer.
    """
    asked = _InCells.of(trials.questions)
    shape = (trials.step.max() + 1, *people.parameters.shape)
    beliefs = people.parameters + wandering(shape, memory, rng)
    beliefs += block_offsets(trials, shape[-1], memory, rng)
    chances = _cell_chances(trials.questions, asked.pairs, beliefs)
    question_at = trials.padded(trials.question)
    n_at = trials.padded(people.on(trials)[2])
    person = np.arange(trials.n_people)
    slots = np.arange(n_at.max())

    hits = np.zeros_like(n_at)
    samples = np.zeros((trials.n_people, len(slots)), dtype=int)
    is_held = np.zeros(samples.shape, dtype=bool)
    last = question_at[:, 0]
    for step, question in enumerate(question_at.T):
        condition = asked.condition[question]
        fresh = _drawn(chances[step, person, asked.pair[question]] * condition, len(slots), rng)
        is_wide_enough = (asked.condition[last] >= condition).all(axis=1)
        may_serve = (asked.pair[last] == asked.pair[question]) & is_wide_enough
        can_serve = is_held & may_serve[:, None] & np.take_along_axis(condition, samples, axis=1)
        is_reused = can_serve & (rng.random(samples.shape) < memory.reuse)
        samples = np.where(is_reused, samples, fresh)

        is_held = slots < n_at[:, step, None]
        is_hit = np.take_along_axis(asked.hit[question], samples, axis=1)
        hits[:, step] = (is_hit & is_held).sum(axis=1)
        last = question
    return answers_after(hits[trials.person, trials.step], trials, people, rng)


class _InCells(NamedTuple):
    """For each question: its position in `pairs`, the cells that count, and those that are hits."""

    pairs: list[tuple[str, ...]]
    pair: np.ndarray
    condition: np.ndarray
    hit: np.ndarray

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "_InCells":
        """A question about one event belongs to the first pair that has it, if there is one."""
        pairs = sorted(belief_names(questions), key=len, reverse=True)
        pair, condition, hit = [], [], []
        for question in questions:
            events = next(names for names in pairs if set(question.events) <= set(names))
            days = [dict(zip(events, cell)) for cell in CELLS]
            truths = np.array(
                [[day[event] == holds for day in days] for event, holds in question.terms]
            )
            pair.append(pairs.index(events))
            condition.append(truths[-1] | (question.form != GIVEN))
            hit.append(truths.any(axis=0) if question.form == OR else truths.all(axis=0))
        return cls(pairs, np.array(pair), np.array(condition), np.array(hit))


def _cell_chances(
    questions: Sequence[Question], pairs: list[tuple[str, ...]], parameters: np.ndarray
) -> np.ndarray:
    """Steps × people × pairs × `CELLS`. An event with no partner is paired with a copy."""
    belief = dict(zip(belief_names(questions), np.moveaxis(parameters, -1, 0)))
    chances = []
    for pair in pairs:
        a, b = logistic(belief[pair[:1]]), logistic(belief[pair[-1:]])
        both = p_both(a, b, np.exp(belief[pair]))
        chances.append([both, a - both, b - both, 1 - a - b + both])
    return np.moveaxis(np.array(chances), (0, 1), (2, 3)).clip(min=np.finfo(float).tiny)


def _drawn(weights: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """People × n: cells drawn in proportion to each person's weights."""
    borders = weights.cumsum(axis=1)[:, :-1] / weights.sum(axis=1, keepdims=True)
    return (rng.random((len(weights), n, 1)) >= borders[:, None]).sum(axis=-1)
