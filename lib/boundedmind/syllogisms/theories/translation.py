"""Making a `Model` of a user's function, or of an affine table."""

import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np
import pandas as pd
from scipy.special import ndtr

from boundedmind.errors import InputError
from boundedmind.syllogisms.table import LIMIT_DECIMALS, Table
from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS, SYLLOGISMS
from boundedmind.syllogisms.theories import returns, stand_ins
from boundedmind.syllogisms.theories.model import Model, Unrecorded, even_scores
from boundedmind.syllogisms.theories.program import Program
from boundedmind.syllogisms.theories.ranges import (
    FURTHEST_SCORE,
    Range,
    within_limits,
    within_ranges,
)
from boundedmind.syllogisms.theories.recording import NotRecordable, Recorder

# A function is checked, and its program is tested against it, at this many points.
PROBES = 32
# Widening the points by this factor takes some of them close to the ends of each range.
PROBE_WIDTH = 1.3
AGREEMENT = 1e-8


def model_of_function(
    function: returns.Function, name: str, answers: tuple[str, ...], ranges: Mapping[str, Range]
) -> Model:
    """The model of a function that gives probabilities all over its parameters' ranges."""
    recorder = Recorder()
    link = recorder.program(within_ranges(recorder.inputs(np.zeros(len(ranges))), ranges))

    def table(values: np.ndarray) -> np.ndarray:
        return returns.checked_table(function, name, answers, dict(zip(ranges, values.tolist())))

    probes = link(PROBE_WIDTH * even_scores(PROBES, len(ranges)))
    expected = np.array([table(values) for values in probes])
    probabilities: Program | Unrecorded
    try:
        probabilities, decision = _recorded(function, name, answers, dict(zip(ranges, probes[0])))
        agrees = np.allclose(probabilities(probes).clip(0, 1), expected, rtol=0, atol=AGREEMENT)
        if decision is not None and not (agrees and _agrees_far_out(probabilities, table, link)):
            raise NotRecordable(f"it decides something by a parameter's value{decision}")
        if not agrees:
            raise NotRecordable(
                "its result is not plain arithmetic on the parameters, or a step is no number, as "
                "when one side of an np.where takes the root of a negative value"
            )
    except NotRecordable as obstacle:
        reason = (
            f"{name} can be fitted by mle or rmse and compared, but a posterior needs its slopes, "
            f"and {obstacle}. With parameters, use arithmetic, exp, log, sqrt, max, min, np.where, "
            "and scipy.special's expit, ndtr (for norm.cdf) and softmax. In other files, write "
            "np.exp for math.exp. Collect a row in a list or a dict, not in an array of plain "
            "numbers. An `if` may ask about the syllogism, but not about a parameter."
        )
        probabilities = Unrecorded(table, reason)
    return Model(name, tuple(ranges), answers, link, probabilities)


def _recorded(
    function: returns.Function, name: str, answers: tuple[str, ...], values: Mapping[str, float]
) -> tuple[Program, str | None]:
    """The function's arithmetic at some values, and where it first decided anything by them."""
    decisions: list[str] = []

    def note_first_decision() -> None:
        if not decisions:
            decisions.append(returns.place_of(traceback.extract_stack(), function))

    recorder = Recorder(note_first_decision)
    p = dict(zip(values, recorder.inputs(list(values.values()))))
    try:
        with stand_ins.in_place_of_originals(function), np.errstate(all="ignore"):
            rows = [
                returns.row(function(syllogism, dict(p)), name, syllogism, answers)
                for syllogism in SYLLOGISMS
            ]
    except Exception as error:
        # It has just run on plain numbers, so whatever went wrong is due to the stand-ins.
        place = returns.place_of(traceback.extract_tb(error.__traceback__), function)
        raise NotRecordable(f"one step{place} works only on plain numbers") from error

    return recorder.program(rows), decisions[0] if decisions else None


def _agrees_far_out(
    program: Program, table: Callable[[np.ndarray], np.ndarray], link: Program
) -> bool:
    """Whether the one path that was recorded is right as far out as any fit could go."""
    size = link.outputs.size
    spread_out = 2 * ndtr(even_scores(PROBES, size)) - 1
    directions = np.vstack([spread_out, np.eye(size), -np.eye(size)])
    for values in link(FURTHEST_SCORE * directions):
        try:
            gaps = abs(program(values) - table(values))
        except InputError:
            continue  # The function itself overflows here.
        # Where the program overflows, a whole row is spoiled, and says nothing of the path.
        if (gaps.max(axis=1) > AGREEMENT).any():
            return False
    return True


@lru_cache
def model_of_table(table: Table, name: str) -> Model:
    """The model of an affine table, whose parameters range over all that is valid."""
    has_known_answers = any(table.answers == ANSWERS[count] for count in ANSWER_COUNTS)
    rows = pd.Index(table.syllogisms).get_indexer(SYLLOGISMS)
    if not has_known_answers or (rows < 0).any():
        raise InputError(
            "This needs a table of the 64 classic syllogisms, and of five or nine answers that "
            "end with NVC."
        )
    origin = np.zeros(len(table.parameters))
    recorder = Recorder()
    link = recorder.program(within_limits(recorder.inputs(origin), table.limits()))

    # Rounding makes cells that differ by rounding error alone into one step.
    offset = table.offset[rows].round(LIMIT_DECIMALS).astype(object)
    design = table.design[rows].round(LIMIT_DECIMALS).astype(object)
    recorder = Recorder()
    cells = design @ np.array(recorder.inputs(origin)) + offset
    return Model(name, table.parameters, table.answers, link, recorder.program(cells))
