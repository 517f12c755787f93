import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.syllogisms.sets import phm
from boundedmind.syllogisms.sets.simulation import simulate

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

RUNNER = "from ccobra.benchmark.runner import entry_point; entry_point()"


def test_ccobra_scores_our_models_as_we_do(coded, tmp_path):
    models = ["habits", "phm", "most_frequent", "transset"]
    pytest.importorskip("ccobra")
    held_out = coded.id.unique()[-3:]
    train = bm.read(coded[~coded.id.isin(held_out)])
    test = bm.read(coded[coded.id.isin(held_out)])
    benchmark = bm.write_benchmark(tmp_path, train, test, models)
    assert bm.read(tmp_path / "test.csv").table.equals(test.table)

    options = [benchmark, "-o", "none", "-s", tmp_path / "scores.csv"]
    subprocess.run([sys.executable, "-c", RUNNER, *options], check=True, capture_output=True)
    theirs = pd.read_csv(tmp_path / "scores.csv")
    ours = bm.compare(coded, models, test=held_out)
    for name in models:
        their_hits = theirs[theirs.model == name].score_response
        our_hits = ours.measure("accuracy", name)
        untied = (our_hits == 0) | (our_hits == 1)
        assert untied.mean() > 0.5
        assert their_hits[untied].tolist() == our_hits[untied].tolist()


@pytest.mark.parametrize("protocol", ["adaption", "coverage"])
def test_ccobra_scores_our_models_of_sets_as_we_do(tmp_path, protocol):
    pytest.importorskip("ccobra")
    people = pd.DataFrame(0.4, range(3), list(phm.PARAMETERS[9])).assign(p_err=0.05, p_mixed=0)
    trials = simulate(people, np.random.default_rng(0)).trials
    study = bm.SelectAll.from_trials("short", trials.groupby("person").head(12))
    models = ["habits", "phm"] if protocol == "coverage" else ["phm"]
    benchmark = bm.write_set_benchmark(tmp_path, study, models, protocol)

    options = [benchmark, "-o", "none", "-s", tmp_path / "scores.csv"]
    subprocess.run([sys.executable, "-c", RUNNER, *options], check=True, capture_output=True)
    theirs = pd.read_csv(tmp_path / "scores.csv").query("id == 1")
    ours = bm.compare(study, models, protocol=protocol, test=["0"]).predictions()
    assert theirs.score_response.tolist() == pytest.approx(ours.jaccard.tolist())
    assert ours.jaccard.nunique() > 2
