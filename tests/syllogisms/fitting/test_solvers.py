"""Problems in the plane, whose solutions can be drawn."""

import numpy as np
import pytest

from boundedmind.syllogisms.fitting import solvers
from boundedmind.syllogisms.table import Limits

# x >= 0, y >= 0 and x + 2y <= 1.
TRIANGLE = Limits(G=np.array([[1.0, 0], [0, 1], [-1, -2]]), h=np.array([0.0, 0, 1]))
# A point, and the nearest point of the triangle: inside it, on an edge and at a corner.
PROJECTIONS = [([0.2, 0.1], [0.2, 0.1]), ([1, 1], [0.6, 0.2]), ([-1, 2], [0, 0.5])]


def test_the_shortest_vector_beyond_a_line_is_its_normal():
    beyond = Limits(G=np.array([[3.0, 4]]), h=np.array([-50.0]))
    assert solvers.shortest_vector(beyond) == pytest.approx([6, 8])


@pytest.mark.parametrize("point, nearest", PROJECTIONS)
def test_both_solvers_find_the_nearest_point_of_a_triangle(point, nearest):
    def squared_distance(p):
        return np.sum((p - point) ** 2), 2 * (p - point)

    assert solvers.minimise(squared_distance, TRIANGLE) == pytest.approx(nearest, abs=1e-7)
    (best,) = solvers.limited_least_squares(np.eye(2), np.array([point]), np.zeros(2), TRIANGLE)
    assert best == pytest.approx(nearest)


def test_a_ridge_shrinks_its_own_parameter():
    (best,) = solvers.limited_least_squares(np.eye(2), np.array([[0.4, 0.2]]), [3, 0], TRIANGLE)
    assert best == pytest.approx([0.4 / (1 + 3), 0.2])


def test_the_innermost_point_has_equal_slack_on_every_side():
    assert solvers.innermost_point(TRIANGLE) == pytest.approx([0.25, 0.25])


def test_an_optimiser_that_gives_up_is_not_believed(monkeypatch):
    monkeypatch.setitem(solvers.SLSQP_OPTIONS, "maxiter", 1)
    with pytest.raises(RuntimeError, match="stopped early"):
        solvers.minimise(lambda p: (np.sum(p**4), 4 * p**3), TRIANGLE)
