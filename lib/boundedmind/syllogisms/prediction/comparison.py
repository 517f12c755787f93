"""The result of a contest: held-out probabilities for every trial, and the tables made of them."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd

from boundedmind import datasets, tables
from boundedmind.errors import choose
from boundedmind.intervals import TrialMean as TrialMean
from boundedmind.intervals import trial_interval as trial_interval
from boundedmind.provenance import Provenance, lead_json, lead_sentences, lead_text
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.prediction import scoring
from boundedmind.syllogisms.prediction.entrants import BASELINE, NOT_THEORIES
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism

MEASURES = {"accuracy": scoring.accuracy, "log_loss": scoring.log_loss}
LOWER_IS_BETTER = ("log_loss",)

STEPS_IN_A_BLOCK = 8
CALIBRATION_BINS = 10
NOTE_WIDTH = 76


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """How well some models predicted people whom they were not fitted to.

    people
        The trials of `study`, as the models saw them.
    fold
        The fold in which each person was held out, or -1 if they were only trained on.
    models
        The names of the models to show.
    results
        What `scoring.cross_validate` gave for each model and for the baseline.
    settings
        The options of the comparison, for its JSON.
    """

    study: Study
    people: Sequences
    fold: np.ndarray
    models: tuple[str, ...]
    results: dict[str, tuple[np.ndarray, np.ndarray]]
    settings: dict[str, Any]
    notices: tuple[str, ...] = ()

    @property
    def provenance(self) -> Provenance | None:
        """The columns and rows that the data were read from."""
        return self.study.provenance

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The trials that were scored, person by person, with each one's step and fold.

        The added columns start with an underscore, so that they hide none of the study's own.
        """
        assert self.study.trials is not None
        person, _ = pd.factorize(self.study.trials.person)
        trials = self.study.trials.assign(_person=person).sort_values("_person", kind="stable")

        given = self.people.given
        _, earlier_trials = np.nonzero(given)
        labels = list(ANSWERS[self.people.n_answers])
        trials = trials.assign(
            answer=pd.Categorical.from_codes(self.people.answers[given], labels),
            _step=earlier_trials + 1,
            _fold=self.fold[trials._person],
        )
        return trials[trials._fold > scoring.TRAINING_ONLY]

    def chances(self, model: str, adapt: bool = True) -> np.ndarray:
        """Trials × answers: the probabilities that a model gave."""
        choose(model, self.results, "a model of this comparison")
        adapting, fixed = self.results[model]
        if adapt:
            return adapting
        return fixed[self.trials._fold, self._syllogisms]

    def measure(self, name: str, model: str, adapt: bool = True) -> np.ndarray:
        """Each trial's "accuracy" or "log_loss"."""
        return MEASURES[name](self.chances(model, adapt), self._answers)

    def scores(self, adapt: bool = True, against: str = BASELINE) -> pd.DataFrame:
        """Each model's scores, best first, and its paired gains over another, with intervals.

        A positive gain is better, for log loss too.
        """
        person = self.trials._person.to_numpy()
        rows: dict[str, dict[str, float]] = {model: {} for model in self.models}
        for name in MEASURES:
            other = self.measure(name, against, adapt)
            for model, row in rows.items():
                own = self.measure(name, model, adapt)
                gains = other - own if name in LOWER_IS_BETTER else own - other
                # A model's gain over itself is known exactly.
                gain = TrialMean(0, 0, 0) if model == against else trial_interval(gains, person)
                row[name] = own.mean()
                row[f"{name}_gain"] = gain.mean
                row[f"{name}_gain_low"] = gain.low
                row[f"{name}_gain_high"] = gain.high
        table = pd.DataFrame(rows).T.rename_axis("name")
        return table.sort_values("log_loss", kind="stable")

    def by(self, what: str) -> pd.DataFrame:
        """Scores by "validity", "figure", "step" (trials seen, in eights), or a column of yours."""
        labels = self._labels(what)
        parts = {model: self._measures(model).groupby(labels).mean() for model in self.models}
        return pd.concat(parts, names=["name", what])

    def each_person(self) -> pd.DataFrame:
        """Each person's scores under each model."""
        ids = self.trials.person.to_numpy()
        parts = {
            model: self._measures(model).groupby(ids, sort=False).mean() for model in self.models
        }
        return pd.concat(parts, names=["name", "person"])

    def best_theories(self) -> pd.DataFrame:
        """For each person, the theory with the least log loss, and its lead over the next."""
        losses = self.each_person().log_loss.unstack("name", sort=False)
        losses = losses.drop(columns=list(NOT_THEORIES), errors="ignore")
        if len(losses.columns) < 2:
            return pd.DataFrame(columns=["theory", "log_loss", "lead"]).rename_axis("person")
        best, second, *_ = np.sort(losses, axis=1).T
        return pd.DataFrame(
            {"theory": losses.idxmin(axis=1), "log_loss": best, "lead": second - best}
        )

    def calibration(self) -> pd.DataFrame:
        """For each tenth of predicted probability, how often those answers were given."""
        was_given = self._answers[:, None] == np.arange(self.people.n_answers)
        parts = {
            model: _calibration_bins(self.chances(model).ravel(), was_given.ravel())
            for model in self.models
        }
        return pd.concat(parts, names=["name", "tenth"])

    def ceiling(self) -> pd.DataFrame:
        """The best possible accuracy's range, from the retest study and from any sittings."""
        stored = datasets.table("retest_agreement").set_index("answers").agreement
        agreements = {"retest study": stored[self.people.n_answers]}

        counts = self.people.counts()
        several_sittings = self.trials.sitting.nunique() > 1
        asked_again = counts.sum(axis=-1).max() > 1
        if several_sittings and asked_again:
            agreements["these data"] = scoring.agreement(counts)

        low = pd.Series(agreements)
        return pd.DataFrame({"low": low, "high": np.sqrt(low)}).rename_axis("from")

    def predictions(self) -> pd.DataFrame:
        """One row for each model, trial and way of predicting, with a column for each answer."""
        trials = self.trials
        known = pd.DataFrame(
            {
                "person": trials.person,
                "sitting": trials.sitting,
                "step": trials._step,
                "fold": trials._fold + 1,
                "syllogism": trials.syllogism,
                "answer": trials.answer,
            }
        )
        columns = [f"p_{answer}" for answer in ANSWERS[self.people.n_answers]]
        parts = {}
        for model in self.models:
            for adapt in (True, False):
                chances = pd.DataFrame(self.chances(model, adapt), known.index, columns)
                parts[model, adapt] = known.join(chances)
        table = pd.concat(parts, names=["model", "adapting", "trial"])
        return table.droplevel("trial").reset_index()

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        result = {
            "format_version": 1,
            "data": self.study.name,
            "n_participants": self.trials._person.nunique(),
            "n_trials": len(self.trials),
            **self.settings,
            "models": tables.records(self.scores()),
            "without_adapting": tables.records(self.scores(adapt=False)),
            "by_validity": tables.records(self.by("validity")),
            "by_figure": tables.records(self.by("figure")),
            "calibration": tables.records(self.calibration()),
            "ceiling": tables.records(self.ceiling()),
            "best_theories": tables.records(self.best_theories()),
            "notices": list(self.notices),
        }
        return lead_json(self.study.provenance, result)

    def __repr__(self) -> str:
        sizes = f"{self.trials._person.nunique():,} people, {len(self.trials):,} trials"
        lines = [f"{self.study.name}: {sizes}, {self.people.n_answers} answers, held out"]
        for title, table in self._printed_tables().items():
            if not table.empty:
                lines += ["", title, _as_text(table)]
        lines += [fill(f"Note: {notice}", NOTE_WIDTH) for notice in self.notices]
        return lead_text(self.study.provenance, "\n".join(lines))

    def _repr_html_(self) -> str:
        headers = {"accuracy": "Accuracy", "log_loss": "Log loss", "log_loss_gain": "Gain"}
        scores = self.scores()[list(headers)].rename(columns=headers).rename_axis(None)
        caption = (
            f"{self.study.name}: scores on {self.trials._person.nunique():,} held-out people. "
            "The gain is how much lower the log loss is than that of the most frequent answer."
        )
        lead = lead_sentences(self.study.provenance)
        return tables.result_as_html({caption: scores}, self.notices, lead)

    @property
    def _syllogisms(self) -> np.ndarray:
        """Each trial's position in `SYLLOGISMS`."""
        return self.trials.syllogism.cat.codes.to_numpy()

    @property
    def _answers(self) -> np.ndarray:
        """The position of each trial's answer among the columns of `chances`."""
        return self.trials.answer.cat.codes.to_numpy()

    def _measures(self, model: str) -> pd.DataFrame:
        """Trials × measures, for a model that adapts."""
        return pd.DataFrame({name: self.measure(name, model) for name in MEASURES})

    def _labels(self, what: str) -> np.ndarray:
        """The group into which `by` puts each trial."""
        if what == "validity":
            validities = np.array([_validity(syllogism) for syllogism in SYLLOGISMS])
            return validities[self._syllogisms]
        if what == "figure":
            figures = np.array([syllogism.figure for syllogism in SYLLOGISMS])
            return figures[self._syllogisms]
        if what == "step":
            # A block goes by the number of its last step.
            block = np.ceil(self.trials._step.to_numpy() / STEPS_IN_A_BLOCK).astype(int)
            return block * STEPS_IN_A_BLOCK
        return self.study.column(what).loc[self.trials.index].to_numpy()

    def _printed_tables(self) -> dict[str, pd.DataFrame]:
        """The tables of the printed summary, by title."""
        by_validity = self.by("validity").accuracy.unstack(sort=False)
        by_figure = self.by("figure").accuracy.unstack(sort=False)
        followers = self.best_theories().theory.value_counts()
        return {
            f"Adapting to each person; gains over {BASELINE}, with 95% intervals": self.scores(),
            "Without adapting": self.scores(adapt=False),
            "Accuracy by validity and by figure": pd.concat([by_validity, by_figure], axis=1),
            "Calibration: mean gap between predicted and observed": _mean_gaps(self.calibration()),
            "Each person's best theory": followers.to_frame("people").T,
            "The best possible accuracy": self.ceiling(),
        }


