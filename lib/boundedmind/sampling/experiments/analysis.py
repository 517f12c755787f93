"""The paper's analyses, as one pipeline for simulated, read-off and anyone's own trials.

`uncertainty` gives them intervals that take people as the unit.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

UNPACKED = ("typical", "atypical")
QUESTIONS = ("q1", "q2")

# Any two points lie on a line, so their correlation says nothing.
MIN_POINTS_TO_CORRELATE = 3
ROUNDING_ERROR = 1e-9


def one_sample(values: pd.Series) -> dict[str, float]:
    """A mean with its standard error and two-sided t-test against zero.

    Missing values are left out. If the rest do not vary, `t` and `p` are missing.
    """
    values = values.dropna()
    error = values.sem()
    t = p = np.nan
    if error > 0:
        with warnings.catch_warnings():
            # SciPy warns if the values are all but equal, which the error shows as well.
            warnings.simplefilter("ignore", RuntimeWarning)
            t, p = stats.ttest_1samp(values.to_numpy(float), popmean=0)
    return {"effect": values.mean(), "error": error, "t": t, "p": p, "n": len(values)}


def correlation(x: pd.Series, y: pd.Series) -> dict[str, float]:
    """Pearson's r with its p-value, on the rows where both are known."""
    both = np.array(x.align(y), dtype=float)
    known = both[:, ~np.isnan(both).any(axis=0)]
    n = known.shape[1]
    r = p = np.nan
    if n >= MIN_POINTS_TO_CORRELATE and (np.ptp(known, axis=1) > ROUNDING_ERROR).all():
        r, p = stats.pearsonr(*known)
    return {"r": r, "p": p, "n": n}


