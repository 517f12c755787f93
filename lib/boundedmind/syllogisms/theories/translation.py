"""Making a `Model` of a user's function, or of an affine table."""

import traceback
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.table import LIMIT_DECIMALS, Table
from boundedmind.syllogisms.task import ANSWER_COUNTS, ANSWERS, SYLLOGISMS
from boundedmind.syllogisms.theories import returns, stand_ins
from boundedmind.syllogisms.theories.model import Model, Unrecorded, even_scores
from boundedmind.syllogisms.theories.program import Program
from boundedmind.syllogisms.theories.ranges import Range, within_limits, within_ranges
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
        probabilities = _program(function, name, answers, tuple(ranges), probes, expected)
    except NotRecordable as obstacle:
        reason = (
            f"{name} can be fitted by mle or rmse and compared, but a posterior needs its slopes, "
            f"and {obstacle}. With parameters, use arithmetic, exp, log, sqrt, max, min, np.where, "
            "expit, ndtr and softmax. An `if` may ask about the syllogism, but not a parameter."
        )
        probabilities = Unrecorded(table, reason)
    return Model(name, tuple(ranges), answers, link, probabilities)


def _program(
    function: returns.Function,
    name: str,
    answers: tuple[str, ...],
    parameters: tuple[str, ...],
    probes: np.ndarray,
    expected: np.ndarray,
) -> Program:
    """The function's arithmetic, which must give the `expected` table at each of the `probes`."""
    decisions: list[str] = []

    def note_first_decision() -> None:
        if not decisions:
            decisions.append(returns.place_of(traceback.extract_stack(), function))

    recorder = Recorder(note_first_decision)
    p = dict(zip(parameters, recorder.inputs(probes[0])))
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

    program = recorder.program(rows)
    if not np.allclose(program(probes).clip(0, 1), expected, rtol=0, atol=AGREEMENT):
        if decisions:
            raise NotRecordable(f"it decides something by a parameter's value{decisions[0]}")
        raise NotRecordable("its result is not plain arithmetic on the parameters")
    return program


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
