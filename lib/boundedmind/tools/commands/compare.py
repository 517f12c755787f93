"""`compare`: theories and predictors, scored on held-out people."""

from collections.abc import Collection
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
from boundedmind.tools.outputs import check_output, write_csv
from boundedmind.tools.readers.sheets import Source
from boundedmind.tools.readers.syllogisms import read


def compare(
    data: Source | Study,
    models: entrants.Entries = None,
    *,
    answers: int | None = None,
    noise: str = "uniform",
    test: Collection[str] | None = None,
    seed: int = 0,
    export: str | Path | None = None,
    **reading: Any,
) -> Comparison:
    """Score models on ten folds of people, with and without adapting to each person.

    `models` are names, or map your own names to models (see `entrants.entries`); by default all
    enter. `noise` is how a theory lapses. `test` holds out just these ids in place of the folds.
    `export` names a CSV file for every trial's probabilities. Other options go to `read`.

    >>> trials = pd.DataFrame({"id": list("aabb"), "task": ["AA1", "EE1"] * 2})
    >>> result = compare(trials.assign(response=["Aac", "NVC"] * 2), ["logic", "guessing"])
    >>> result.scores().accuracy.round(3).to_dict()
    {'logic': 0.667, 'guessing': 0.111}
    """
    if seed < 0:
        raise InputError("Give a seed of 0 or more.")
    if export is not None:
        check_output(export, data)
    study = read(data, need_trials=True, **reading)
    people = Sequences.of(study, answers)
    chosen = entrants.entries(models, people.n_answers, noise)
    baseline = entrants.entries(entrants.BASELINE, people.n_answers)
    fold = folds(len(people), np.random.default_rng(seed)) if test is None else _split(study, test)

    notices = list(study.notices)
    if test is None and len(people) < 10:
        notices.append(f"With only {len(people)} people, the comparison holds out one at a time.")
    if "habits" in chosen and (fold != 0).sum() > habits.MAX_PEOPLE:
        notices.append(
            f"In each fold, habits is trained on {habits.MAX_PEOPLE:,} of the other people, drawn "
            "at random. Everyone is scored."
        )
    results = {
        name: scoring.cross_validate(predictor, people, fold, seed)
        for name, predictor in (baseline | chosen).items()
    }
    settings = {"answers": people.n_answers, "folds": int(fold.max()) + 1}
    about = settings | {"noise": noise, "seed": seed}
    result = Comparison(study, people, fold, tuple(chosen), results, about, tuple(notices))
    if export is not None:
        write_csv(result.predictions(), export)
    return result


def _split(study: Study, test: Collection[str]) -> np.ndarray:
    ids, held = pd.Index(study.column("person").unique()), [str(person) for person in test]
    if unknown := [person for person in held if person not in ids]:
        raise InputError(
            f'{study.name} has no person "{unknown[0]}". Give ids as they are written.'
        )
    if not 0 < len(set(held)) < len(ids):
        raise InputError("Hold out at least one person, and leave at least one to train on.")
    return np.where(ids.isin(held), 0, -1)
