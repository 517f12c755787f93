"""The contest of predictors of judgments, with each block held out in turn, and its result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from boundedmind import tables
from boundedmind.errors import InputError, choose
from boundedmind.intervals import TrialMean, gain_columns, trial_interval
from boundedmind.sampling.estimates.prediction.predictors import BASELINE, ENTRANTS
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.summaries import Summary

# More blocks than this are held out several at a time, which keeps the cost linear in trials.
MOST_FOLDS = 6
FOLDS_OF_ONE_BLOCK = 3


@dataclass(frozen=True, eq=False, repr=False)
class EstimateComparison(Summary):
    """How well some models predicted answers that they were not fitted to.

    models
        The names of the models to show.
    results
        For each model and for the baseline, a row for each trial.
    """

    study: Estimates
    models: tuple[str, ...]
    results: dict[str, pd.DataFrame]

    def scores(self, against: str = BASELINE) -> pd.DataFrame:
        """Each model's scores, best first, and its paired gains over another, with intervals.

        RMSE is in points and log loss in nats. A positive gain is better.
        """
        choose(against, self.results, "a model of this comparison")
        other = self.results[against]
        person = self.study.answers.person
        rows = {}
        for model in self.models:
            own = self.results[model]
            gain = _rmse_gain(own.error.to_numpy(), other.error.to_numpy(), person)
            rows[model] = {
                "rmse": _rmse(own.error),
                **dict(zip(["rmse_gain", "rmse_gain_low", "rmse_gain_high"], gain)),
                "log_loss": own.log_loss.mean(),
                **gain_columns("log_loss", (other.log_loss - own.log_loss).to_numpy(), person),
            }
        table = pd.DataFrame(rows).T.rename_axis("name")
        return table.sort_values("log_loss", kind="stable")

    def each_person(self) -> pd.DataFrame:
        """Each person's scores under each model."""
        by_person = self.predictions().groupby(["model", "person"], sort=False)
        scores = by_person.agg(rmse=("error", _rmse), log_loss=("log_loss", "mean"))
        return scores.rename_axis(["name", "person"])

    def predictions(self) -> pd.DataFrame:
        """One row for each model and trial: its guess, the error of that, and its log loss."""
        shown = {model: self.results[model] for model in self.models}
        return pd.concat(shown, names=["model", "trial"]).droplevel("trial").reset_index()

    def _heading(self) -> str:
        return (
            f"{self.study.name}: {self.study.sizes()}. Each block is held out in turn, and "
            "predicted from the other blocks"
        )

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {f"Scores, and gains over {BASELINE} with 95% intervals": self.scores()}

    def _values(self) -> dict[str, Any]:
        return {
            "data": self.study.name,
            "kind": "estimates",
            "n_participants": len(self.study.people),
            "n_trials": len(self.study.trials),
            "folds": self.results[BASELINE].fold.nunique(),
            "models": tables.records(self.scores()),
        }


def compare_estimates(
    study: Estimates, models: Sequence[str] = tuple(ENTRANTS)
) -> EstimateComparison:
    """Predict everyone's first block from their others, then the second, and so on."""
    for model in models:
        choose(model, ENTRANTS, "a model of ordinary judgments")
    fold, notices = _folds(study)
    answers = replace(study.answers, block=fold)
    held_out = [fold == number for number in np.unique(fold)]

    # The baseline is scored even if it was not chosen, because gains are measured from it.
    names = list(dict.fromkeys([*models, BASELINE]))
    jobs = [
        delayed(ENTRANTS[name])(answers[~is_held], answers[is_held])
        for name in names
        for is_held in held_out
    ]
    # The matrices are small, so a core for each job does more than all cores for each product.
    with threadpool_limits(1):
        predictions = iter(Parallel(n_jobs=-1, backend="threading")(jobs))

    trials = study.trials[["person", "block", "question", "estimate"]].assign(fold=fold + 1)
    results = {}
    for name in names:
        guess, chance = np.empty((2, len(trials)))
        for is_held in held_out:
            guess[is_held], chance[is_held] = next(predictions)
        error = guess - answers.estimate
        results[name] = trials.assign(guess=guess, error=error, log_loss=-np.log(chance))
    study = replace(study, notices=(*study.notices, *notices))
    return EstimateComparison(study, tuple(dict.fromkeys(models)), results)


def _folds(study: Estimates) -> tuple[np.ndarray, list[str]]:
    """Each trial's fold, and what should be known about them."""
    answers = study.answers
    if not answers.step.any():
        raise InputError(
            f"In {study.name}, nobody has two answers, so none can be predicted from the person's "
            "others. Check the ids, or name their column with --column person=HEADER."
        )
    fold = answers.block % MOST_FOLDS
    notices = []
    if answers.block.max() >= MOST_FOLDS:
        notices.append(f"There are many blocks, so they were dealt into {MOST_FOLDS} folds.")

    # A rare repetition makes no second block worth training on.
    in_first_block = answers.by_person(answers.block == 0)
    has_one_block = in_first_block > (1 - 1 / MOST_FOLDS) * answers.by_person()
    if has_one_block.any():
        n_parts = max(fold.max() + 1, FOLDS_OF_ONE_BLOCK if has_one_block.all() else 0)
        fold = np.where(has_one_block[answers.person], answers.step % n_parts, fold)
        notices.append(
            f"{has_one_block.sum():,} of {answers.n_people:,} people have hardly more than one "
            f"block. Their trials were dealt into {n_parts} parts, each held out in turn."
        )
    return fold, notices


def _rmse(errors: pd.Series | np.ndarray) -> float:
    return float(np.sqrt((errors**2).mean()))


def _rmse_gain(own: np.ndarray, other: np.ndarray, person: np.ndarray) -> TrialMean:
    """A difference of two roots is the difference of their squares over their sum."""
    squares_saved = other**2 - own**2
    if not squares_saved.any():
        return TrialMean(0, 0, 0)
    return trial_interval(squares_saved / (_rmse(own) + _rmse(other)), person)
