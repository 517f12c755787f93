import numpy as np
import pytest

from boundedmind.errors import InputError
from boundedmind.syllogisms.prediction import entrants, predictors
from boundedmind.syllogisms.variants import PHM


def test_models_are_chosen_by_one_name_by_several_or_under_new_names():
    assert entrants.entries("guessing", 9) == {"guessing": predictors.guessing}
    assert list(entrants.entries(["phm", "guessing"], 9)) == ["phm", "guessing"]
    assert entrants.entries({"mine": "guessing"}, 9) == {"mine": predictors.guessing}


def test_by_default_every_entrant_takes_part(monkeypatch):
    monkeypatch.setattr(entrants, "ENTRANTS", {"only": predictors.guessing})
    assert entrants.entries(None, 9) == {"only": predictors.guessing}


def test_only_a_function_of_one_syllogism_lists_answers():
    assert entrants.lists_answers(lambda syllogism: ["NVC"])
    assert not entrants.lists_answers(predictors.guessing)
    assert not entrants.lists_answers(PHM())
    assert not entrants.lists_answers(PHM().table(5))


def test_a_theory_gets_the_chosen_noise_and_number_of_answers(people_who, rng):
    predictor = entrants.entries({"all": lambda syllogism: "Aca"}, 5, noise="nvc")["all"]
    all_, some, _, _, nvc = predictor(people_who("AA1:A", answers=5), rng).tables[0, :, 0]
    assert all_ > 0.97
    assert nvc == pytest.approx(4 * some)


def test_a_variant_of_phm_enters_as_its_table(people_who, rng):
    train = people_who("AA1:A AI1:I EE1:NVC", answers=5)
    chosen = entrants.entries({"variant": PHM(), "table": PHM().table(5)}, 5)
    assert np.array_equal(chosen["variant"](train, rng).tables, chosen["table"](train, rng).tables)


@pytest.mark.parametrize(
    ("models", "noise", "message"),
    [
        ([], "uniform", "nothing to compare"),
        ("phn", "uniform", 'Did you mean "phm"'),
        ("phm", "white", "not a noise model"),
        ({"mute": lambda syllogism: []}, "uniform", "allows no answer to AA1"),
        ({"odd": lambda syllogism: ["Zac"]}, "uniform", '"Zac" is not an answer'),
    ],
)
def test_a_bad_choice_is_refused(models, noise, message):
    with pytest.raises(InputError, match=message):
        entrants.entries(models, 9, noise)
