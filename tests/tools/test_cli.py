import subprocess
import sys

import pytest

import boundedmind as bm
from boundedmind.errors import listing
from boundedmind.sampling.reuse import SCHEMES
from boundedmind.sampling.settings import SAMPLES
from boundedmind.syllogisms.fitting.point_estimates import ESTIMATORS
from boundedmind.tools import cli
from boundedmind.tools.options import for_data, for_fit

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


def test_the_list_of_commands_loads_not_even_numpy():
    loaded = modules_loaded_by("from boundedmind.tools.cli import parser; parser([]).format_help()")
    assert "numpy" not in loaded


def test_help_lists_the_librarys_own_choices(capsys):
    assert ",".join(ESTIMATORS) in help_on("fit", capsys)
    on_judge = help_on("judge", capsys)
    assert all(scheme in on_judge for scheme in SCHEMES)


@pytest.mark.parametrize(
    ("offered", "options"),
    [
        (for_fit.SAMPLERS, {"method": "bayes", "sampler": "?"}),
        (for_fit.POPULATIONS, {"method": "hierarchical", "population": "?"}),
        (for_data.NUMBERINGS, {"figures": "?"}),
        (for_fit.ANSWER_COUNTS, {"answers": 7}),
    ],
)
def test_the_choices_on_offer_are_those_that_the_library_takes(offered, options):
    with pytest.raises(bm.InputError) as refused:
        bm.fit("rg16", **options)
    assert f"Use {listing(offered)}." in str(refused.value)


def test_the_whole_parser_knows_the_options_of_every_command():
    parse = cli.parser().parse_args
    assert parse(["fit", "rg16"]).method == "rmse"
    assert parse(["compare", "rg16", "--models", "phm, logic"]).models == ["phm", "logic"]
    assert parse(["report", "rg16"]).output == "report.html"
    assert parse(["judge", "--cue", "table"]).samples == SAMPLES
    assert parse(["claims", "--json"]).json


def test_the_stored_claims_load_nothing_heavy():
    loaded = modules_loaded_by("from boundedmind.tools.cli import main; main(['claims'])")
    assert not (HEAVY | {"statsmodels", "sklearn"}) & loaded
