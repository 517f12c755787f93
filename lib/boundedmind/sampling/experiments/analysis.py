"""The paper's analyses, as one pipeline for simulated, read-off and anyone's own trials."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

UNPACKED = ("typical", "atypical")
QUESTIONS = ("q1", "q2")


def one_sample(values: pd.Series) -> dict[str, float]:
    """A mean with its standard error and two-sided t-test against zero."""
    values = values.dropna()
    n, error = len(values), values.sem()
    t = values.mean() / error if error > 0 else np.nan
    p = 2 * stats.t.sf(abs(t), n - 1)
    return {"effect": values.mean(), "error": error, "t": t, "p": p, "n": n}


def correlation(x: pd.Series, y: pd.Series) -> dict[str, float]:
    """Pearson's r with its p-value, on the rows where both are known."""
    both = pd.concat([x, y], axis=1).dropna()
    defined = len(both) > 2 and (both.nunique() > 1).all()
    r, p = stats.pearsonr(*both.to_numpy().T) if defined else (np.nan, np.nan)
    return {"r": r, "p": p, "n": len(both)}


@dataclass(frozen=True, eq=False)
class Analysis:
    """The analyses of one experiment's trials, or of any part of them. Each is a table."""

    trials: pd.DataFrame

    def where(self, **values: object) -> "Analysis":
        """The same analyses on the trials that have these values."""
        chosen = (self.trials[list(values)] == pd.Series(values)).all(axis=1)
        return Analysis(self.trials[chosen])

    def means(self) -> pd.DataFrame:
        """The mean answer to each question, by the framing of the first."""
        return self.trials.groupby("framing")[list(QUESTIONS)].mean()

    def person_effects(self, question: str) -> pd.DataFrame:
        """Each participant's mean in an unpacked framing minus their mean when packed."""
        means = self.trials.pivot_table(question, "participant", "framing")
        means = means.reindex(columns=["packed", *UNPACKED])
        return means[list(UNPACKED)].sub(means["packed"], axis=0)

    def paired_tests(self) -> pd.DataFrame:
        """Paired t-tests against packed, over the participants who met both framings."""
        effects = {q: self.person_effects(q) for q in QUESTIONS}
        tests = {(q, f): one_sample(effects[q][f]) for q in QUESTIONS for f in UNPACKED}
        return pd.DataFrame(tests).T.rename_axis(["question", "framing"]).astype({"n": int})

    def centred(self, question: str, baseline: str = "packed") -> pd.Series:
        """Each answer minus the mean answer to the same question: when "packed", or in "all"."""
        trials = self.trials
        counted = trials[question].where((trials.framing == "packed") | (baseline == "all"))
        same = [trials["item"], trials["q2_relation"]] if question == "q2" else trials["item"]
        return trials[question] - counted.groupby(same).transform("mean")

    def carry_over(self) -> pd.DataFrame:
        """The bars of Figures 4, 6 and 8: Q2 against the packed mean, tested over participants."""
        gaps = self.centred("q2").groupby([self.trials.framing, self.trials.participant]).mean()
        tests = {f: one_sample(gaps[gaps.index.get_level_values(0) == f]) for f in UNPACKED}
        return pd.DataFrame(tests).T.rename_axis("framing").astype({"n": int})

    def mixed_model(self, question: str, baseline: str = "packed") -> pd.DataFrame:
        """Effects of unpacking, with crossed random intercepts for participants and items.

        With `baseline="packed"` they are contrasts with the packed framing. With "all" they are
        each framing's distance from the mean of all three.
        """
        from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

        data = self.trials.assign(y=self.centred(question, baseline)).dropna(subset="y")
        fixed = pd.get_dummies(data.framing, dtype=float)
        if baseline == "packed":
            fixed["packed"] = 1.0
        present = [framing for framing in UNPACKED if framing in fixed]
        if not present or min(data.participant.nunique(), data["item"].nunique()) < 2:
            return pd.DataFrame(
                np.nan, pd.Index(UNPACKED, name="framing"), ["effect", "error", "p"]
            )
        dummies = [pd.get_dummies(data[name], dtype=float) for name in ("participant", "item")]
        crossed = VCSpec(
            ["participant", "item"], [[list(d)] for d in dummies], [[d.to_numpy()] for d in dummies]
        )
        with warnings.catch_warnings():
            # Centring by item leaves the items' variance at its bound of 0, which is harmless.
            warnings.simplefilter("ignore")
            fit = MixedLM(data.y, fixed, np.zeros(len(data)), exog_vc=crossed).fit(method="powell")
            table = pd.DataFrame({"effect": fit.fe_params, "error": fit.bse_fe, "p": fit.pvalues})
        return table.reindex(list(UNPACKED)).rename_axis("framing")

    @cached_property
    def deviations(self) -> pd.DataFrame:
        """Each answer's distance from the truth, or from its item's mean if no truth is given."""
        columns = {q: self.trials.get(f"{q}_deviation", self.centred(q, "all")) for q in QUESTIONS}
        return pd.DataFrame(columns)

    def within_person(self) -> pd.Series:
        """Each participant's correlation of Q1 with Q2, where they have three trials or more."""
        people = self.deviations.groupby(self.trials.participant)
        return pd.Series({person: correlation(d.q1, d.q2)["r"] for person, d in people})

    def correlations(self) -> pd.DataFrame:
        """Q1 with Q2: over trials, within people, and between people's unpacking effects."""
        d, (first, second) = self.deviations, map(self.person_effects, QUESTIONS)
        rows = {"trials": correlation(d.q1, d.q2)}
        for framing, part in d.groupby(self.trials.framing):
            rows[f"trials, {framing}"] = correlation(part.q1, part.q2)
        within = one_sample(self.within_person())
        rows["within people"] = {"r": within["effect"], "p": within["p"], "n": within["n"]}
        rows["effects"] = correlation(first.stack(), second.stack())
        rows |= {f"effects, {f}": correlation(first[f], second[f]) for f in UNPACKED}
        return pd.DataFrame(rows).T.astype({"n": int})

    def slopes(self) -> pd.DataFrame:
        """The slope of Q2 on Q1 for each kind of Q2, with an intercept for each item."""
        rows = {}
        for relation, part in self.trials.groupby("q2_relation", sort=False):
            answers = part[list(QUESTIONS)]
            x, y = (answers - answers.groupby(part["item"]).transform("mean")).to_numpy().T
            free = len(part) - part["item"].nunique() - 1
            if free > 0 and x.any():
                slope = x @ y / (x @ x)
                rows[relation] = slope, np.sqrt(((y - slope * x) ** 2).sum() / free / (x @ x))
        return pd.DataFrame(rows, ["slope", "error"]).T.rename_axis("q2_relation")
