"""Our predictors of sets, run and scored by CCOBRA itself on the published protocol."""

import tempfile

import pandas as pd
from ccobra.benchmark import Benchmark, Evaluator
from joblib import Parallel, delayed

from boundedmind.syllogisms.sets.bundled import load_select_all
from boundedmind.tools.ccobra.benchmark import write_set_benchmark
from boundedmind.tools.ccobra.set_adapter import Jaccard, SetAdapter
from recipes import Files, Recipe

MODELS = ["habits", "phm", "most_frequent"]
# The people are scored in this many parts, side by side. Each is still trained on all the others.
PARTS = 2


def scored(part: int) -> pd.DataFrame:
    """CCOBRA's row for each trial of some of the people, under each model."""
    with tempfile.TemporaryDirectory() as folder:
        path = write_set_benchmark(folder, load_select_all(), MODELS, "coverage")
        evaluator = Evaluator(Benchmark(str(path), argmodel=(None, None)), is_silent=True)
        evaluator.dict_test = dict(list(evaluator.dict_test.items())[part::PARTS])
        trials, _ = evaluator.evaluate()
    return trials


def make() -> Files:
    """Hold out each person alone, and each of their trials alone."""
    trials = pd.concat(Parallel(n_jobs=PARTS)(delayed(scored)(part) for part in range(PARTS)))
    # The benchmark names these two classes only in text. Using them here lets the stamp see them.
    names = pd.Index([SetAdapter(model).name for model in MODELS], name="name")
    measure = Jaccard().get_name().lower()
    by_model = trials.groupby("model").score_response
    scores = by_model.agg(**{measure: "mean"}, trials="size").reindex(names)
    return {"set_ccobra.csv": scores.reset_index()}


RECIPE = Recipe(make, slow=True)
