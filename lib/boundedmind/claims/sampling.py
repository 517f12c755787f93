"""Our values for Dasgupta, Schulz, Goodman & Gershman (2018): simulated, or read off."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind import datasets
from boundedmind.claims.ledger import Values, computes, paper
from boundedmind.sampling.experiments import effects
from boundedmind.sampling.experiments.analysis import QUESTIONS, UNPACKED, Analysis
from boundedmind.sampling.experiments.designs import queries, read_off, stimuli
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.scenes import ade20k

# The direction in which each framing is expected to move a judgment.
SIGN = {"typical": 1, "atypical": -1}


def trend(before: pd.Series, after: pd.Series) -> str:
    """Whether an effect's size changes by more than three Monte Carlo errors."""
    z = (abs(after["effect"]) - abs(before["effect"])) / np.hypot(before["error"], after["error"])
    return "rises" if z > 3 else "falls" if z < -3 else "flat"


@computes
def design() -> Values:
    model, items = ade20k(), [item for _, item in stimuli().iterrows()]
    given = model.topics_given("sink")
    toaster, microwave = (model.topics[:, model.index(name)] for name in ("toaster", "microwave"))
    after = given * microwave / (given @ microwave)
    examples = [(i.letter, name) for i in items for f in UNPACKED for name in i[f].split(";")]

    def double_count(item: Any) -> float:
        parts = (
            exact_probability(model, Query(item.cue, letter)) for letter in item.partial_overlap
        )
        return sum(parts) - exact_probability(model, queries(item, "packed")[1])

    joint = model.posterior("sink").to_numpy()  # as printed, eq. 2 adds each term to itself
    lamp = [exact_probability(model, query) for query in queries(items[-1], "packed")]
    return {
        "eq1": np.isclose(given @ (toaster * microwave), (after @ toaster) * (given @ microwave)),
        "table1": all(name[0] == letter for letter, name in examples),
        "table2": all(
            i.letter in i.partial_overlap and i.letter not in i.no_overlap for i in items
        ),
        "conjunction": "conjunction" if lamp[1] < lamp[0] else "disjunction",
        "sum": 100 * max(map(double_count, items)),
        "eq2": np.isclose((joint / (len(joint) * joint)).max(), (joint / joint.sum()).max()),
    }


@computes
def table3() -> Values:
    rows, kinds = stimuli().dropna().set_index("cue"), ("similar", "dissimilar")
    found = {
        measure: pd.DataFrame(
            {
                k: {c: ade20k().divergence(c, rows[f"{k}_cue"][c], measure) for c in rows.index}
                for k in kinds
            }
        )
        for measure in ("kl", "js")
    }
    return {f"{cue}.{kind}": value for (cue, kind), value in found["kl"].stack().items()} | {
        "similar_below": (found["kl"].similar < 0.1).all(),
        "dissimilar_above": (found["kl"].dissimilar > 8.5).all(),
        "js": found["js"].similar.max() < found["js"].dissimilar.min(),
    }


@computes
def unpacking() -> Values:
    rng = np.random.default_rng(0)

    def gaps(samples: int) -> pd.DataFrame:
        means = effects.unpacking(rng, samples=samples, people=2000)
        packed = means.loc["packed"]
        effect, error = means["mean"] - packed["mean"], np.hypot(means["error"], packed["error"])
        return pd.DataFrame({"effect": effect, "error": error})

    few, many = gaps(230), gaps(2300)
    values = {f: SIGN[f] * few.effect[f] > 3 * few.error[f] for f in UNPACKED}
    return values | {f"{f}.more_samples": trend(few.loc[f], many.loc[f]) for f in UNPACKED}


