"""The result of a contest: held-out probabilities for every trial, and the tables made of them."""

from dataclasses import dataclass
from functools import cached_property
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from boundedmind import datasets
from boundedmind.errors import choose
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.prediction import entrants, scoring
from boundedmind.syllogisms.prediction.entrants import BASELINE
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS

MEASURES = {"accuracy": scoring.accuracy, "log_loss": scoring.log_loss}


def trial_interval(values: np.ndarray, person: np.ndarray) -> tuple[float, float, float]:
    """The mean over trials with a 95% interval that takes people, not trials, as independent."""
    mean, n = float(values.mean()), np.count_nonzero(np.bincount(person))
    if n < 2:
        return mean, np.nan, np.nan
    totals = np.bincount(person, values - mean)
    half = stdtrit(n - 1, 0.975) * np.sqrt(totals @ totals * n / (n - 1)) / len(values)
    return mean, mean - half, mean + half


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """`results` holds what `scoring.cross_validate` gave for each model and for the baseline."""

    study: Study
    people: Sequences
    fold: np.ndarray
    models: tuple[str, ...]
    results: dict[str, tuple[np.ndarray, np.ndarray]]
    settings: dict[str, Any]
    notices: tuple[str, ...] = ()

    @cached_property
    def trials(self) -> pd.DataFrame:
        """The trials that were scored, person by person, with each one's step and fold."""
        assert self.study.trials is not None
        person = pd.factorize(self.study.trials.person)[0]
        trials = self.study.trials.assign(_person=person).sort_values("_person", kind="stable")
        given = self.people.given
        names = list(ANSWERS[self.people.n_answers])
        return trials.assign(
            answer=pd.Categorical.from_codes(self.people.answers[given], names),
            _step=np.nonzero(given)[1] + 1,
            _fold=self.fold[trials._person],
        ).loc[lambda t: t._fold >= 0]

    def chances(self, model: str, adapt: bool = True) -> np.ndarray:
        """Trials × answers."""
        choose(model, self.results, "a model of this comparison")
        adapting, fixed = self.results[model]
        return adapting if adapt else fixed[self.trials._fold, self.trials.syllogism.cat.codes]

    def measure(self, name: str, model: str, adapt: bool = True) -> np.ndarray:
        """Each trial's "accuracy" or "log_loss"."""
        return MEASURES[name](self.chances(model, adapt), self.trials.answer.cat.codes.to_numpy())

    def scores(self, adapt: bool = True, against: str = BASELINE) -> pd.DataFrame:
        """Each model's scores, best first, and its paired gains over another, with intervals.

        A positive gain is better, for log loss too.
        """
        person = self.trials._person.to_numpy()
        rows: dict[str, dict[str, float]] = {}
        other = {name: self.measure(name, against, adapt) for name in MEASURES}
        for model in self.models:
            rows[model] = row = {}
            for name, sign in {"accuracy": 1, "log_loss": -1}.items():
                own = self.measure(name, model, adapt)
                gain = trial_interval(sign * (own - other[name]) + 0.0, person)
                row[name] = own.mean()
                row |= dict(zip((f"{name}_gain{end}" for end in ("", "_low", "_high")), gain))
        return pd.DataFrame(rows).T.rename_axis("name").sort_values("log_loss", kind="stable")

    def by(self, what: str) -> pd.DataFrame:
        """Scores by "validity", "figure", "step" (trials seen, in eights), or a column of yours."""
        syllogism = self.trials.syllogism.cat.codes.to_numpy()
        if what == "validity":
            valid = np.array([valid_answers(s) != (NVC,) for s in SYLLOGISMS])
            labels = np.where(valid, "valid", "no valid conclusion")[syllogism]
        elif what == "figure":
            labels = np.array([s.figure for s in SYLLOGISMS])[syllogism]
        elif what == "step":
            labels = (self.trials._step.to_numpy() + 7) // 8 * 8
        else:
            labels = self.study.column(what).loc[self.trials.index].to_numpy()
        parts = {model: self._each(model).groupby(labels).mean() for model in self.models}
        return pd.concat(parts, names=["name", what])

    def each_person(self) -> pd.DataFrame:
        """Each person's scores under each model."""
        ids = self.trials.person.to_numpy()
        parts = {model: self._each(model).groupby(ids, sort=False).mean() for model in self.models}
        return pd.concat(parts, names=["name", "person"])

    def best_theories(self) -> pd.DataFrame:
        """For each person, the theory with the least log loss, and its lead over the next."""
        loss = self.each_person().log_loss.unstack("name", sort=False)
        loss = loss.drop(columns=list(entrants.NOT_THEORIES), errors="ignore")
        if loss.shape[1] < 2:
            return pd.DataFrame(columns=["theory", "log_loss", "lead"]).rename_axis("person")
        best, second = np.sort(loss, axis=1)[:, :2].T
        return pd.DataFrame(
            {"theory": loss.idxmin(axis=1), "log_loss": best, "lead": second - best}
        )

    def calibration(self) -> pd.DataFrame:
        """For each tenth of predicted probability, how often those answers were given."""
        given = np.eye(self.people.n_answers, dtype=bool)[self.trials.answer.cat.codes].ravel()
        parts = {}
        for model in self.models:
            said = self.chances(model).ravel()
            tenth = (said * 10).astype(int).clip(max=9)
            n = pd.Series(np.bincount(tenth))
            sums = {"predicted": np.bincount(tenth, said), "observed": np.bincount(tenth, given)}
            parts[model] = pd.DataFrame(sums).div(n, axis=0).assign(n=n).dropna()
        return pd.concat(parts, names=["name", "tenth"])

    def ceiling(self) -> pd.DataFrame:
        """The best possible accuracy's range, from the retest study and from any sittings."""
        stored = datasets.table("retest_agreement").set_index("answers").agreement
        low = {"retest study": stored[self.people.n_answers]}
        counts = self.people.counts()
        if self.trials.sitting.nunique() > 1 and counts.sum(axis=-1).max() > 1:
            low["these data"] = scoring.agreement(counts)
        return pd.DataFrame({"low": low}).assign(high=lambda f: f.low**0.5).rename_axis("from")

    def predictions(self) -> pd.DataFrame:
        """One row for each model, trial and way of predicting, with a column for each answer."""
        known = self.trials[["person", "sitting", "_step", "_fold", "syllogism", "answer"]]
        known = known.rename(columns=lambda c: c.lstrip("_")).assign(fold=known._fold + 1)
        columns = [f"p_{answer}" for answer in ANSWERS[self.people.n_answers]]
        parts = {
            (model, adapt): known.join(
                pd.DataFrame(self.chances(model, adapt), known.index, columns)
            )
            for model in self.models
            for adapt in (True, False)
        }
        return pd.concat(parts, names=["model", "adapting"]).droplevel(2).reset_index()

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""

        def records(table: pd.DataFrame) -> list[dict[str, Any]]:
            table = table.reset_index()
            return table.astype(object).where(table.notna(), None).to_dict("records")

        return {
            "format_version": 1,
            "data": self.study.name,
            "n_participants": self.trials._person.nunique(),
            "n_trials": len(self.trials),
            **self.settings,
            "models": records(self.scores()),
            "without_adapting": records(self.scores(adapt=False)),
            **{f"by_{what}": records(self.by(what)) for what in ("validity", "figure")},
            "calibration": records(self.calibration()),
            "ceiling": records(self.ceiling()),
            "best_theories": records(self.best_theories()),
            "notices": list(self.notices),
        }

    def __repr__(self) -> str:
        sizes = f"{self.trials._person.nunique():,} people, {len(self.trials):,} trials"
        best = self.best_theories().theory.value_counts().rename("people").to_frame().T
        both = {what: self.by(what).accuracy.unstack(sort=False) for what in ("validity", "figure")}
        tables = {
            f"Adapting to each person; gains over {BASELINE}, with 95% intervals": self.scores(),
            "Without adapting": self.scores(adapt=False),
            "Accuracy by validity and by figure": pd.concat(both.values(), axis=1),
            "Calibration: mean gap between predicted and observed": self._gaps(),
            "Each person's best theory": best,
            "The best possible accuracy": self.ceiling(),
        }
        lines = [f"{self.study.name}: {sizes}, {self.people.n_answers} answers, held out"]
        for title, table in tables.items():
            table = table.rename(columns=lambda c: c.split("_")[-1] if "_gain" in str(c) else c)
            text = table.rename_axis(index=None, columns=None).to_string(float_format="%.3f")
            lines += [] if table.empty else [f"\n{title}\n{text}"]
        return "\n".join([*lines, *(fill(f"Note: {notice}", 76) for notice in self.notices)])

    def _each(self, model: str) -> pd.DataFrame:
        return pd.DataFrame({name: self.measure(name, model) for name in MEASURES})

    def _gaps(self) -> pd.DataFrame:
        bins = self.calibration()
        sums = (
            bins.assign(gap=(bins.predicted - bins.observed).abs() * bins.n).groupby("name").sum()
        )
        return (sums.gap / sums.n).sort_values().to_frame("gap")
