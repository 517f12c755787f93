import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boundedmind import PHM, InputError, Syllogism, Table
from boundedmind.syllogisms import diagram, phm
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, SYLLOGISMS, mirrored

P = {"p_A": 0.6, "p_I": 0.4, "p_E": 0.3, "p_O": 0.2, "p_ent": 0.1, "p_err": 0.02}


@st.composite
def parameters(draw):
    error = draw(st.floats(0, 1 / 6))
    entailed = draw(st.floats(0, 1)) * (1 - 6 * error)
    rest = [draw(st.floats(0, 1)) * (1 - 6 * error - entailed) for _ in range(4)]
    return dict(zip(phm.PARAMETERS, [*rest, entailed, error]))


@given(parameters(), st.sampled_from([5, 9]), st.sampled_from(phm.ERROR_READINGS))
def test_rows_are_distributions(p, answers, error):
    table = PHM(error=error).table(answers)
    cells = table.probabilities(np.array(list(p.values())))
    assert np.allclose(cells.sum(axis=1), 1)
    assert cells.min() > -1e-12


@given(parameters(), st.sampled_from(["figure", "off", "min_premise"]))
def test_swapping_premises_mirrors_the_answer(p, attachment):
    table = PHM(attachment=attachment).table(9)(p)
    swapped = table.loc[[s.swapped() for s in SYLLOGISMS], [mirrored(a) for a in ANSWERS[9]]]
    assert np.allclose(table, swapped)


@given(parameters())
def test_the_diagram_equals_the_equations(p):
    walked = [[diagram.walk(s, c, p) for c in CONCLUSIONS] for s in SYLLOGISMS]
    assert np.allclose(walked, PHM().table(8)(p))


def test_rows_of_the_printed_matrix():
    table = PHM().table(8)(P)
    e = P["p_err"]
    assert list(table.loc["AA2"]) == pytest.approx([e, e, e, e, 0.6, 0.1, e, e])
    assert list(table.loc["OO4"]) == pytest.approx([e, 0.05, e, 0.1] * 2)
    halved = PHM(error="equation").table(8)(P)
    assert list(halved.loc["OO4"]) == pytest.approx([e / 2, 0.05, e / 2, 0.1] * 2)


@pytest.mark.parametrize(
    "model, row",
    [
        (PHM(), [0.02, 0.1, 0.02, 0.6]),
        (PHM(min_heuristic=False), [0.02, 0.1, 0.02, 0.02]),
        (PHM(entailment=False), [0.02, 0.02, 0.02, 0.6]),
        (PHM(max_heuristic=False), [0.02, 0.1, 0.02, 0.5]),
        (PHM(o_heuristic="strict"), [0.02, 0.1, 0.02, 0.02]),
        (PHM(o_heuristic="graded"), [0.02, 0.1, 0.02, 0.45]),
        (PHM(entailment_by_max=True), [0.02, 0.25, 0.02, 0.6]),
    ],
)
def test_each_switch_on_ao1(model, row):
    extra = {"p_min": 0.5, "avoid_min": 0.15, "avoid_ent": 0} | {f"p_ent_{q}": 0.25 for q in "AIEO"}
    assert list(model.table(4)(P | extra).loc["AO1"]) == pytest.approx(row)


def test_the_min_premise_rule_decides_24_more_syllogisms():
    changed = (PHM(attachment="min_premise").table(8)(P) != PHM().table(8)(P)).any(axis=1)
    assert changed.sum() == 24
    favourite = PHM(attachment="min_premise").table(8)(P).idxmax(axis=1)
    assert list(favourite[["AI3", "AI4", "OE3", "OE4"]]) == ["Ica", "Iac", "Oac", "Oca"]


def test_leaning_moves_the_min_answer_towards_the_min_premise_rule():
    moved = PHM(attachment="lean").table(8)(P | {"lean": 0.05}) - PHM().table(8)(P)
    assert list(moved.loc["AI3"]) == pytest.approx([0, -0.05, 0, 0, 0, 0.05, 0, 0])
    assert np.allclose(moved.loc[["AI1", "AA3"]], 0)


def test_under_eq_14_an_answer_switched_off_is_halved_like_any_error():
    table = PHM(entailment=False, error="equation").table(8)(P)
    e = P["p_err"]
    assert list(table.loc["OO4"]) == pytest.approx([e / 2, e / 2, e / 2, 0.1] * 2)


def test_most_entails_two_quantifiers():
    row = [phm.quantifier_probability(Syllogism("AM1"), q, P) for q in "AMFIEO"]
    assert row == [0.02, 0.6, 0.02, 0.1, 0.02, 0.1]


def test_impossible_parameters_and_products_are_refused():
    with pytest.raises(InputError, match="NVC in AA1"):
        PHM().table(5)(P | {"p_A": 0.95})
    with pytest.raises(InputError, match="not affine"):
        Table.from_function(lambda s, a, p: p["x"] * p["y"], ["x", "y"], ANSWERS[5])
