"""The contest of predictors of judgments, with each block held out in turn, and its result."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from boundedmind.errors import InputError, choose
from boundedmind.inference.contest import LOG_LOSS, Contest, RootMeanSquare
from boundedmind.sampling.estimates.prediction.predictors import BASELINE, ENTRANTS
from boundedmind.sampling.estimates.study import Estimates

# More blocks than this are held out several at a time, which keeps the cost linear in trials.
MOST_FOLDS = 6
FOLDS_OF_ONE_BLOCK = 3


class EstimateComparison(Contest):
    """How well some models predicted answers that they were not fitted to. RMSE is in points."""

    study: Estimates

    BASELINE = BASELINE
    MEASURES = (RootMeanSquare("rmse", "error"), LOG_LOSS)

    def _heading(self) -> str:
        return (
            f"{self.study.name}: {self.study.sizes()}. Each block is held out in turn, and "
            "predicted from the other blocks"
        )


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
    settings = {"kind": "estimates", "folds": len(held_out)}
    shown = tuple(dict.fromkeys(models))
    return EstimateComparison(study.with_notices(*notices), shown, results, settings)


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