def _validity(syllogism: Syllogism) -> str:
    """Whether anything follows from a syllogism, in words."""
    return "no valid conclusion" if NVC in valid_answers(syllogism) else "valid"


def _calibration_bins(predicted: np.ndarray, observed: np.ndarray) -> pd.DataFrame:
    """The means of both in each bin of predicted probability that is not empty, and its size."""
    # A probability of exactly 1 belongs to the last bin.
    bins = (predicted * CALIBRATION_BINS).astype(int).clip(max=CALIBRATION_BINS - 1)
    sizes = pd.Series(np.bincount(bins))
    table = pd.DataFrame(
        {
            "predicted": np.bincount(bins, weights=predicted) / sizes,
            "observed": np.bincount(bins, weights=observed) / sizes,
            "n": sizes,
        }
    )
    return table[sizes > 0]


def _mean_gaps(calibration: pd.DataFrame) -> pd.DataFrame:
    """Each model's gap between predicted and observed, averaged over its bins by their sizes."""
    gaps = (calibration.predicted - calibration.observed).abs()
    total_gap = (gaps * calibration.n).groupby("name").sum()
    total_size = calibration.n.groupby("name").sum()
    return (total_gap / total_size).sort_values().to_frame("gap")


def _as_text(table: pd.DataFrame) -> str:
    """A table as it is printed. A gain follows its measure, so its header need not repeat that."""
    short_headers = {}
    for name in MEASURES:
        short_headers[f"{name}_gain"] = "gain"
        short_headers[f"{name}_gain_low"] = "low"
        short_headers[f"{name}_gain_high"] = "high"
    table = table.rename(columns=short_headers).rename_axis(index=None, columns=None)
    return table.to_string(float_format="%.3f", na_rep="-")
