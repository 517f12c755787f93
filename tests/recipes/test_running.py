"""Recipes write to the right folder, and a check notices what has changed since."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pytest

from boundedmind import Prior, datasets
from recipes import Recipe, planning
from recipes.__main__ import check, main, remake
from recipes.machinery import stamps

ROOT = Path(__file__).parents[2]


@pytest.fixture
def data(tmp_path, monkeypatch):
    """An almost empty `data/`, in place of the real one."""
    for folder in ("computed", "published"):
        (tmp_path / folder).mkdir()
    (tmp_path / "published/old.csv").write_text("x\n0\n")
    shutil.copy(datasets.DATA / "sources.toml", tmp_path)
    monkeypatch.setattr(datasets, "DATA", tmp_path)
    monkeypatch.setattr(stamps, "FOLDER", tmp_path / "stamps")
    return tmp_path


def making(*files, x=1.0):
    return Recipe(lambda: {file: pd.DataFrame({"x": [x]}) for file in files})


def test_a_file_stays_in_its_folder_and_a_new_one_counts_as_computed(data):
    recipe = making("old.csv", "new.csv", "printed.csv")
    remake("toy", replace(recipe, folders={"printed.csv": "published"}))
    written = {file.relative_to(data).as_posix() for file in data.rglob("*.csv")}
    assert written == {"published/old.csv", "computed/new.csv", "published/printed.csv"}
    assert datasets.table("old").x.item() == 1


def test_a_quick_recipe_is_checked_within_a_tolerance(data):
    remake("toy", making("old.csv"))
    assert check("toy", making("old.csv", x=1.00001)) == []
    (fault,) = check("toy", making("old.csv", x=1.0001))
    assert fault.startswith("data/published/old.csv: ")
    assert check("toy", making("new.csv")) == ["data/computed/new.csv: it is missing"]


def test_json_is_checked_too(data):
    remake("toy", Recipe(lambda: {"model.json": {"x": 1}}))
    assert not check("toy", Recipe(lambda: {"model.json": {"x": 1}}))
    assert check("toy", Recipe(lambda: {"model.json": {"x": 2}}))


def toy(size):
    return {"result.json": size}


@pytest.fixture
def slow(data):
    """A slow recipe that has just been run."""
    recipe = Recipe(toy, full={"size": 100}, small={"size": 1}, inputs=("old.csv",))
    assert check("toy", recipe)
    remake("toy", recipe)
    assert not check("toy", recipe)
    return recipe


@pytest.mark.parametrize("file", ["published/old.csv", "computed/result.json"])
def test_a_stamp_covers_inputs_and_results(data, slow, file):
    (data / file).write_text((data / file).read_text().replace("0", "1"))
    assert check("toy", slow)


def test_a_stamp_covers_settings_and_sources(slow):
    assert check("toy", replace(slow, full={"size": 200}))
    assert check("toy", replace(slow, sources=("trials/dames.csv",)))


def test_a_lost_result_is_stale(data, slow):
    (data / "computed/result.json").unlink()
    assert check("toy", slow)


def check_of_a_copy(folder, plant):
    """Check a real recipe against its real stamp, in a copy of the project with a change."""
    for part in ("lib", "recipes", "data"):
        shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("*.nb?"))
    plant(folder / "lib/boundedmind/sampling")
    environment = os.environ | {"PYTHONPATH": str(folder / "lib")}
    command = [sys.executable, "-m", "recipes", "--check", "unpacking"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_moving_and_renaming_code_makes_nothing_stale(tmp_path):
    def move(sampling):
        code = (sampling / "chains.py").read_text(encoding="utf-8")
        renamed = re.sub(r"\brng\b", "generator", code)
        assert renamed != code
        (sampling / "moved.py").write_text(renamed, encoding="utf-8")
        (sampling / "chains.py").write_text("from boundedmind.sampling.moved import *")

    assert check_of_a_copy(tmp_path, move).returncode == 0


def test_changing_a_model_makes_its_result_stale(tmp_path):
    def change(sampling):
        code = (sampling / "settings.py").read_text(encoding="utf-8")
        changed = code.replace("count_start: bool = False", "count_start: bool = True")
        assert changed != code
        (sampling / "settings.py").write_text(changed, encoding="utf-8")

    assert "its small case gives another" in check_of_a_copy(tmp_path, change).stderr


def test_changing_a_prior_makes_a_sampled_result_stale(monkeypatch):
    assert not check("planning", planning.RECIPE)
    firmer = partial(planning.fit_hierarchical, prior=Prior(effect=0.1))
    monkeypatch.setattr(planning, "fit_hierarchical", firmer)
    assert "its small case gives another" in check("planning", planning.RECIPE)[0]


def test_an_unknown_recipe_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["tabels"])
    assert '"tabels" is not a recipe' in capsys.readouterr().err
