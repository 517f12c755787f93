"""The contest of predictors of sets on held-out people, and its result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from boundedmind import tables
from boundedmind.errors import choose
from boundedmind.intervals import gain_columns
from boundedmind.summaries import Summary
from boundedmind.syllogisms.prediction import scoring
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.sets import ticks
from boundedmind.syllogisms.sets.prediction.predictors import BASELINE, ENTRANTS
from boundedmind.syllogisms.sets.prediction.protocols import IN_WORDS, PROTOCOLS
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.task import ANSWERS

MEASURES = ["jaccard", "log_loss"]


@dataclass(frozen=True, eq=False, repr=False)
class SetComparison(Summary):
    """How well some models predicted the sets of people whom they were not fitted to.

    models
        The names of the models to show.
    results
        For each model and for the baseline, a row for each trial that was scored.
    settings
        The options of the comparison, for its JSON.
    """

    study: SelectAll
    models: tuple[str, ...]
    results: dict[str, pd.DataFrame]
    settings: dict[str, Any]

    def scores(self, against: str = BASELINE) -> pd.DataFrame:
        """Each model's scores, best first, and its paired gains over another, with intervals.

        A positive gain is better, for log loss too.
        """
        choose(against, self.results, "a model of this comparison")
        other = self.results[against]
        person, _ = pd.factorize(other.person)
        rows = {}
        for model in self.models:
            own = self.results[model]
            rows[model] = {
                "jaccard": own.jaccard.mean(),
                **gain_columns("jaccard", (own.jaccard - other.jaccard).to_numpy(), person),
                "log_loss": own.log_loss.mean(),
                **gain_columns("log_loss", (other.log_loss - own.log_loss).to_numpy(), person),
            }
        table = pd.DataFrame(rows).T.rename_axis("name")
        return table.sort_values("log_loss", kind="stable")

    def each_person(self) -> pd.DataFrame:
        """Each person's scores under each model."""
        by_person = self.predictions().groupby(["model", "person"], sort=False)
        return by_person[MEASURES].mean().rename_axis(["name", "person"])

    def predictions(self) -> pd.DataFrame:
        """One row for each model and trial: its guess, its scores, and each answer's chance."""
        shown = {model: self.results[model] for model in self.models}
        return pd.concat(shown, names=["model", "trial"]).droplevel("trial").reset_index()

    def _heading(self) -> str:
        seen = IN_WORDS[self.settings["protocol"]]
        return (
            f"{self.study.name}: {self.study.sizes()}. Each person is held out, and each trial "
            f"predicted from that person's {seen}"
        )

    def _tables(self) -> dict[str, pd.DataFrame]:
        return {f"Scores, and gains over {BASELINE} with 95% intervals": self.scores()}

    def _values(self) -> dict[str, Any]:
        scored = self.results[BASELINE]
        return {
            "data": self.study.name,
            "kind": "select_all",
            "n_participants": scored.person.nunique(),
            "n_trials": len(scored),
            **self.settings,
            "models": tables.records(self.scores()),
        }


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
