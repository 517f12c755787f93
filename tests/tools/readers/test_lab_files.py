"""One simulated study as experiment software saves it. Every form has the same right result."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import boundedmind as bm
from boundedmind import InputError
from boundedmind.syllogisms.bayesian.people.inputs import design_matrix, units
from boundedmind.tools.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

LEAST_SQUARES = [0.6154, 0.3783, 0.2783, 0.2158, 0.1504, 0.0371]
LIKELIEST = [0.6259, 0.3785, 0.2820, 0.2297, 0.1504, 0.0371]
BUTTONS = "0=Aac,1=Aca,2=Iac,3=Ica,4=Eac,5=Eca,6=Oac,7=Oca,8=NVC"
STEPS = "--column quantifier=quantifier.response --column direction=direction.response"
JSPSYCH = f"jspsych.csv --where task=test --recode {BUTTONS}"
PSYCHOPY = f"psychopy --where trials.thisN!= {STEPS}"
SAME = [
    JSPSYCH,
    PSYCHOPY,
    f"{PSYCHOPY} --column person=file",
    "transposed_counts.csv",
    "content_domain.csv",
    "german.csv --column person=VP --column syllogism=Code --column answer=Antwort",
    "answer_key.csv --column answer=given",
]


@pytest.fixture
def lab(inputs):
    """The arguments for a file of the lab, from its name and options in one text."""

    def arguments(text):
        name, *options = text.split()
        return [inputs / "lab" / name, *options]

    return arguments


@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_same_fit(command, lab, inputs, form):
    squares = command("fit", *lab(form))
    assert list(squares["parameters"].values()) == pytest.approx(LEAST_SQUARES, abs=5e-5)
    assert (squares["rmse"], squares["n_trials"]) == (pytest.approx(0.1310, abs=5e-5), 512)
    likeliest = command("fit", *lab(form), "--method", "mle")
    assert list(likeliest["parameters"].values()) == pytest.approx(LIKELIEST, abs=5e-5)
    assert squares["notices"] == []

    with_directions = command("fit", *lab(form), "--answers", 9)["parameters"]
    clean = command("fit", inputs / "coded.csv", "--answers", 9)["parameters"]
    assert with_directions == pytest.approx(clean)


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("jspsych.csv", ["row 3", "--where", "--recode"]),
        ("psychopy", ["--column quantifier=", "--column direction=", "--where"]),
        ("german.csv --column answer=Antwort", ["row 2", "--column syllogism="]),
        ("answer_key.csv", ['"answer"', '"given"', "--column answer=given"]),
        ("verification.csv", ["verification", '"conclusion"', '"accepted"']),
        ("verification.csv --column answer=conclusion", ["verification"]),
        ("verification.csv --column answer=accepted", ["verification"]),
        ("verification.csv --where accepted=yes", ["verification"]),
    ],
)
def test_a_refusal_names_what_would_help(refusal, lab, form, words):
    message = refusal("fit", *lab(form))
    assert [word for word in words if word not in message] == []


@pytest.mark.parametrize("software", ["jsPsych", "PsychoPy"])
def test_the_command_in_the_book_reads_its_softwares_files(command, inputs, monkeypatch, software):
    page = (Path(__file__).parents[3] / "book" / "your-data.md").read_text(encoding="utf-8")
    block = re.search(rf"### {software}\n.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    _, *arguments = shlex.split(block.replace("\\\n", ""))
    monkeypatch.chdir(inputs / "lab")
    parameters = command(*arguments)["parameters"]
    assert list(parameters.values()) == pytest.approx(LEAST_SQUARES, abs=5e-5)


def test_every_result_starts_with_what_was_read(command, lab, capsys, tmp_path):
    page = tmp_path / "report.html"
    quick = ["--models", "guessing"]
    for name, *options in (["fit"], ["compare", *quick], ["report", *quick, "-o", page]):
        result = command(name, *lab(JSPSYCH), *options)
        assert next(iter(result)) == "read"
        assert result["read"]["columns"] == {
            "person": "subject",
            "syllogism": "syllogism",
            "answer": "response",
            "sequence": "trial_index",
        }
        assert (result["read"]["rows"], result["read"]["used"]) == (536, 512)
        assert result["read"]["set_aside"] == {"--where task=test": 24}

        main([name, *map(str, [*lab(JSPSYCH), *options])])
        first_paragraph, *_ = capsys.readouterr().out.split("\n\n")
        assert "512 of 536 used" in first_paragraph
    html = page.read_text(encoding="utf-8")
    assert html.index("512 of 536 used") < html.index("<table")


def test_a_saved_fit_keeps_what_was_read(command, lab, tmp_path):
    result = command("fit", *lab(PSYCHOPY), "--method", "bayes", "--save", tmp_path / "fit.nc")
    reopened = json.loads(json.dumps(bm.open_fit(tmp_path / "fit.nc").to_dict()))
    assert reopened["read"] == result["read"]
    assert len(result["read"]["files"]) == 8


@pytest.mark.parametrize(
    ("form", "flag"),
    [
        (f"jspsych.csv --recode {BUTTONS}", "task!=practice"),
        (f"psychopy {STEPS}", "trials.thisN!="),
    ],
)
def test_practice_is_refused_with_a_flag_that_works(command, refusal, lab, form, flag):
    assert f"--where '{flag}'" in refusal("fit", *lab(form))
    assert command("fit", *lab(form), "--where", flag)["n_trials"] == 512


def test_the_users_own_headers_name_columns(command, lab, inputs):
    assert list(command("fit", inputs / "coded.csv", "--by", "id")["groups"])[0] == "p01"
    assert list(command("fit", *lab(JSPSYCH), "--by", "subject")["groups"])[0] == "p01"
    assert list(command("fit", *lab(PSYCHOPY), "--by", "file")["groups"])[0] == "p01_syllogisms.csv"
    assert set(command("fit", *lab("content_domain.csv"), "--by", "domain")["groups"]) >= {"jobs"}


def test_a_covariate_with_decimal_commas_has_one_slope(inputs):
    tables = []
    for name in ("covariate_comma.csv", "covariate_point.csv"):
        parts = {"all": bm.read(inputs / "lab" / name)}
        who, _ = units(parts, answers=5)
        tables.append(design_matrix(parts, who, None, ["nfc"]))
    pd.testing.assert_frame_equal(*tables)
    assert list(tables[0]) == ["nfc"]


def test_short_rows_of_percentages_and_of_counts(command, lab):
    percent = command("fit", *lab("percent_short_rows.csv --n 20"))
    assert (percent["n_participants"], percent["n_trials"]) == (20, 40)
    assert "percentages" in percent["read"]["assumed"][0]
    assert command("fit", *lab("percent_short_rows.csv --cells counts"))["n_trials"] == 190

    counts = command("fit", *lab("counts_uneven.csv --cells counts"))
    assert (counts["n_trials"], counts["read"]["assumed"]) == (224, [])
    assert command("fit", *lab("counts_uneven.csv"))["n_trials"] is None


def test_valid_utf_8_is_taken_for_utf_8(command, lab):
    assert list(command("fit", *lab("labels_utf8.csv --by g"))["groups"]) == ["≥65", "b"]


def test_no_output_lands_among_the_data(inputs, tmp_path, refusal):
    folder = shutil.copytree(inputs / "lab" / "psychopy", tmp_path / "data")
    options = PSYCHOPY.split()[1:]
    before = {file: file.read_bytes() for file in folder.iterdir()}
    first, second, *_ = sorted(before)
    assert "read as data" in refusal("compare", folder, *options, "--export", folder / "new.csv")
    assert "read as data" in refusal("report", folder, *options, "--tables", folder)
    assert "holds the data" in refusal("compare", first, second, *options, "--export", second)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_bundled_study_says_that_its_sittings_were_pooled():
    assert "several sittings" in bm.fit("retest").notices[0]
    assert not any("sittings" in notice for notice in bm.fit("rg16").notices)
    with pytest.raises(InputError, match="no trials to choose"):
        bm.read(bm.load("co99"), where="arm=a")
