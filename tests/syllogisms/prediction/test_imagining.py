import numpy as np
import pytest

from boundedmind.syllogisms import logic
from boundedmind.syllogisms.prediction import imagining
from boundedmind.syllogisms.task import ANSWERS, CONCLUSIONS, SYLLOGISMS, Syllogism


@pytest.mark.parametrize("code", ["AI1", "EO3", "OA4"])
def test_the_exact_table_agrees_with_drawing_individuals(rng, code):
    situations = []
    for sample in rng.random((30_000, 3, 3)) < 0.4:
        world = tuple("".join(t for t, has in zip("abc", one) if has) for one in sample)
        if sample.any(axis=0).all() and all(
            logic.holds(p, world) for p in Syllogism(code).premises
        ):
            situations.append({c for c in CONCLUSIONS if logic.holds(c, world)})
    pairs, counts = list(zip(situations[::2], situations[1::2])), np.zeros(9)
    for first, second in pairs:
        ranked = ([c for c in first & second if c[0] == q] for q in "AIEO")
        best = next(filter(None, ranked), ["NVC"])
        counts[[ANSWERS[9].index(answer) for answer in best]] += 1 / len(best)
    exact = imagining.answer_table(3, 0.4, 2)[SYLLOGISMS.index(code)]
    assert counts / len(pairs) == pytest.approx(exact, abs=2 / len(pairs) ** 0.5)


def test_with_many_situations_it_is_logic():
    table = imagining.answer_table(4, 0.5, 10_000)
    for syllogism, row in zip(SYLLOGISMS, table):
        valid = [ANSWERS[9].index(answer) for answer in logic.valid_answers(syllogism)]
        assert row[valid].sum() == pytest.approx(1, abs=1e-6)


def test_every_table_of_the_grid_is_a_distribution():
    for answers in (5, 9):
        tables = imagining.all_tables(answers)
        assert np.allclose(tables.sum(axis=1), 1) and tables.min() > 0
