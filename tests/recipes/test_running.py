"""Recipes write to the right folder, and a check notices what has changed since."""

from dataclasses import replace
from importlib import import_module

import pandas as pd
import pytest

from boundedmind import datasets
from recipes import Recipe
from recipes.__main__ import NAMES, check, main, remake
from recipes.machinery import stamps
from recipes.machinery.reach import reached_code


@pytest.fixture
def data(tmp_path, monkeypatch):
    """An almost empty `data/`, in place of the real one."""
    for folder in ("computed", "published"):
        (tmp_path / folder).mkdir()
    (tmp_path / "published/old.csv").write_text("x\n0\n")
    monkeypatch.setattr(datasets, "DATA", tmp_path)
    return tmp_path


def making(*files, x=1.0):
    return Recipe(lambda: {file: pd.DataFrame({"x": [x]}) for file in files})


def test_a_file_stays_in_its_folder_and_a_new_one_counts_as_computed(data):
    recipe = making("old.csv", "new.csv", "printed.csv")
    remake("toy", replace(recipe, folders={"printed.csv": "published"}))
    written = {file.relative_to(data).as_posix() for file in data.rglob("*.*")}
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


@pytest.fixture
def slow(data, monkeypatch):
    """A slow recipe in a toy package, which has just been run."""
    source = "def make():\n    return {'result.json': 1}\n\nSPARE = 5\n"
    (data / "toy").mkdir()
    (data / "toy/__init__.py").write_text(source)
    monkeypatch.setattr(stamps, "PACKAGES", [data / "toy"])
    names = {"__name__": "toy"}
    exec(source, names)
    recipe = Recipe(names["make"], slow=True, inputs=("old.csv",))
    assert check("toy", recipe)
    remake("toy", recipe)
    return recipe


@pytest.mark.parametrize(
    ("file", "old", "new", "goes_stale"),
    [
        ("toy/__init__.py", "5", "6", False),
        ("toy/__init__.py", "1", "2", True),
        ("published/old.csv", "0", "1", True),
        ("computed/result.json", "1", "2", True),
    ],
)
def test_a_stamp_covers_reached_code_inputs_and_results(data, slow, file, old, new, goes_stale):
    (data / file).write_text((data / file).read_text().replace(old, new))
    assert bool(check("toy", slow)) == goes_stale


def test_a_lost_result_is_stale(data, slow):
    (data / "computed/result.json").unlink()
    assert check("toy", slow)


@pytest.mark.parametrize("name", NAMES)
def test_every_slow_recipe_can_be_followed_into_the_library(name):
    if name.endswith("ccobra"):
        pytest.importorskip("ccobra")
    if import_module(f"recipes.{name}").RECIPE.slow:
        reached = reached_code(f"recipes.{name}.make", stamps.PACKAGES, stamps.LEFT_OUT)
        assert any(path.startswith("boundedmind.") for path in reached)
        assert not any(path.startswith("boundedmind.errors") for path in reached)


def test_an_unknown_recipe_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["tabels"])
    assert '"tabels" is not a recipe' in capsys.readouterr().err
