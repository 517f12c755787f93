"""`compare`: theories and predictors, scored on held-out people."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, choose
from boundedmind.sampling.estimates.prediction.comparison import (
    EstimateComparison,
    compare_estimates,
)
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.syllogisms.fitting.holdout import folds
from boundedmind.syllogisms.prediction import entrants, habits, scoring
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.sets.prediction import habits as set_habits
from boundedmind.syllogisms.sets.prediction import predictors as set_predictors
from boundedmind.syllogisms.sets.prediction.comparison import SetComparison, compare_sets
from boundedmind.syllogisms.sets.prediction.protocols import PROTOCOLS
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.theory import Theory
from boundedmind.tools import theories
from boundedmind.tools.commands import other_kinds
from boundedmind.tools.commands.seeds import check_seed
from boundedmind.tools.outputs import check_output, write_csv
from boundedmind.tools.readers.kinds import Data, read_any, refuse_options

N_FOLDS = 10
# A trial has 511 possible sets, which makes each fold several times slower.
N_FOLDS_FOR_SETS = 4
DEFAULT_NOISE = "uniform"
DEFAULT_PROTOCOL = "adaption"
# With fewer people than this, their differences say little about anyone else's.
FEW_PEOPLE = 5
# The one fold of a comparison in which the people to hold out are named.
TEST_FOLD = 0


def compare(
    data: Data,
    models: Any = None,
    *,
    answers: int | None = None,
    noise: str = DEFAULT_NOISE,
    test: Collection[str] | None = None,
    seed: int = 0,
    export: str | Path | None = None,
    protocol: str = DEFAULT_PROTOCOL,
    **reading: Any,
) -> Any:
    """Score models on ten folds of people, with and without adapting to each person.

    `models` are built-in names, "FILE.py:NAME" or `Theory` objects, or map your own names to
    models (see `entrants.entries`). By default all built-in ones enter. `noise` is how a theory
    that only lists answers lapses. `test` holds out just this id, or these, in place of the folds.
    `export` names a CSV file for every trial's probabilities. Other options go to `read`.

    The result is a `Comparison`. Select-all answers give a `SetComparison` over four folds, and
    with the `protocol` "coverage" a model sees all of a person's other answers, later ones too.
    Ordinary judgments give an `EstimateComparison`, in which each block is held out in turn.

    >>> trials = pd.DataFrame({"id": list("aabb"), "task": ["AA1", "EE1"] * 2})
    >>> result = compare(trials.assign(response=["Aac", "NVC"] * 2), ["logic", "guessing"])
    >>> result.scores().accuracy.round(3).to_dict()
    {'logic': 0.667, 'guessing': 0.111}
    """
    check_seed(seed)
    choose(protocol, PROTOCOLS, "a protocol")
    if export is not None:
        check_output(export, data)
    models = theories.for_comparing(models)
    study = read_any(data, need_trials=True, **reading)
    result: Comparison | SetComparison | EstimateComparison
    if isinstance(study, Study):
        if protocol != DEFAULT_PROTOCOL:
            raise InputError(f"--protocol {protocol} is for select-all answers. Leave it out.")
        result = _compare_single_answers(study, models, answers, noise, test, seed)
    elif isinstance(study, SelectAll):
        refuse_options(SelectAll, {"noise": noise != DEFAULT_NOISE})
        result = _compare_select_all(study.with_answers(answers), models, test, protocol, seed)
    else:
        unfit = {"noise": noise != DEFAULT_NOISE, "protocol": protocol != DEFAULT_PROTOCOL}
        refuse_options(Estimates, unfit | {"answers": answers, "test": test})
        result = _compare_judgments(study, models, seed)
    if export is not None:
        write_csv(result.predictions(), export)
    return result


def _compare_single_answers(
    study: Study,
    models: Mapping[str, Any] | None,
    answers: int | None,
    noise: str,
    test: Collection[str] | None,
    seed: int,
) -> Comparison:
    if answers is None and study.directed and (undirected := _without_directions(models)):
        answers = 5
        notice = f"Five answers are scored, since {undirected[0]} gives conclusions no direction."
        study = replace(study, notices=(*study.notices, notice))
    people = Sequences.of(study, answers)
    chosen = entrants.entries(models, people.n_answers, noise)
    baseline = entrants.entries(entrants.BASELINE, people.n_answers)
    fold = _folds(study.name, study.column("person"), test, seed, N_FOLDS)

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
    notices = (*study.notices, *_notices(fold, chosen, test is not None, habits.MAX_PEOPLE))
    if noise != DEFAULT_NOISE and not entrants.takes_noise(models):
        notices += ("--noise has no effect: none of these models is a theory that lapses.",)
    return Comparison(study, people, fold, tuple(chosen), results, settings, notices)


def _compare_select_all(
    study: SelectAll,
    models: Mapping[str, Any] | None,
    test: Collection[str] | None,
    protocol: str,
    seed: int,
) -> SetComparison:
    chosen = dict(set_predictors.ENTRANTS)
    if models is not None:
        chosen = {name: set_predictors.as_predictor(name, model) for name, model in models.items()}
    _check_some_model(chosen)
    fold = _folds(study.name, study.trials.person, test, seed, N_FOLDS_FOR_SETS)
    notices = _notices(fold, chosen, test is not None, set_habits.MAX_PEOPLE)
    return compare_sets(other_kinds.with_notices(study, *notices), chosen, fold, protocol, seed)


def _compare_judgments(
    study: Estimates, models: Mapping[str, Any] | None, seed: int
) -> EstimateComparison:
    study = other_kinds.with_notices(study, *other_kinds.on_idle_seed(seed))
    if models is None:
        return compare_estimates(study)
    _check_some_model(models)
    for name, model in models.items():
        if model != name:
            raise InputError(f"{name} cannot predict probability judgments. Name a built-in model.")
    return compare_estimates(study, list(models))


def _check_some_model(models: Collection[str]) -> None:
    if not models:
        raise InputError("Name at least one model, or leave out --models.")


def _without_directions(models: Mapping[str, Any] | None) -> list[str]:
    """The names of theories that speak of five answers only."""
    own = {name: model for name, model in (models or {}).items() if isinstance(model, Theory)}
    return [name for name, theory in own.items() if len(theory.answers) == 5]


def _folds(
    name: str, person: pd.Series, test: Collection[str] | None, seed: int, n_folds: int
) -> np.ndarray:
    """Each person's fold. With `test`, just these ids are held out and the others trained on."""
    ids = pd.Index(person.unique())
    if test is None:
        return folds(len(ids), np.random.default_rng(seed), n_folds)
    is_one_id = isinstance(test, str) or not isinstance(test, Iterable)
    held_out = [str(label) for label in ([test] if is_one_id else test)]
    for label in held_out:
        if label not in ids:
            raise InputError(f'{name} has no person "{label}". Give ids as they are written.')
    if not 0 < len(set(held_out)) < len(ids):
        raise InputError("Hold out at least one person, and leave at least one to train on.")
    return np.where(ids.isin(held_out), TEST_FOLD, scoring.TRAINING_ONLY)


def _notices(
    fold: np.ndarray, models: Collection[str], named_split: bool, most_for_habits: int
) -> list[str]:
    """Where a study's size made the comparison depart from what one would expect."""
    notices = []
    n_people = len(fold)
    if not named_split and n_people < N_FOLDS and n_people == fold.max() + 1:
        notices.append(f"With only {n_people} people, the comparison holds out one at a time.")
    n_scored = np.count_nonzero(fold > scoring.TRAINING_ONLY)
    if n_scored < FEW_PEOPLE:
        notices.append(
            f"Intervals over only {n_scored} people are not to be trusted. There is none where "
            "these people do not differ."
        )

    trained_on_in_first_fold = np.count_nonzero(fold != 0)
    if "habits" in models and trained_on_in_first_fold > most_for_habits:
        notices.append(
            f"In each fold, habits is trained on {most_for_habits:,} of the other people, drawn "
            "at random. Everyone is scored."
        )
    return notices
