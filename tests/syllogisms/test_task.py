import numpy as np
import pytest

from boundedmind import InputError, Syllogism
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import (
    ANSWERS,
    SYLLOGISMS,
    fold_directions,
    in_words,
    mirrored,
    renumber,
    undirected,
)

# Aristotle's 24 valid forms, in the scholastic numbering: mood, figure and conclusion.
TRADITION = """AA1A EA1E AI1I EI1O AA1I EA1O EA2E AE2E EI2O AO2O EA2O AE2O
AA3I IA3I AI3I EA3O OA3O EI3O AA4I AE4E IA4I EA4O EI4O AE4O"""


def test_valid_conclusions_are_the_traditional_ones():
    # A scholastic conclusion has the second premise's end term as its subject.
    expected = {(renumber(form[:3], "scholastic"), form[3] + "ca") for form in TRADITION.split()}
    found = {(s, a) for s in SYLLOGISMS for a in valid_answers(s) if a.endswith("ca")}
    assert found == expected


def test_27_syllogisms_have_a_valid_conclusion():
    assert sum(valid_answers(s) != ("NVC",) for s in SYLLOGISMS) == 27


def test_darapti_needs_existential_import():
    assert valid_answers("AA4", existential_import=False) == ("NVC",)


def test_swapping_premises_mirrors_what_is_valid():
    for s in SYLLOGISMS:
        assert set(map(mirrored, valid_answers(s))) == set(valid_answers(s.swapped()))


def test_words():
    words = [in_words(p, "artists", "bakers", "chemists") for p in Syllogism("OE4").premises]
    assert words == ["Some bakers are not artists", "No bakers are chemists"]


@pytest.mark.parametrize("code", ["AX1", "AI5", "AI", "ai1"])
def test_bad_codes_are_refused(code):
    with pytest.raises(InputError, match=code):
        Syllogism(code)


def test_folding_an_array_agrees_with_folding_its_labels(rng):
    nine = rng.integers(100, size=(9, 3))
    labels = np.array([undirected(answer) for answer in ANSWERS[9]])
    expected = [nine[labels == answer].sum(axis=0) for answer in ANSWERS[5]]
    assert np.array_equal(fold_directions(nine, axis=0), expected)
