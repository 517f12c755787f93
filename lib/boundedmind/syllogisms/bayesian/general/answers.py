"""The answers of a study, counted by unit and arranged for the kernel."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian.general.design import Design
from boundedmind.syllogisms.bayesian.general.kernel import LANES, Work
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS, undirected
from boundedmind.syllogisms.theories.program import Program


class Answers(NamedTuple):
    """One entry for each answer that a unit gave to a syllogism, with how often it did."""

    unit: np.ndarray
    syllogism: np.ndarray
    answer: np.ndarray
    times: np.ndarray

    @classmethod
    def of_counts(cls, counts: np.ndarray) -> "Answers":
        """From an array of units × syllogisms × answers."""
        unit, syllogism, answer = np.nonzero(counts)
        return cls(unit, syllogism, answer, counts[unit, syllogism, answer].astype(float))

    def of_units(self, chosen: np.ndarray) -> "Answers":
        """The answers of the units for which `chosen` is true."""
        return Answers(*(values[chosen[self.unit]] for values in self))

    @classmethod
    def of_trials(cls, study: Study, design: Design, answers: int) -> "Answers":
        """From the single trials that the design describes."""
        trials = study.trials
        assert trials is not None
        given = trials.answer.cat.categories
        names = given if answers == 9 else given.map(undirected)
        answer = pd.Index(ANSWERS[answers]).get_indexer(names)[trials.answer.cat.codes]
        syllogism = trials.syllogism.cat.codes.to_numpy(int)
        shape = (len(design.units), len(SYLLOGISMS), answers)
        cells = np.ravel_multi_index((design.unit, syllogism, answer), shape)
        distinct, times = np.unique(cells, return_counts=True)
        unit, syllogism, answer = np.unravel_index(distinct, shape)
        return cls(unit, syllogism, answer, times.astype(float))


def as_work(program: Program, answers: Answers) -> Work:
    """The program and the answers, in batches of units that need the same steps.

    A unit of many trials needs most of the program, and all of it is run for every unit. A unit of
    one trial needs only the steps behind its answer. We take the way with fewer steps in all.
    """
    steps = program.outputs[answers.syllogism, answers.answer]
    given = pd.DataFrame({"step": steps, "unit": answers.unit, "times": answers.times})
    given = given.groupby(["step", "unit"], as_index=False).sum()

    together = [(program.steps_behind(given.step.unique()), given)]
    apart = [(program.steps_behind(np.array(step)), rows) for step, rows in given.groupby("step")]
    parts = min(together, apart, key=_cost)
    batches = [(needed, rows) for needed, whole in parts for rows in _in_batches(whole)]

    units = [rows.unit.unique() for _, rows in batches]
    terms = pd.concat([rows for _, rows in batches])
    operation, left, right, number = map(np.array, zip(*program.steps))
    return Work(
        operation=operation.astype(np.int64),
        left=left.astype(np.int64),
        right=right.astype(np.int64),
        number=number.astype(float),
        steps=np.concatenate([needed for needed, _ in batches]).astype(np.int64),
        step_starts=_starts([len(needed) for needed, _ in batches]),
        units=np.concatenate(units).astype(np.int64),
        unit_starts=_starts([len(in_batch) for in_batch in units]),
        term_step=terms.step.to_numpy(np.int64, copy=True),
        term_lane=terms.lane.to_numpy(np.int64, copy=True),
        term_times=terms.times.to_numpy(float, copy=True),
        term_starts=_starts([len(rows) for _, rows in batches]),
    )


def _cost(parts: list[tuple[list[int], pd.DataFrame]]) -> int:
    return sum(len(steps) * rows.unit.nunique() for steps, rows in parts)


def _in_batches(rows: pd.DataFrame) -> list[pd.DataFrame]:
    """Rows split by their units, each of which gets a `lane` in its batch."""
    position, _ = pd.factorize(rows.unit)
    batch, lane = np.divmod(position, LANES)
    return [part for _, part in rows.assign(lane=lane).groupby(batch)]


def _starts(lengths: list[int]) -> np.ndarray:
    return np.cumsum([0, *lengths], dtype=np.int64)
