"""What a report on syllogisms computes, as far as the data allow."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from boundedmind.syllogisms.bayesian.posterior import Posterior, describe
from boundedmind.syllogisms.fitting import estimators
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.prediction.comparison import Comparison
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.variants import PHM
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import BayesianMethod, fit

REPLICATES = 1000
# Reweighting fewer people than this hardly moves a syllogism's shares, and one not at all.
LEAST_PEOPLE = 5
# An interval narrower than this has no width but for rounding.
NO_WIDTH = 1e-6


@dataclass(frozen=True, eq=False)
class Findings:
    """The analyses of one study. One that the data cannot support is None."""

    study: Study
    least_squares: Fit
    bootstrap: pd.DataFrame | None
    posterior: Posterior | None
    comparison: Comparison | None

    @property
    def notices(self) -> tuple[str, ...]:
        """The notices of all analyses, each once."""
        notices: list[str] = []
        for result in (self.least_squares, self.posterior, self.comparison):
            if result is not None:
                notices.extend(result.notices)
        return tuple(dict.fromkeys(notices))


def analyse(
    study: Study, answers: int, method: str, by: str | None, models: Entries, seed: int
) -> Findings:
    """Fit and compare as far as the data allow.

    An analysis that was asked for by name is tried whatever the data, so that the user learns why
    it cannot be done.
    """
    has_counts = study.asked is not None and not study.endorsements
    has_several_people = study.trials is not None and (study.n_participants or 0) > 1

    # This is quick, and refuses a wrong `by` or `answers` before the comparison takes its time.
    least_squares = fit(study, answers=answers, by=by)

    comparison = None
    if has_several_people or models:
        comparison = compare(study, models, seed=seed)

    posterior = None
    if has_counts or method == "hierarchical":
        bayesian = cast(BayesianMethod, method)
        posterior = fit(study, answers=answers, method=bayesian, by=by, seed=seed, progress=True)

    bootstrap = None
    if has_several_people and _people_per_syllogism(study) >= LEAST_PEOPLE:
        bootstrap = bootstrap_intervals(study, least_squares, seed)
    return Findings(study, least_squares, bootstrap, posterior, comparison)


def bootstrap_intervals(study: Study, point: Fit, seed: int) -> pd.DataFrame:
    """The `low` and `high` end of each parameter's 95% interval, by least squares.

    This is the Bayesian bootstrap (Rubin, 1981). It gives people random weights instead of drawing
    them with replacement, and so never loses a syllogism. A parameter that `point` could not
    identify gets no interval, and nor does one on which all people agree.
    """
    answers = len(point.observed.columns)
    _, counts = study.person_counts(answers)
    shares = _reweighted_shares(counts, np.random.default_rng(seed))
    table = PHM().table(answers)
    estimates = pd.DataFrame(estimators.least_squares(table, shares), columns=table.parameters)
    intervals = describe(estimates).drop(columns="mean")
    has_no_width = intervals.high - intervals.low < NO_WIDTH
    return intervals.mask(point.parameters.isna() | has_no_width, axis="index")


def _people_per_syllogism(study: Study) -> float:
    """The median number of people who answered a syllogism that was asked."""
    assert study.trials is not None
    return float(study.trials.groupby("syllogism", observed=True).person.nunique().median())


def _reweighted_shares(counts: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shares (replicates × syllogisms × answers) from counts (people × syllogisms × answers)."""
    # Exponential weights are uniform Dirichlet weights up to a factor, which cancels in a share.
    weights = rng.exponential(size=(REPLICATES, len(counts)))
    pooled = np.tensordot(weights, counts.astype(float), axes=1)
    # A syllogism that no one answered gives 0 / 0, and least squares skips the NaN.
    with np.errstate(invalid="ignore"):
        return pooled / pooled.sum(axis=-1, keepdims=True)
