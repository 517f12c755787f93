"""The names that the pages of the last release show keep their place and their arguments."""

import json
from inspect import signature
from pathlib import Path

import pytest

SHOWN = json.loads(Path(__file__).with_name("released_names.json").read_text())


@pytest.mark.parametrize("place", SHOWN)
def test_a_shown_name_keeps_its_place_and_its_arguments(place):
    if "ccobra." in place:
        pytest.importorskip("ccobra")
    module, name = place.split(":")
    found = getattr(__import__(module, fromlist=[name]), name)
    if not SHOWN[place]:
        return
    parameters = signature(found).parameters
    assert [name for name in parameters if name in SHOWN[place]] == SHOWN[place]
    added = [parameter for name, parameter in parameters.items() if name not in SHOWN[place]]
    assert all(parameter.default is not parameter.empty for parameter in added)
