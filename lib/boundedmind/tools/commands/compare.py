"""`compare`: theories and predictors, scored on held-out people."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.fitting.holdout import folds
from boundedmind.syllogisms.prediction import entrants, habits, scoring
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.theory import Theory
from boundedmind.tools import theories
from boundedmind.tools.commands.seeds import check_seed
from boundedmind.tools.outputs import check_output, write_csv
from boundedmind.tools.readers.sheets import Source
from boundedmind.tools.readers.syllogisms import read

N_FOLDS = 10
DEFAULT_NOISE = "uniform"
# With fewer people than this, their differences say little about anyone else's.
FEW_PEOPLE = 5
# The one fold of a comparison in which the people to hold out are named.
TEST_FOLD = 0


def compare(
    data: Source | Study,
    models: Any = None,
    *,
    answers: int | None = None,
    noise: str = DEFAULT_NOISE,
    test: Collection[str] | None = None,
    seed: int = 0,
    export: str | Path | None = None,
    **reading: Any,
) -> Comparison:
    """Score models on ten folds of people, with and without adapting to each person.

    `models` are built-in names, "FILE.py:NAME" or `Theory` objects, or map your own names to
    models (see `entrants.entries`). By default all built-in ones enter. `noise` is how a theory
    that only lists answers lapses. `test` holds out just these ids in place of the folds.
    `export` names a CSV file for every trial's probabilities. Other options go to `read`.

    >>> trials = pd.DataFrame({"id": list("aabb"), "task": ["AA1", "EE1"] * 2})
    >>> result = compare(trials.assign(response=["Aac", "NVC"] * 2), ["logic", "guessing"])
    >>> result.scores().accuracy.round(3).to_dict()
    {'logic': 0.667, 'guessing': 0.111}
    """
    check_seed(seed)
    if export is not None:
        check_output(export, data)
    models = theories.for_comparing(models)
    study = read(data, need_trials=True, **reading)
    if answers is None and study.directed and (undirected := _without_directions(models)):
        answers = 5
        notice = f"Five answers are scored, since {undirected[0]} gives conclusions no direction."
        study = replace(study, notices=(*study.notices, notice))
    people = Sequences.of(study, answers)
    chosen = entrants.entries(models, people.n_answers, noise)
    baseline = entrants.entries(entrants.BASELINE, people.n_answers)
    if test is None:
        fold = folds(len(people), np.random.default_rng(seed), N_FOLDS)
    else:
        fold = _named_split(study, test)

    # The baseline is scored even if it was not chosen, because gains are measured from it.
    results: dict[str, tuple[np.ndarray, np.ndarray]] = {
        name: scoring.cross_validate(predictor, people, fold, seed)
        for name, predictor in (baseline | chosen).items()
    }
    for name, (adapting, _) in results.items():
        scoring.check_probabilities(name, adapting)
    settings = {
        "answers": people.n_answers,
        "folds": int(fold.max()) + 1,
        "noise": noise,
        "seed": seed,
    }
    notices = (*study.notices, *_notices(fold, chosen, named_split=test is not None))
    if noise != DEFAULT_NOISE and not entrants.takes_noise(models):
        notices += ("--noise has no effect: none of these models is a theory that lapses.",)
    result = Comparison(study, people, fold, tuple(chosen), results, settings, notices)
    if export is not None:
        write_csv(result.predictions(), export)
    return result


def _without_directions(models: Mapping[str, Any] | None) -> list[str]:
    """The names of theories that speak of five answers only."""
    own = {name: model for name, model in (models or {}).items() if isinstance(model, Theory)}
    return [name for name, theory in own.items() if len(theory.answers) == 5]


def _named_split(study: Study, test: Collection[str]) -> np.ndarray:
    """Each person's fold, when just these ids are held out and the others only trained on."""
    ids = pd.Index(study.column("person").unique())
    held_out = [str(person) for person in test]
    for person in held_out:
        if person not in ids:
            raise InputError(
                f'{study.name} has no person "{person}". Give ids as they are written.'
            )
    if not 0 < len(set(held_out)) < len(ids):
        raise InputError("Hold out at least one person, and leave at least one to train on.")
    return np.where(ids.isin(held_out), TEST_FOLD, scoring.TRAINING_ONLY)


def _notices(fold: np.ndarray, models: Collection[str], named_split: bool) -> list[str]:
    """Where a study's size made the comparison depart from what one would expect."""
    notices = []
    n_people = len(fold)
    if not named_split and n_people < N_FOLDS:
        notices.append(f"With only {n_people} people, the comparison holds out one at a time.")
    n_scored = np.count_nonzero(fold > scoring.TRAINING_ONLY)
    if n_scored < FEW_PEOPLE:
        notices.append(
            f"Intervals over only {n_scored} people are not to be trusted. There is none where "
            "these people do not differ."
        )

    trained_on_in_first_fold = np.count_nonzero(fold != 0)
    if "habits" in models and trained_on_in_first_fold > habits.MAX_PEOPLE:
        notices.append(
            f"In each fold, habits is trained on {habits.MAX_PEOPLE:,} of the other people, drawn "
            "at random. Everyone is scored."
        )
    return notices