@computes
def reuse() -> Values:
    rng = np.random.default_rng(0)
    sizes = [(230, 230), (50, 230), (230, 50), (2300, 230)]
    middle, short_first, short_second, long_first = (effects.carried(rng, *n, 3000) for n in sizes)
    theirs = datasets.table("read_off_figure2").query("n_samples == 230 and varied == 'q1'")
    values: dict[str, Any] = {}
    for (scheme, framing), point in middle.iterrows():
        cell = scheme, framing
        values[f"{scheme}.q1.{framing}"] = trend(short_first.loc[cell], point)
        values[f"{scheme}.q2.{framing}"] = trend(short_second.loc[cell], point)
        values[f"{scheme}.long.{framing}"] = trend(point, long_first.loc[cell])
        drawn = theirs[(theirs.framing == framing) & theirs.scheme.map(scheme.startswith)]
        gap = abs(point["effect"]) - drawn.absolute_effect.item()
        values[f"{scheme}.size.{framing}"] = (gap, point["error"])
    return values


def _shared(number: int, tested: Analysis, everything: Analysis) -> dict[str, Any]:
    """The statistics reported for every experiment. A t is positive if it is as expected."""
    values: dict[str, Any] = {"people": everything.trials.participant.nunique()}
    paired = tested.paired_tests()
    for question in QUESTIONS:
        mixed = tested.mixed_model(question)
        for framing in UNPACKED:
            values[f"t.{question}.{framing}"] = SIGN[framing] * paired.t[question, framing]
            values[f"mixed.{question}.{framing}"] = mixed.effect[framing]
    names = everything.correlations().r.rename(
        lambda name: name.replace(", ", ".").replace(" ", "_")
    )
    values |= {f"r.{name}": r for name, r in names.items()}
    values["slopes"] = (everything.slopes().slope > 0).all()
    bars = (
        datasets.table("read_off_effects")
        .query("experiment == @number")
        .groupby(["q2_relation", "framing"])
    )
    trials = everything.trials
    means = everything.centred("q2").groupby([trials.q2_relation, trials.framing]).mean()
    within = [
        abs(means[cell] - bar.effect.mean()) <= bar.standard_error.mean() for cell, bar in bars
    ]
    return values | {"bars": all(within)}


@computes
def exp1() -> Values:
    analysis = Analysis(read_off(1))
    values = _shared(1, analysis, analysis)
    values |= {f"mean.q1.{framing}": mean for framing, mean in analysis.means().q1.items()}
    values |= {f"bar.{f}": SIGN[f] * t for f, t in analysis.carry_over().t.items()}
    return values | {"df": len(analysis.trials)}


@computes
def exp2() -> Values:
    everything = Analysis(read_off(2))
    overlap, apart = (everything.where(q2_relation=r) for r in ("partial_overlap", "no_overlap"))
    values = _shared(2, overlap, everything)
    within = [part.within_person().dropna() for part in (overlap, apart)]
    bars = datasets.table("read_off_effects").query("experiment == 2")
    sizes = (bars.effect * bars.framing.map(SIGN)).groupby([bars.q2_relation, bars.load_at]).mean()

    def two_sided(claim: str, df: int) -> float:
        return float(2 * stats.t.sf(paper(f"exp2.{claim}"), df))

    return values | {
        "r.overlap": within[0].mean(),
        "r.no_overlap": within[1].mean(),
        "t.overlap": stats.ttest_ind(*within).statistic,
        "largest": sizes.idxmax() == ("partial_overlap", "q1"),
        "p.typical": two_sided("t.q2.typical", 79) < 0.01,
        "p.atypical": two_sided("t.q2.atypical", 79) < 0.05,
        "p.load": two_sided("load.q1.atypical", 46) < 0.05,
    }


@computes
def exp3() -> Values:
    everything = Analysis(read_off(3))
    values, typical = _shared(3, everything, everything), {}
    for kind in ("similar", "dissimilar"):
        part = everything.where(q2_relation=f"{kind}_cue")
        values |= {f"{kind}.{f}": t for f, t in part.carry_over().t.items()}
        gaps, trials = part.centred("q2"), part.trials
        typical[kind] = gaps[trials.framing == "typical"].groupby(trials.participant).mean()
    return values | {"t.similarity": stats.ttest_ind(*typical.values()).statistic}
