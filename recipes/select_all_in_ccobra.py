"""Our predictors of sets, run and scored by CCOBRA itself on the published protocol."""

import tempfile

import pandas as pd
from ccobra.benchmark import Benchmark, Evaluator
from joblib import Parallel, delayed

from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.tools.ccobra.benchmark import write_set_benchmark
from recipes import Files, Recipe
from recipes.machinery import few

MODELS = ["habits", "phm", "most_frequent"]
# The people are scored in this many parts, side by side. Each is still trained on all the others.
PARTS = 2


def scored(study: SelectAll, part: int) -> pd.DataFrame:
    """CCOBRA's row for each trial of some of the people, under each model."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_set_benchmark(folder, study, MODELS, "coverage")
        evaluator = Evaluator(Benchmark(str(path), argmodel=(None, None)), is_silent=True)
        evaluator.dict_test = dict(list(evaluator.dict_test.items())[part::PARTS])
        trials, _ = evaluator.evaluate()
    return trials


def make(people: int | None, trials_each: int) -> Files:
    """Hold out each person alone, and each of their trials alone."""
    study = few.select_all(people, trials_each)
    # CCOBRA unloads modules, so it gets processes of its own even in the small case.
    parts = Parallel(n_jobs=PARTS)(delayed(scored)(study, part) for part in range(PARTS))
    by_model = pd.concat(parts).groupby("model").score_response
    scores = by_model.agg(jaccard="mean", trials="size").reindex(pd.Index(MODELS, name="name"))
    return {"set_ccobra.csv": scores.reset_index()}


RECIPE = Recipe(
    make,
    full={"people": None, "trials_each": 64},
    small={"people": 4, "trials_each": 12},
    sources=("select_all/2025_syllog_mc.csv",),
)