@dataclass(frozen=True, eq=False)
class Analysis:
    """The analyses of one experiment's trials, or of any part of them. Each is a table.

    `trials` has one row a trial, with the columns that `designs` describes.
    """

    trials: pd.DataFrame

    def where(self, **values: object) -> "Analysis":
        """The same analyses on the trials that have these values."""
        matches = self.trials[list(values)] == pd.Series(values)
        return Analysis(self.trials[matches.all(axis=1)])

    def means(self) -> pd.DataFrame:
        """The mean answer to each question, by the framing of the first."""
        return self.trials.groupby("framing")[list(QUESTIONS)].mean()

    def person_effects(self, question: str) -> pd.DataFrame:
        """Each participant's mean in an unpacked framing minus their mean when packed."""
        means = self.trials.groupby(["participant", "framing"])[question].mean().unstack()
        means = means.reindex(columns=["packed", *UNPACKED])
        return means[list(UNPACKED)].sub(means["packed"], axis=0)

    def paired_tests(self) -> pd.DataFrame:
        """Paired t-tests against packed, over the participants who met both framings."""
        tests = {}
        for question in QUESTIONS:
            effects = self.person_effects(question)
            for framing in UNPACKED:
                tests[question, framing] = one_sample(effects[framing])
        return _table_of_tests(tests).rename_axis(["question", "framing"])

    def centred(self, question: str, baseline: str = "packed") -> pd.Series:
        """Each answer minus the mean answer to the same question: when "packed", or in "all"."""
        answers = self.trials[question]
        if baseline == "all":
            in_baseline = answers
        else:
            in_baseline = answers.where(self.trials["framing"] == "packed")

        # An item has one first question, but a second question for each relation.
        same_question = [self.trials["item"]]
        if question == "q2":
            same_question.append(self.trials["q2_relation"])
        return answers - in_baseline.groupby(same_question).transform("mean")

    def carry_over(self) -> pd.DataFrame:
        """The bars of Figures 4, 6 and 8: Q2 against the packed mean, tested over participants."""
        trials = self.trials.assign(gap=self.centred("q2"))
        tests = {}
        for framing in UNPACKED:
            framed = trials[trials["framing"] == framing]
            tests[framing] = one_sample(framed.groupby("participant")["gap"].mean())
        return _table_of_tests(tests).rename_axis("framing")

    def mixed_model(self, question: str, baseline: str = "packed") -> pd.DataFrame:
        """Effects of unpacking, with crossed random intercepts for participants and items.

        With `baseline="packed"` they are contrasts with the packed framing. With "all" they are
        each framing's distance from the mean of all trials. With "sum" the answers are centred on
        the packed mean and the three framings' effects sum to zero, so each is a distance from the
        mean of the three. An effect that the trials cannot give is missing.
        """
        centre = "packed" if baseline == "sum" else baseline
        trials = self.trials.assign(answer=self.centred(question, centre))
        trials = trials.dropna(subset="answer")
        framings = pd.Index(UNPACKED, name="framing")
        some_unpacked = trials["framing"].isin(UNPACKED).any()
        several_of_each = (trials[["participant", "item"]].nunique() > 1).all()
        if not (some_unpacked and several_of_each):
            return _no_effects(framings)

        predictors = _coded(trials["framing"], baseline)
        factors = trials[["participant", "item"]]
        found = _fit_crossed(trials["answer"], predictors, factors).reindex(framings)
        # The usual z-test finds too many effects among few people.
        distribution = stats.t(df=trials["participant"].nunique() - 1)
        return found.assign(p=2 * distribution.sf((found["effect"] / found["error"]).abs()))

    @cached_property
    def deviations(self) -> pd.DataFrame:
        """Each answer's distance from the truth, or from its item's mean if no truth is given."""
        columns = {}
        for question in QUESTIONS:
            if f"{question}_deviation" in self.trials:
                columns[question] = self.trials[f"{question}_deviation"]
            else:
                columns[question] = self.centred(question, baseline="all")
        return pd.DataFrame(columns)

    @cached_property
    def residuals(self) -> pd.DataFrame:
        """Each answer less the level of its person and that of its question, fitted together."""
        answers = self.trials[list(QUESTIONS)].dropna()
        left = _without_people_and_questions(answers, self.trials.loc[answers.index]).answers
        return left.where(left.abs() > ROUNDING_ERROR, 0).reindex(self.trials.index)

    def within_person(self, as_in_paper: bool = False) -> pd.Series:
        """Each participant's correlation of Q1 with Q2, where they have three trials or more.

        Items are taken out, unless it is to be `as_in_paper`.
        """
        answers = (self.deviations if as_in_paper else self.residuals).dropna()
        person = self.trials["participant"]
        q1, q2 = (answers[q] - answers[q].groupby(person).transform("mean") for q in QUESTIONS)
        products = pd.DataFrame({"both": q1 * q2, "q1": q1**2, "q2": q2**2}).groupby(person)
        sums = products.sum()
        both_vary = (sums[list(QUESTIONS)] > ROUNDING_ERROR).all(axis=1)
        r = sums["both"] / np.sqrt(sums["q1"] * sums["q2"])
        return r.where(both_vary & (products.size() >= MIN_POINTS_TO_CORRELATE))

    def correlations(self, as_in_paper: bool = False) -> pd.DataFrame:
        """Q1 with Q2: over trials, within people, and between people's unpacking effects.

        An item whose two answers are both high would pass for carry-over, so each question's level
        is taken out. `as_in_paper` leaves it in: trials are then measured from the truth, and
        effects come from the answers as they were given.
        """
        if as_in_paper:
            over_trials = self.deviations
            of_effects = self
        else:
            over_trials = pd.DataFrame({q: self.centred(q, baseline="all") for q in QUESTIONS})
            of_effects = Analysis(self.trials.assign(**self.residuals))

        tests = {"trials": correlation(over_trials.q1, over_trials.q2)}
        for framing, framed in over_trials.groupby(self.trials["framing"]):
            tests[f"trials, {framing}"] = correlation(framed.q1, framed.q2)

        within = one_sample(self.within_person(as_in_paper))
        tests["within people"] = {"r": within["effect"], "p": within["p"], "n": within["n"]}

        on_first = of_effects.person_effects("q1")
        on_second = of_effects.person_effects("q2")
        tests["effects"] = correlation(on_first.stack(), on_second.stack())
        for framing in UNPACKED:
            tests[f"effects, {framing}"] = correlation(on_first[framing], on_second[framing])
        return _table_of_tests(tests)

    def slopes(self) -> pd.DataFrame:
        """The slope of Q2 on Q1 for each kind of Q2, with an intercept for each item.

        A kind of Q2 is left out if its trials are too few, or if Q1 varies within no item.
        """
        rows = {}
        for relation, trials in self.trials.groupby("q2_relation", sort=False):
            slope = _slope_within_items(trials)
            if slope is not None:
                rows[relation] = slope
        return pd.DataFrame(rows, index=["slope", "error"]).T.rename_axis("q2_relation")

    def slopes_within_people(self) -> pd.DataFrame:
        """As `slopes`, from one regression that also has an intercept for each person.

        That intercept takes away any liking for high or low numbers. A kind of Q2 is left out if
        the intercepts leave its first answers nothing to vary by.
        """
        from statsmodels.regression.linear_model import OLS

        trials = self.trials.dropna(subset=list(QUESTIONS))
        relations = pd.get_dummies(trials["q2_relation"], dtype=float)
        first_answers = relations[trials["q2_relation"].unique()].mul(trials["q1"], axis=0)
        q1 = _without_people_and_questions(first_answers, trials)
        varying = q1.answers.loc[:, q1.answers.std() > ROUNDING_ERROR]
        degrees_of_freedom = len(trials) - q1.intercepts - varying.shape[1]
        if varying.empty or degrees_of_freedom < 1:
            return pd.DataFrame(columns=["slope", "error"]).rename_axis("q2_relation")

        model = OLS(self.residuals["q2"].dropna(), varying)
        model.df_resid = degrees_of_freedom  # statsmodels cannot see the intercepts taken away
        fit = model.fit()
        return pd.DataFrame({"slope": fit.params, "error": fit.bse}).rename_axis("q2_relation")


