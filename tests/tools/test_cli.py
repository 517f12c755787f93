import subprocess
import sys

import pytest


def test_fit_prints_the_documented_object(command):
    result = command("fit", "RG16")
    assert list(result["parameters"]) == ["p_A", "p_I", "p_E", "p_O", "p_ent", "p_err"]
    assert result["rmse"] == pytest.approx(0.0862, abs=5e-5)
    assert (result["n_participants"], result["n_trials"], result["format_version"]) == (
        139,
        8896,
        1,
    )


def test_refusals_name_the_fix(refusal):
    assert "rg16" in refusal("fit", "rg61")
    assert "five answers" in refusal("fit", "co99", "--answers", 9)
    assert "renormalise" in refusal("fit", "co99", "--rows", "normal")


def test_a_point_fit_loads_nothing_heavy():
    code = "import sys, boundedmind; boundedmind.fit('rg16'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pymc", "numba", "altair", "arviz"} & set(loaded)
