import subprocess
import sys
from inspect import signature
from pathlib import Path

import pytest

import boundedmind as bm
from boundedmind.sampling.networks import LEAK
from boundedmind.sampling.reuse import SCHEMES
from boundedmind.sampling.settings import SAMPLES
from boundedmind.syllogisms.bayesian.hierarchical import POPULATIONS
from boundedmind.syllogisms.bayesian.planning.population import CHANGE_SPREAD
from boundedmind.syllogisms.bayesian.pooled import DEFAULT_DRAWS
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS
from boundedmind.syllogisms.prediction.predictors import NOISES
from boundedmind.syllogisms.study import ROW_TREATMENTS
from boundedmind.syllogisms.task import NUMBERINGS
from boundedmind.tools import cli
from boundedmind.tools.commands.plan import POWER, TRIALS
from boundedmind.tools.options import COMMANDS, READING

HEAVY = {"pymc", "numba", "altair", "arviz", "xarray"}


def modules_loaded_by(code):
    program = f"import sys; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def help_on(command, capsys):
    with pytest.raises(SystemExit):
        cli.main([command, "--help"])
    return capsys.readouterr().out


def test_fit_prints_the_documented_object(command):
    result = command("fit", "RG16")
    assert list(result["parameters"]) == ["p_A", "p_I", "p_E", "p_O", "p_ent", "p_err"]
    assert result["rmse"] == pytest.approx(0.0862, abs=5e-5)
    assert result["n_participants"] == 139
    assert result["n_trials"] == 139 * 64
    assert result["format_version"] == 1


def test_refusals_name_the_fix(refusal):
    assert "rg16" in refusal("fit", "rg61")
    assert "five answers" in refusal("fit", "co99", "--answers", 9)
    assert "renormalise" in refusal("fit", "co99", "--rows", "normal")


def test_malformed_settings_are_refused_with_an_example(refusal):
    assert "person=Code" in refusal("fit", "rg16", "--column", "person")
    assert "u=2,20" in refusal("fit", "rg16", "--prior", "u=two")
    assert 'Did you mean "spread"' in refusal("fit", "rg16", "--prior", "spred=1")


def test_settings_are_read():
    assert cli.read_columns([" person =a=b"]) == {"person": "a=b"}
    prior = cli.read_prior(["u=2,20", "spread=0.3"])
    assert prior.u == (2, 20)
    assert prior.spread == 0.3


def test_a_point_fit_loads_nothing_heavy():
    loaded = modules_loaded_by("from boundedmind.tools.cli import main; main(['fit', 'rg16'])")
    assert "boundedmind.tools.commands.fit" in loaded
    assert not HEAVY & loaded
    assert not [name for name in loaded if name.startswith(("boundedmind.sampling", "scipy.stats"))]


def test_the_stored_claims_load_nothing_heavy():
    loaded = modules_loaded_by("from boundedmind.tools.cli import main; main(['claims'])")
    assert not (HEAVY | {"statsmodels"}) & loaded


def test_help_loads_not_even_numpy():
    at_exit = "import atexit; atexit.register(lambda: print(*sys.modules))"
    code = f"{at_exit}; from boundedmind.tools.cli import main; main(['fit', '--help'])"
    assert "numpy" not in modules_loaded_by(code)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("fit", [*ESTIMATORS, *POPULATIONS, *DEFAULT_DRAWS, *NUMBERINGS, *ROW_TREATMENTS]),
        ("compare", NOISES),
        ("judge", [*SCHEMES, f"default: {SAMPLES}", f"default: {LEAK}"]),
        ("plan", [f"default: {POWER}", f"else {CHANGE_SPREAD}", ",".join(map(str, TRIALS))]),
    ],
)
def test_help_lists_the_librarys_own_choices_and_defaults(capsys, command, words):
    shown = " ".join(help_on(command, capsys).split())
    assert [word for word in words if word not in shown] == []


@pytest.mark.parametrize("command", ["fit", "compare", "report", "judge"])
def test_every_option_is_an_argument_of_the_commands_function(command):
    _, options = COMMANDS[command]
    assert set(options) - set(READING) <= set(signature(getattr(bm, command)).parameters)
    assert set(READING) <= {
        *signature(bm.read).parameters,
        *signature(bm.read_estimates).parameters,
    }


def test_the_core_loads_only_numpy_scipy_and_pandas():
    package = Path(bm.__file__).parent
    files = [*package.glob("syllogisms/[a-z]*.py"), *package.glob("sampling/[a-z]*.py")]
    core = ", ".join(f"boundedmind.{file.parent.name}.{file.stem}" for file in files)
    allowed = modules_loaded_by("import lazy_loader, numpy, pandas, scipy.special")
    packages = {name.partition(".")[0] for name in modules_loaded_by(f"import {core}") - allowed}
    assert packages - sys.stdlib_module_names <= {"boundedmind", "scipy"}
