"""From a judgment in the head to the number that is typed: blurred, rounded, and kept on the scale.

Everything here is in points, from 0 to 100.
"""

import numpy as np

TOP = 100
SCALE = np.arange(TOP + 1)
# On each trial, a person rounds to the nearest multiple of one of these.
GRAINS = np.array([1, 5, 10])
# This share of answers are slips, which fall anywhere. One slip then cannot dominate a fit.
LAPSE = 0.01
# The blur has a logistic distribution, whose standard deviation is this many times its scale.
LOGISTIC_SPREAD = np.pi / np.sqrt(3)


def blurred(judgment: np.ndarray, blur: np.ndarray) -> np.ndarray:
    """The chance of each whole point, along a new last axis. `blur` is a standard deviation.

    Whatever is blurred beyond an end of the scale counts as that end.

    >>> chances = blurred(np.array(3.0), np.array(8.0))
    >>> float(chances.sum().round(6)), int(chances.argmax())
    (1.0, 0)
    """
    borders = np.array([-np.inf, *(SCALE[1:] - 0.5), np.inf])
    half_steepness = LOGISTIC_SPREAD / blur[..., None] / 2
    # The logistic function is (1 + tanh(x / 2)) / 2, and tanh is far quicker to compute.
    return np.diff(np.tanh((borders - judgment[..., None]) * half_steepness)) / 2


def rounded_to(grain: int) -> np.ndarray:
    """Whole points × answers: each goes to the nearest multiple, and a tie goes either way."""
    distance = abs(SCALE[:, None] - SCALE)
    is_nearest = (SCALE % grain == 0) & (distance <= grain / 2)
    return is_nearest / is_nearest.sum(axis=1, keepdims=True)


def typed(rounding: np.ndarray) -> np.ndarray:
    """People × whole points × answers: what each person types, given their share of each grain."""
    rounded = np.tensordot(rounding, [rounded_to(grain) for grain in GRAINS], axes=1)
    return (1 - LAPSE) * rounded + LAPSE / len(SCALE)


def chance_typed(answers: np.ndarray, whole: np.ndarray, rounding: np.ndarray) -> np.ndarray:
    """The chance of each trial's answer, from those of its whole points and its rounding."""
    by_grain = [np.vecdot(whole, rounded_to(grain).T[answers]) for grain in GRAINS]
    rounded = np.vecdot(rounding, np.column_stack(by_grain))
    return (1 - LAPSE) * rounded + LAPSE / len(SCALE)


def report(
    judgment: np.ndarray, blur: np.ndarray, rounding: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A random answer for each judgment, with the chances `blurred(…) @ typed(…)`."""
    whole = rng.logistic(judgment, blur / LOGISTIC_SPREAD).round().clip(0, TOP)
    grain = rng.multinomial(1, rounding, size=whole.shape) @ GRAINS
    tie_breaker = rng.choice([-0.1, 0.1], whole.shape)
    rounded = abs(np.round((whole + tie_breaker) / grain)) * grain
    is_a_slip = rng.random(whole.shape) < LAPSE
    return np.where(is_a_slip, rng.choice(SCALE, whole.shape), rounded)


def rounding_shares(counts: np.ndarray) -> np.ndarray:
    """People × grains, from how often each person gave each answer (people × `SCALE`).

    Of answers rounded to 1, eight in ten are no multiple of 5 and one in ten ends in 5. Of those
    rounded to 5, half end in 5. The ends of the scale say nothing, since every grain has them.
    """
    inner = SCALE[1:-1]
    inner_counts = counts[:, 1:-1]
    to_one = inner_counts[:, inner % 5 != 0].sum(axis=1) / 0.8
    ending_in_five = inner_counts[:, inner % 10 == 5].sum(axis=1)
    to_five = (2 * (ending_in_five - 0.1 * to_one)).clip(min=0)
    to_ten = (inner_counts.sum(axis=1) - to_one - to_five).clip(min=0)
    # One imagined answer of each kind keeps a few trials from ruling out the others.
    answers = np.stack([to_one, to_five, to_ten], axis=1) + 1
    return answers / answers.sum(axis=1, keepdims=True)
