"""Whether a fitted model gives studies like the one observed, in any theory and design."""

from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from boundedmind.syllogisms.bayesian import counting
from boundedmind.syllogisms.bayesian.general.answers import Answers
from boundedmind.syllogisms.bayesian.general.design import Design
from boundedmind.syllogisms.bayesian.general.draws import Draws, expected_coefficients, scores_of
from boundedmind.syllogisms.bayesian.people.checks import discrepancy, moments, tallies_of
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model

SIMULATED_STUDIES = 200
# About this many trials are simulated at once.
TRIALS_AT_ONCE = 500_000


def check_studies(
    model: Model, design: Design, answers: Answers, draws: Draws, rng: np.random.Generator
) -> pd.DataFrame:
    """Do studies of new people, with the same trials, look like the real one?

    Answers are tallied in ten kinds, as in `people.checks`. "means" and "covariances" are those of
    people's tallies. "effects" is how the tallies go with each column of the design, and how their
    spread does with each column that varies between people.
    """
    columns = design.matrix(design.units, design.columns[1:])
    of_levels = design.between[:, design.slots == 0]
    to_coefficients = np.linalg.pinv(of_levels)
    people = _summing(design.owner, len(design.people))

    def statistics(study: Answers) -> dict[str, np.ndarray]:
        kinds = _tally_of_cell(len(model.answers))[study.syllogism, study.answer]
        by_unit = _summing(study.unit, len(design.units)) @ (study.times[:, None] * kinds)
        by_person = people @ by_unit
        found = moments(by_person)
        if columns.size:
            unexplained = by_person - of_levels @ (to_coefficients @ by_person)
            of_spreads = of_levels[:, 1:].T @ unexplained**2
            found["effects"] = np.concatenate([columns.T @ by_unit, of_spreads]).ravel()
        return found

    unit, syllogism = _trials_asked(answers)
    simulated = []
    for part in draws.thinned(SIMULATED_STUDIES).in_chunks(max(1, TRIALS_AT_ONCE // len(unit))):
        own = new_people(design, part, rng)
        for given in simulate_answers(model, design, own, unit, syllogism, rng):
            simulated.append(statistics(Answers(unit, syllogism, given, np.ones(len(unit)))))

    rows = {
        name: discrepancy(observed, np.array([study[name] for study in simulated]))
        for name, observed in statistics(answers).items()
    }
    table = pd.DataFrame.from_dict(rows, orient="index")
    # Counting the real study among the others keeps so few from giving a p of 0.
    return table.assign(p=(table.p * len(simulated) + 1) / (len(simulated) + 1))


def new_people(design: Design, draws: Draws, rng: np.random.Generator) -> np.ndarray:
    """Draws × people × size: coefficients for other people with the same variables."""
    expected = expected_coefficients(draws.fixed, design)
    return expected + rng.standard_normal(expected.shape) @ draws.root.mT


def simulate_answers(
    model: Model,
    design: Design,
    own: np.ndarray,
    unit: np.ndarray,
    syllogism: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Draws × trials: the position of an answer, for trials given by their unit and syllogism."""
    parameters = model.link(scores_of(design.within, own[:, design.owner]))
    given = np.empty((len(own), len(unit)), int)
    for position in np.unique(syllogism):
        asked = syllogism == position
        chances = model.rows[position](parameters[:, unit[asked]])
        luck = rng.random((*chances.shape[:-1], 1))
        given[:, asked] = (chances[..., :-1].cumsum(axis=-1) < luck).sum(axis=-1)
    return given


def _trials_asked(answers: Answers) -> tuple[np.ndarray, np.ndarray]:
    """The unit and the syllogism of each single trial."""
    cells, cell = np.unique(answers.unit * len(SYLLOGISMS) + answers.syllogism, return_inverse=True)
    times = np.rint(np.bincount(cell, answers.times)).astype(int)
    unit, syllogism = np.divmod(cells.repeat(times), len(SYLLOGISMS))
    return unit, syllogism


def _summing(owners: np.ndarray, n_owners: int) -> sparse.csc_array:
    """The matrix that adds up rows by their owners."""
    columns = np.arange(len(owners) + 1)
    return sparse.csc_array((np.ones(len(owners)), owners, columns), (n_owners, len(owners)))


@cache
def _tally_of_cell(answers: int) -> np.ndarray:
    """Syllogisms × answers × tallies: 1 in the tally that counts the answer."""
    one_answer_each = np.eye(len(SYLLOGISMS) * answers).reshape(-1, len(SYLLOGISMS), answers)
    return tallies_of(counting.count_kinds(one_answer_each)).reshape(len(SYLLOGISMS), answers, -1)
