"""Tables small enough to work by hand."""

import numpy as np
import pytest

from boundedmind import InputError, Syllogism, Table

TWO = (Syllogism("AI1"), Syllogism("IA1"))


def copying(syllogism, answer, p):
    """The first premise's quantifier has a head start of .1."""
    return 0.1 + p["copy"] if answer == syllogism[0] else p["slip"] / 2


@pytest.fixture
def table():
    return Table.from_function(copying, ["copy", "slip"], ["A", "I", "NVC"], TWO)


def test_offset_and_design_are_read_off_the_function(table):
    assert table.offset == pytest.approx(np.array([[0.1, 0, 0.9], [0, 0.1, 0.9]]))
    assert table.design[0] == pytest.approx(np.array([[1, 0], [0, 0.5], [-1, -0.5]]))


def test_a_table_is_labelled_and_takes_parameters_by_name(table):
    predicted = table({"slip": 0.4, "unused": 9, "copy": 0.6})
    assert dict(predicted.loc["IA1"]) == pytest.approx({"A": 0.2, "I": 0.7, "NVC": 0.1})


def test_a_stack_of_parameters_gives_a_stack_of_tables(table):
    stack = table.probabilities(np.array([[0.6, 0.4], [0.0, 0.2]]))
    assert stack[:, 0] == pytest.approx(np.array([[0.7, 0.2, 0.1], [0.1, 0.1, 0.8]]))


def test_an_unknown_parameter_spoils_only_its_own_cells(table):
    row = table({"copy": 0.6, "slip": np.nan}).loc["AI1"]
    assert list(row) == pytest.approx([0.7, np.nan, np.nan], nan_ok=True)


def test_a_missing_parameter_is_named(table):
    with pytest.raises(InputError, match="No value was given for slip"):
        table({"copy": 0.6})


@pytest.mark.parametrize(
    "copy, slip, message",
    [
        (0.5, -0.002, "I in AI1 a probability of -0.001"),
        (0.901, 0.2, "A in AI1 a probability of 1.001"),
        (0.95, -0.4, "I in AI1 a probability of -0.200"),
        (1.2, -0.4, "A in AI1 a probability of 1.300"),
    ],
)
def test_the_most_impossible_cell_is_named(copy, slip, message):
    table = Table.from_function(copying, ["copy", "slip"], ["A", "I"], TWO)
    with pytest.raises(InputError, match=message):
        table({"copy": copy, "slip": slip})


def test_rounding_error_beyond_a_bound_is_clipped(table):
    assert list(table({"copy": 0.9 + 1e-8, "slip": -1e-8}).loc["AI1"]) == [1, 0, 0]


@pytest.mark.parametrize("cell", [lambda s, a, p: p["x"] ** 2, lambda s, a, p: p["x"] * p["y"]])
def test_squares_and_products_are_refused(cell):
    with pytest.raises(InputError, match="not affine"):
        Table.from_function(cell, ["x", "y"], ["A"], TWO)


def test_a_table_cannot_be_changed_in_place(table):
    for array in (table.offset, table.design):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


@pytest.mark.parametrize("answers, n_limits", [(["A", "I", "NVC"], 3), (["A", "I"], 4)])
def test_limits_hold_just_where_every_cell_is_a_probability(answers, n_limits, rng):
    table = Table.from_function(copying, ["copy", "slip"], answers, TWO)
    points = rng.uniform(-0.5, 2.5, size=(1000, 2))
    cells = table.probabilities(points)
    is_valid = ((cells >= 0) & (cells <= 1)).all(axis=(1, 2))
    G, h = table.limits()
    assert len(h) == n_limits
    assert np.array_equal((points @ G.T + h >= 0).all(axis=1), is_valid)
    assert np.array_equal((table.limits().slack(points) >= 0).all(axis=1), is_valid)


def test_a_constant_cell_sets_no_limit():
    table = Table.from_function(lambda s, a, p: p["x"] if a == "A" else 0, ["x"], ["A", "I"], TWO)
    G, h = table.limits()
    assert set(zip(G.ravel(), h)) == {(1, 0), (-1, 1)}
