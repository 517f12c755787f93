"""The contest of predictors of sets on held-out people, and its result."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from boundedmind.errors import choose
from boundedmind.inference.contest import LOG_LOSS, Contest, Measure
from boundedmind.syllogisms.prediction import scoring
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.sets import ticks
from boundedmind.syllogisms.sets.prediction.predictors import BASELINE, ENTRANTS
from boundedmind.syllogisms.sets.prediction.protocols import IN_WORDS, PROTOCOLS
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.task import ANSWERS


class SetComparison(Contest):
    """How well some models predicted the sets of people whom they were not fitted to."""

    study: SelectAll

    BASELINE = BASELINE
    MEASURES = (Measure("jaccard", "jaccard", higher_is_better=True), LOG_LOSS)

    def _heading(self) -> str:
        seen = IN_WORDS[self.settings["protocol"]]
        return (
            f"{self.study.name}: {self.study.sizes()}. Each person is held out, and each trial "
            f"predicted from that person's {seen}"
        )


def compare_sets(
    study: SelectAll, models: Mapping[str, Predictor], fold: np.ndarray, protocol: str, seed: int
) -> SetComparison:
    """Predict the people of each fold from everyone else. `fold` has a number for each person."""
    choose(protocol, PROTOCOLS, "a protocol")
    people = study.sequences()
    trials = _scored_trials(study, fold)

    # The baseline is scored even if it was not chosen, because gains are measured from it.
    results = {}
    for name, predictor in {BASELINE: ENTRANTS[BASELINE], **models}.items():
        chances, _ = scoring.cross_validate(predictor, people, fold, seed, PROTOCOLS[protocol])
        scoring.check_probabilities(name, chances)
        results[name] = _with_scores(trials, chances, study.n_answers)
    settings = {
        "kind": "select_all",
        "answers": study.n_answers,
        "folds": int(fold.max()) + 1,
        "protocol": protocol,
        "seed": seed,
    }
    return SetComparison(study, tuple(models), results, settings)


def _scored_trials(study: SelectAll, fold: np.ndarray) -> pd.DataFrame:
    """The trials of those who are held out, each with its step and fold, counted from 1."""
    trials = study.trials[["person", "syllogism", "ticked"]].copy()
    person, _ = pd.factorize(trials.person)
    trials.insert(1, "step", trials.groupby(person).cumcount() + 1)
    trials.insert(2, "fold", fold[person] + 1)
    return trials[fold[person] > scoring.TRAINING_ONLY]


def _with_scores(trials: pd.DataFrame, chances: np.ndarray, n_answers: int) -> pd.DataFrame:
    """The trials, and what probabilities of trials × sets made of them."""
    ticked = trials.ticked.cat.codes.to_numpy()
    guess = ticks.best_guess(chances)
    scored = trials.assign(
        guess=pd.Categorical.from_codes(guess, ticks.all_sets(n_answers)),
        jaccard=ticks.overlaps(n_answers)[guess, ticked],
        log_loss=scoring.log_loss(chances, ticked),
    )
    scored[[f"p_{answer}" for answer in ANSWERS[n_answers]]] = ticks.endorsement_rates(chances)
    return scored
