import json

import numpy as np
import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.syllogisms.sets import phm
from boundedmind.syllogisms.sets.simulation import simulate
from boundedmind.syllogisms.task import ANSWERS, in_words
from tests.tools.readers.studies import read_any

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")


@pytest.fixture(scope="module")
def study():
    people = pd.DataFrame(0.3, range(3), list(phm.PARAMETERS[9])).assign(p_err=0.05, p_mixed=0)
    return simulate(people, np.random.default_rng(0))


@pytest.fixture
def table(study):
    trials = study.trials.astype(object)
    return pd.DataFrame(
        {"id": trials.person, "syllogism": trials.syllogism, "response": trials.ticked}
    )


def same(found, study):
    assert isinstance(found, bm.SelectAll)
    assert found.trials[["syllogism", "ticked"]].equals(study.trials[["syllogism", "ticked"]])


LISTS = {
    "spaces": " ".join,
    "commas": ", ".join,
    "semicolons": ";".join,
    "bars": "|".join,
    "json": json.dumps,
    "python in lower case": lambda answers: str(answers).lower(),
    "r": lambda answers: "c(" + json.dumps(answers)[1:-1] + ")",
    "bare brackets": lambda answers: f"[{' '.join(answers)}]",
    "real lists": list,
    "real sets": set,
    "sentences": lambda answers: "; ".join(in_words(a) if a != "NVC" else a for a in answers),
}


@pytest.mark.parametrize("form", LISTS)
def test_lists_in_a_cell(study, table, form):
    same(read_any(table.assign(response=table.response.str.split().map(LISTS[form]))), study)


def test_ccobras_format_in_any_order_of_rows(study, tmp_path):
    ccobra = bm.to_ccobra(study).sort_values(["id", "sequence"], ascending=[True, False])
    ccobra.to_csv(tmp_path / "trials.csv", index=False)
    same(read_any(tmp_path / "trials.csv"), study)


@pytest.mark.parametrize(
    ("yes", "no", "header"), [(1, 0, "{}"), (True, False, "tick_{}"), ("x", "", "{} ")]
)
def test_a_column_for_each_conclusion(study, table, yes, no, header):
    marks = study.ticks().map(lambda tick: yes if tick else no).rename(columns=header.format)
    same(read_any(table.drop(columns="response").join(marks)), study)


def test_no_tick_is_nvc_only_if_nvc_has_no_column(study, table):
    wide = table.drop(columns="response").join(study.ticks())
    found = read_any(wide.drop(columns="NVC"))
    same(found, study)
    assert "read as NVC" in found.notices[0]
    wide.loc[4, list(ANSWERS[9])] = 0
    found = read_any(wide)
    assert found.provenance.set_aside == {"no answer": 1} and "row 6" in found.notices[0]


def test_buttons_are_translated(study, table):
    buttons = dict(enumerate(ANSWERS[9], start=1))
    numbers = {answer: str(number) for number, answer in buttons.items()}
    pressed = table.response.map(lambda text: ",".join(numbers[a] for a in text.split()))
    same(read_any(table.assign(response=pressed), recode=buttons), study)


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("response", "Iac, Xac", '"Xac" is not an answer'),
        ("response", "I, O", "no direction"),
        ("syllogism", "AX1", '"AX1" is not a syllogism'),
    ],
)
def test_a_bad_cell_is_refused_by_row(table, column, value, words):
    table.loc[7, column] = value
    with pytest.raises(bm.InputError, match=f"row 9: .*{words}"):
        read_any(table)


def test_a_bad_tick_is_refused_by_row(study, table):
    wide = table.drop(columns="response").join(study.ticks())
    wide.loc[7, "Eca"] = 2
    with pytest.raises(bm.InputError, match='row 9: "2" under Eca'):
        read_any(wide)


def test_one_slip_does_not_make_a_study_select_all(table):
    single = table.assign(response=table.response.str.split().str[0])
    single.loc[7, "response"] = "Iac, Oac"
    with pytest.raises(bm.InputError, match="row 9: .*several answers"):
        read_any(single)


def test_skipped_and_repeated_syllogisms_are_pointed_out(table):
    table.loc[1, "syllogism"] = table.syllogism[0]
    notices = " ".join(read_any(table).notices)
    assert "answered only some" in notices and "more than once" in notices


def test_options_for_other_data_are_refused(table):
    with pytest.raises(bm.InputError, match="select-all trials. Leave out --n"):
        read_any(table, n=3)
