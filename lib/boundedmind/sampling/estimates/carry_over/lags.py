"""Regressions of an answer's residual on that of an earlier answer in the same block.

A residual is an answer less the person's mean answer to that question, so a study needs repeats.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.sampling.estimates.questions import overlap
from boundedmind.sampling.estimates.responses import TOP
from boundedmind.sampling.estimates.study import Answers, Estimates

TERMS = {
    "lean": "the earlier residual",
    "overlap": "the earlier residual times the overlap of the two questions",
    "anchor": "the person's mean answer to the earlier question, less 50",
}
LAGS = {"1": [1], "2": [2], "2 to 10": range(2, 11), "11 to 30": range(11, 31)}
# Intervals take people as the unit, which needs a few of them.
FEWEST_PEOPLE = 5


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Pairs of trials some steps apart, as positions in a study, and their questions' overlap."""

    trials: Answers
    later: np.ndarray
    earlier: np.ndarray
    overlap: np.ndarray

    @classmethod
    def of(cls, trials: Answers, lags: Iterable[int]) -> "Neighbours":
        """All pairs in one block, with two different questions that the person answered again."""
        positions = np.arange(len(trials))
        later = np.concatenate([positions[lag:] for lag in lags])
        earlier = np.concatenate([positions[:-lag] for lag in lags])
        is_repeated = trials.by_question()[trials.person, trials.question] > 1
        usable = (
            (trials.person[later] == trials.person[earlier])
            & (trials.block[later] == trials.block[earlier])
            & (trials.question[later] != trials.question[earlier])
            & is_repeated[later]
            & is_repeated[earlier]
        )
        later, earlier = later[usable], earlier[usable]
        overlaps = overlap(trials.questions)[trials.question[later], trials.question[earlier]]
        return cls(trials, later, earlier, overlaps)

    def rows(self, estimates: np.ndarray) -> np.ndarray:
        """For these answers to the trials, pairs × (the later residual, then `TERMS`)."""
        trials = self.trials
        cells = (trials.person, trials.question)
        usual = trials.by_question(estimates)[cells] / trials.by_question()[cells]
        residual = estimates - usual
        before = residual[self.earlier]
        anchor = usual[self.earlier] - TOP / 2
        return np.column_stack([residual[self.later], before, before * self.overlap, anchor])


def slopes(rows: np.ndarray) -> pd.Series:
    """The least-squares slope of each term."""
    outcome, terms = rows[:, 0], rows[:, 1:]
    return pd.Series(np.linalg.pinv(terms.T @ terms) @ (terms.T @ outcome), list(TERMS))


def carry_over(studies: Estimates | Sequence[Estimates]) -> pd.DataFrame:
    """The slope of each term at each of `LAGS`, with a 95% interval that takes people as the unit.

    Several studies are pooled. A term that the questions do not vary is left out.
    """
    studies = [studies] if isinstance(studies, Estimates) else studies
    first_people = np.cumsum([0, *(study.answers.n_people for study in studies)])
    tables = {}
    for label, lags in LAGS.items():
        rows, people = [], []
        for study, first_person in zip(studies, first_people):
            pairs = Neighbours.of(study.answers, lags)
            rows.append(pairs.rows(study.answers.estimate))
            people.append(first_person + study.answers.person[pairs.later])
        person = np.concatenate(people)
        if len(np.unique(person)) >= FEWEST_PEOPLE and np.vstack(rows)[:, 0].any():
            tables[label] = _with_intervals(np.vstack(rows), person)
    if not tables:
        raise InputError(
            f"Carry-over needs at least {FEWEST_PEOPLE} people who answered the same questions "
            "more than once, and not always alike."
        )
    return pd.concat(tables, names=["lag", "term"])


def _with_intervals(rows: np.ndarray, person: np.ndarray) -> pd.DataFrame:
    # This is imported late, so that a fit does not wait for it.
    from statsmodels.regression.linear_model import OLS

    terms = pd.DataFrame(rows[:, 1:], columns=list(TERMS))
    model = OLS(rows[:, 0], terms.loc[:, terms.any()])
    fitted = model.fit(cov_type="cluster", cov_kwds={"groups": person}, use_t=True)
    low, high = fitted.conf_int().T.to_numpy()
    return pd.DataFrame({"slope": fitted.params, "se": fitted.bse, "low": low, "high": high})
