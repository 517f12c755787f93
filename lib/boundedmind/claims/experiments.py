"""Our values for the three experiments of Dasgupta, Schulz, Goodman & Gershman (2018).

They come from trials read off the paper's figures, not from the authors' data.
"""

from typing import Any

import pandas as pd
from scipy import stats

from boundedmind import datasets
from boundedmind.claims.ledger import Values, computes
from boundedmind.claims.reported import given, paper
from boundedmind.sampling.experiments.analysis import QUESTIONS, UNPACKED, Analysis
from boundedmind.sampling.experiments.designs import read_off

# The direction in which each framing is expected to move a judgment.
SIGN = {"typical": 1, "atypical": -1}


@computes
def exp1() -> Values:
    """Experiment 1: whether unpacking Q1 carries over to an overlapping Q2."""
    analysis = Analysis(read_off(1))
    values = _framing_effects(analysis) | _description(1, analysis)
    for framing, mean in analysis.means().q1.items():
        values[f"mean.q1.{framing}"] = mean
    for framing, t in analysis.carry_over().t.items():
        values[f"bar.{framing}"] = SIGN[framing] * t
    values["df"] = paper("exp1.people") * given("exp1.df", "trials_each")
    return values


@computes
def exp2() -> Values:
    """Experiment 2: whether the carry-over needs overlap, and grows under load."""
    everything = Analysis(read_off(2))
    overlap = everything.where(q2_relation="partial_overlap")
    no_overlap = everything.where(q2_relation="no_overlap")
    r_with_overlap = overlap.within_person(as_in_paper=True).dropna()
    r_without_overlap = no_overlap.within_person(as_in_paper=True).dropna()

    bars = _bars(2)
    as_expected = bars.effect * bars.framing.map(SIGN)
    sizes = as_expected.groupby([bars.q2_relation, bars.load_at]).mean()

    # The paper speaks of the trials with overlap alone, but its degrees of freedom count them all.
    values = _framing_effects(everything) | _description(2, everything)
    return values | {
        "r.overlap": r_with_overlap.mean(),
        "r.no_overlap": r_without_overlap.mean(),
        "t.overlap": stats.ttest_ind(r_with_overlap, r_without_overlap).statistic,
        "largest": sizes.idxmax() == ("partial_overlap", "q1"),
        "p.typical": _two_sided_p("exp2.t.q2.typical") < given("exp2.p.typical", "level"),
        "p.atypical": _two_sided_p("exp2.t.q2.atypical") < given("exp2.p.atypical", "level"),
        "p.load": _two_sided_p("exp2.load.q1.atypical") < given("exp2.p.load", "level"),
    }


@computes
def exp3() -> Values:
    """Experiment 3: whether the carry-over reaches a new cue, if that cue is similar."""
    everything = Analysis(read_off(3))
    similar = everything.where(q2_relation="similar_cue")
    dissimilar = everything.where(q2_relation="dissimilar_cue")

    values = _framing_effects(everything) | _description(3, everything)
    for kind, part in {"similar": similar, "dissimilar": dissimilar}.items():
        for framing, t in part.carry_over().t.items():
            values[f"{kind}.{framing}"] = t
    difference = stats.ttest_ind(_typical_effects(similar), _typical_effects(dissimilar))
    values["t.similarity"] = difference.statistic
    return values


def _framing_effects(analysis: Analysis) -> dict[str, Any]:
    """Each framing's effect, by t-test and by mixed model. A t is positive if as expected."""
    values = {}
    paired = analysis.paired_tests()
    for question in QUESTIONS:
        mixed = analysis.mixed_model(question, baseline="sum")
        for framing in UNPACKED:
            values[f"t.{question}.{framing}"] = SIGN[framing] * paired.t[question, framing]
            values[f"mixed.{question}.{framing}"] = mixed.effect[framing]
    return values


def _description(experiment: int, analysis: Analysis) -> dict[str, Any]:
    """What the paper says of all trials of each experiment: people, correlations and figures."""
    values = {
        "people": analysis.trials.participant.nunique(),
        "slopes": (analysis.slopes().slope > 0).all(),
        "bars": _bars_match_trials(experiment, analysis),
    }
    for label, r in analysis.correlations(as_in_paper=True).r.items():
        key = label.replace(", ", ".").replace(" ", "_")
        values[f"r.{key}"] = r
    return values


def _bars(experiment: int) -> pd.DataFrame:
    """The bars that the paper draws for an experiment."""
    bars = datasets.table("read_off_effects")
    return bars[bars.experiment == experiment]


def _bars_match_trials(experiment: int, analysis: Analysis) -> bool:
    """Whether each bar, averaged over load, is within a standard error of its trials' mean."""
    cells = ["q2_relation", "framing"]
    drawn = _bars(experiment).groupby(cells)[["effect", "standard_error"]].mean()
    trials = analysis.trials.assign(effect=analysis.centred("q2"))
    ours = trials.groupby(cells).effect.mean()
    return all(abs(ours[cell] - bar.effect) <= bar.standard_error for cell, bar in drawn.iterrows())


def _typical_effects(analysis: Analysis) -> pd.Series:
    """Each person's mean Q2 after typical examples, relative to the packed baseline."""
    trials = analysis.trials
    after_typical = analysis.centred("q2")[trials.framing == "typical"]
    return after_typical.groupby(trials.participant).mean()


def _two_sided_p(claim_id: str) -> float:
    """The p-value of a t that the paper reports, with the paper's degrees of freedom."""
    return float(2 * stats.t.sf(paper(claim_id), given(claim_id, "degrees_of_freedom")))
