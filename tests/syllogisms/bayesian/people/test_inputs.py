"""People and their covariates, as a hierarchical model receives them."""

import numpy as np
import pytest

from boundedmind import InputError, Study
from boundedmind.syllogisms.bayesian.people import inputs


def design_of(study, values, by=None):
    """The design when Ann, Bob and Cat have these values of a covariate."""
    column = study.trials.person.map(dict(zip(["ann", "bob", "cat"], values)))
    study = Study.from_trials("with z", study.trials.assign(z=column)[::-1])
    parts = study.split(by) if by else {"": study}
    who, _ = inputs.units(parts, 5)
    return inputs.design_matrix(parts, who, by, ["z"]).set_index(who.person).sort_index()


def test_a_person_in_two_groups_is_two_units(three_people):
    arm = np.where(three_people.trials.syllogism == "AA1", "first", "second")
    study = Study.from_trials("within", three_people.trials.assign(arm=arm))
    who, kinds = inputs.units(study.split("arm"), 5)
    assert who.person.tolist() == ["ann", "bob", "cat", "ann"]
    assert who.group.tolist() == ["first", "first", "first", "second"]
    assert kinds.sum(axis=(1, 2)).tolist() == [4, 4, 2, 2]


def test_numbers_become_standard_scores(three_people):
    design = design_of(three_people, ["20", "40", "30"], by="arm")
    assert list(design) == ["arm = x", "z"]
    assert design["z"].tolist() == pytest.approx([-1, 1, 0])
    assert design["arm = x"].tolist() == pytest.approx([2 / 3, -1 / 3, -1 / 3])


def test_labels_are_set_against_the_first_to_appear(three_people):
    design = design_of(three_people, ["right", "left", "right"])
    assert design.to_dict("list") == {"z = left": pytest.approx([-1 / 3, 2 / 3, -1 / 3])}


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["1", "1", "1"], "same for everyone"),
        (["1", "old", "3"], 'person bob has "old"'),
        (["1", None, "3"], "bob has no value"),
    ],
)
def test_a_useless_covariate_is_refused(three_people, values, words):
    with pytest.raises(InputError, match=words):
        design_of(three_people, values)


def test_a_covariate_must_not_vary_within_a_person(three_people):
    trials = three_people.trials
    parts = {"": Study.from_trials("varying", trials.assign(z=trials.syllogism.astype(str)))}
    who, _ = inputs.units(parts, 5)
    with pytest.raises(InputError, match="ann has several values"):
        inputs.design_matrix(parts, who, None, ["z"])