class _Residuals(NamedTuple):
    """What is left of some answers once a number of intercepts have been fitted."""

    answers: pd.DataFrame
    intercepts: int


def _without_people_and_questions(answers: pd.DataFrame, trials: pd.DataFrame) -> _Residuals:
    """Take away an intercept for each participant, and one for each second question."""

    person, people = pd.factorize(trials["participant"])

    def within_people(table: np.ndarray) -> np.ndarray:
        return table - pd.DataFrame(table).groupby(person).transform("mean").to_numpy()

    question = trials.groupby(["item", "q2_relation"]).ngroup().to_numpy()
    questions = within_people((question[:, None] == np.unique(question)).astype(float))
    centred = within_people(answers.to_numpy(float))
    effects, _, rank, _ = np.linalg.lstsq(questions, centred)
    left = pd.DataFrame(centred - questions @ effects, answers.index, answers.columns)
    return _Residuals(left, len(people) + int(rank))


def _table_of_tests(tests: Mapping[Any, dict[str, float]]) -> pd.DataFrame:
    """A table with one row a test, in which the count `n` is a whole number."""
    return pd.DataFrame.from_dict(dict(tests), orient="index")


def _coded(framings: pd.Series, baseline: str) -> pd.DataFrame:
    """The predictors whose coefficients are the framings' distances from `baseline`."""
    indicators = pd.get_dummies(framings, dtype=float)
    if baseline not in ("packed", "sum"):
        return indicators
    unpacked = indicators.drop(columns="packed")
    if baseline == "sum":
        # A packed trial counts as -1 of each other framing, so the three effects sum to zero.
        unpacked = unpacked.sub(indicators["packed"], axis=0)
    return unpacked.assign(intercept=1.0)


def _no_effects(names: pd.Index) -> pd.DataFrame:
    """The table of a mixed model that cannot be fitted."""
    return pd.DataFrame(np.nan, index=names, columns=["effect", "error", "p"])


def _fit_crossed(
    answers: pd.Series, predictors: pd.DataFrame, factors: pd.DataFrame
) -> pd.DataFrame:
    """Each predictor's effect, given a random intercept for every level of every factor."""
    # statsmodels is slow to import, and most uses of this module do not need it.
    from statsmodels.regression.mixed_linear_model import MixedLM, VCSpec

    # statsmodels crosses factors as variance components of one group that holds every trial.
    one_group = np.zeros(len(answers))
    indicators = [pd.get_dummies(factors[name], dtype=float) for name in factors]
    components = VCSpec(
        names=list(factors),
        colnames=[[list(levels)] for levels in indicators],
        mats=[[levels.to_numpy()] for levels in indicators],
    )
    with warnings.catch_warnings():
        # Centring by item leaves the items' variance at its bound of 0, which is harmless.
        warnings.simplefilter("ignore")
        try:
            fit = MixedLM(answers, predictors, one_group, exog_vc=components).fit(method="powell")
        except np.linalg.LinAlgError:  # too few trials to tell the variances apart
            return _no_effects(predictors.columns)
        return pd.DataFrame({"effect": fit.fe_params, "error": fit.bse_fe})


def _slope_within_items(trials: pd.DataFrame) -> dict[str, float] | None:
    """The least-squares slope of Q2 on Q1 with its standard error, or None if there is none."""
    from statsmodels.regression.linear_model import OLS

    # Taking away each item's means gives the same slope as fitting an intercept for each item.
    answers = trials[list(QUESTIONS)].astype(float)
    centred = answers - answers.groupby(trials["item"]).transform("mean")
    coefficients = trials["item"].nunique() + 1
    degrees_of_freedom = len(trials) - coefficients
    if degrees_of_freedom < 1 or (centred["q1"] == 0).all():
        return None
    if centred.isna().any(axis=None):
        return {"slope": np.nan, "error": np.nan}

    model = OLS(centred["q2"], centred[["q1"]])
    model.df_resid = degrees_of_freedom  # statsmodels cannot see the intercepts that we took away.
    fit = model.fit()
    return {"slope": fit.params["q1"], "error": fit.bse["q1"]}
