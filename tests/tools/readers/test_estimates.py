import numpy as np
import pytest

import boundedmind as bm
from boundedmind.sampling.estimates import simulation
from tests.tools.readers.studies import read_any

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

COLUMNS = ["person", "block", "question", "estimate"]


@pytest.fixture(scope="module")
def study():
    rng = np.random.default_rng(0)
    design = simulation.design(4, rng, [("late bus", "rain")])
    return simulation.simulate(design, simulation.samplers(design, rng, 5, 3, 1.0, 6.0), rng)


@pytest.fixture
def table(study):
    return study.trials.rename(columns={"person": "id", "question": "query"}).astype(object)


VERSIONS = {
    "as it is": lambda t: t,
    "from 0 to 1": lambda t: t.assign(estimate=t.estimate / 100),
    "with percent signs": lambda t: t.assign(estimate=t.estimate.map("{:g}%".format)),
    "with decimal commas": lambda t: t.assign(
        estimate=(t.estimate / 100).map(lambda value: str(value).replace(".", ","))
    ),
    "without blocks": lambda t: t.drop(columns="block"),
    "with other headers": lambda t: t.set_axis(
        ["Subject", "Block", "Question", "Response"], axis=1
    ),
    "with a block written in two ways": lambda t: t.assign(block=["1.0", *t.block[1:]]),
    "in capitals": lambda t: t.assign(query=t["query"].str.upper()),
    "numbered and reversed": lambda t: t.assign(trial=t.index % 20).sort_values(
        ["id", "block", "trial"], ascending=[True, False, False]
    ),
}


@pytest.mark.parametrize("version", VERSIONS)
def test_every_version_gives_the_same_study(study, table, version):
    found = read_any(VERSIONS[version](table))
    assert found.trials[COLUMNS].equals(study.trials[COLUMNS])
    assert found.notices == ()


def test_unfamiliar_headers_can_be_named(study, table):
    renamed = table.set_axis(["who", "block", "what", "how likely"], axis=1)
    found = read_any(renamed, columns={"person": "who", "query": "what", "estimate": "how likely"})
    assert found.trials[COLUMNS].equals(study.trials[COLUMNS])


@pytest.mark.parametrize(
    ("column", "value", "words"),
    [
        ("estimate", 150, "not from 0 to 100"),
        ("estimate", "likely", "not a number"),
        ("query", "rain and late bus and fog", "more than two events"),
        ("query", "", "is empty"),
        ("query", "rian", 'about "rian", and many are about "rain"'),
        ("query", "<b>late bus</b>", 'many are about "late bus"'),
        ("block", "", "is empty"),
    ],
)
def test_a_bad_cell_is_refused_by_row(table, column, value, words):
    table.loc[7, column] = value
    with pytest.raises(bm.InputError, match=f"row 9: .*{words}"):
        read_any(table)


def test_two_scales_are_refused(table):
    one_slip = table.assign(estimate=table.estimate / 100)
    one_slip.loc[7, "estimate"] = 40
    with pytest.raises(bm.InputError, match="row 9: .*not from 0 to 1,"):
        read_any(one_slip)
    table.loc[table.id == "2", "estimate"] /= 100
    with pytest.raises(bm.InputError, match="this person answers from 0 to 1"):
        read_any(table)


def test_what_is_left_out_or_doubtful_is_said(table):
    table.loc[3, "estimate"] = "NA"
    table.loc[5, "query"] = "snow"
    found = read_any(table)
    assert found.provenance.set_aside == {"no answer": 1}
    assert "row 5" in found.notices[0] and '"snow"' in found.notices[1]


def test_a_missing_column_is_named(table):
    with pytest.raises(bm.InputError, match="no column for the estimate"):
        read_any(table.drop(columns="estimate"))


def test_where_chooses_trials_of_a_study_that_is_read(study):
    found = bm.read_estimates(study, where="block!=1")
    assert (found.provenance.rows, found.provenance.used) == (240, 160)
    assert found.trials.estimate.tolist() == study.trials.query("block > 1").estimate.tolist()
