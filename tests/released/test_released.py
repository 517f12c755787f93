"""Programs written against a release keep working.

`COMMIT.json` lists what a release exported or its book imported, with the arguments of each.
`COMMIT_defined.json` lists every other name without an underscore that its modules defined.
"""

import json
import subprocess
import sys
from importlib import import_module
from inspect import signature
from pathlib import Path

import pytest

from boundedmind import datasets, open_scenes

HERE = Path(__file__).parent
OFFERED = json.loads((HERE / "d32fc9f.json").read_text())
DEFINED = json.loads((HERE / "d32fc9f_defined.json").read_text())


def import_name(module, name):
    if "ccobra_adapter" in module:
        pytest.importorskip("ccobra")
    return getattr(__import__(module, fromlist=[name]), name)


@pytest.mark.parametrize("place", OFFERED)
def test_a_released_name_keeps_its_place_and_its_arguments(place):
    found = import_name(*place.split(":"))
    if not OFFERED[place]:
        return
    parameters = signature(found).parameters
    assert [name for name in parameters if name in OFFERED[place]] == OFFERED[place]

    added = [p for name, p in parameters.items() if name not in OFFERED[place]]
    assert all(p.default is not p.empty for p in added)
    by_position = [name for name, p in parameters.items() if p.kind == p.POSITIONAL_OR_KEYWORD]
    released_positions = [name for name in by_position if name in OFFERED[place]]
    assert by_position[: len(released_positions)] == released_positions


@pytest.mark.parametrize("module", DEFINED)
def test_a_released_module_keeps_all_its_names(module):
    for name in DEFINED[module]:
        import_name(module, name)


def test_an_old_path_gives_the_very_same_object():
    from boundedmind.syllogisms import resample, tree
    from boundedmind.syllogisms.bayesian import counting
    from boundedmind.syllogisms.fitting import holdout

    assert resample.folds is holdout.folds
    assert tree.tallies is counting.branch_counts


def test_a_name_that_never_existed_is_still_an_error():
    with pytest.raises(ModuleNotFoundError):
        import_module("boundedmind.syllogisms.trees")
    with pytest.raises(AttributeError, match="fit_scene"):
        import_name("boundedmind.sampling.scenes", "fit_scene")


def test_the_bundled_scene_model_opens_from_its_first_place():
    assert "table" in open_scenes(datasets.DATA / "scene_model.json").objects


def test_parts_are_attributes_of_the_package_in_a_fresh_process():
    code = "import boundedmind as bm; bm.charts.setup; bm.claims.check; bm.datasets.table"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_an_old_module_is_reached_as_an_attribute_in_a_fresh_process():
    code = "import boundedmind as bm; bm.tools.reading.sheets.MAX_TRIALS; bm.syllogisms.tree.KINDS"
    subprocess.run([sys.executable, "-c", code], check=True)
