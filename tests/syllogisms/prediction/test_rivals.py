import pytest

import boundedmind as bm
from boundedmind import datasets
from boundedmind.syllogisms.prediction import rivals
from boundedmind.syllogisms.task import SYLLOGISMS, Syllogism, mirrored


@pytest.mark.parametrize("name", ["atmosphere", "matching"])
def test_rules_give_the_published_predictions(name):
    for syllogism in SYLLOGISMS:
        assert set(rivals.THEORIES[name](syllogism)) == set(rivals.published(name)[syllogism])


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ("AI1", "Iac"),
        ("EA1", "Eac"),
        ("EI1", "NVC"),
        ("EI2", "Oca"),
        ("AI3", "Ica"),
        ("AI4", "Iac"),
        ("IO3", "NVC"),
    ],
)
def test_transset_by_hand(code, answer):
    assert rivals.transset(Syllogism(code)) == [answer]


def test_transset_mirrors_when_the_premises_are_swapped():
    for syllogism in SYLLOGISMS:
        expected = [mirrored(answer) for answer in rivals.transset(syllogism)]
        assert rivals.transset(syllogism.swapped()) == expected


def test_stored_accuracies_are_those_of_the_pooled_table():
    stored = datasets.table("contest_scores").query("study == 'rg16' and noise == 'uniform'")
    stored = stored.query("protocol == 'ten folds' and adapting").set_index("name").accuracy
    shares = bm.load("rg16").proportions(9).to_numpy()
    for name, theory in rivals.THEORIES.items():
        allowed = rivals.allowed(theory)
        expected = ((allowed * shares).sum(axis=1) / allowed.sum(axis=1)).mean()
        assert stored[name] == pytest.approx(expected, abs=1e-5)
