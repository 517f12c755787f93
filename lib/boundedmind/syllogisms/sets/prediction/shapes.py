"""What Habits knows of a set: which answers it has, and its shape.

The log odds of a set are `statistics @ weights`. Its first statistics give each answer its share of
the set, so that a set is as attractive as its average answer. The others describe its shape, such
as whether it has a quantifier in both directions. A syllogism and a person decide the weights.
"""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from boundedmind.syllogisms.prediction.features import features
from boundedmind.syllogisms.sets.ticks import all_sets, tick_table
from boundedmind.syllogisms.task import ANSWERS, NVC, QUANTIFIERS, SYLLOGISMS


def shape(ticked: set[str]) -> dict[str, float]:
    """The features of a set that none of its answers has alone."""
    quantifiers = {answer[0] for answer in ticked - {NVC}}
    both_ways = {q for q in QUANTIFIERS if {q + "ac", q + "ca"} <= ticked}
    directions = [answer[1:] for answer in ticked - {NVC} if answer[1:]]
    return {
        "size: several": len(ticked) > 1,
        "size: each further tick": len(ticked) - 1,
        "size: NVC beside a conclusion": NVC in ticked and len(ticked) > 1,
        **{f"both ways: {q}": q in both_ways for q in QUANTIFIERS},
        "both ways: I and O": {"I", "O"} <= both_ways,
        **{
            f"together: {x} and {y}": {x, y} <= quantifiers for x, y in combinations(QUANTIFIERS, 2)
        },
        "together: in one direction": sum(x == y for x, y in combinations(directions, 2)),
    }


@cache
def statistics(n_answers: int = 9) -> pd.DataFrame:
    """Sets × statistics: each answer's share of the set, and then the features of its shape."""
    sets = list(all_sets(n_answers))
    ticks = pd.DataFrame(tick_table(n_answers), sets, list(ANSWERS[n_answers]))
    shares = ticks.div(ticks.sum(axis=1), axis=0)
    shapes = pd.DataFrame([shape(set(ticked.split())) for ticked in sets], sets, dtype=float)
    ever_present = (shapes != 0).any()
    return shares.join(shapes.loc[:, ever_present])


@cache
def design(n_answers: int = 9) -> tuple[tuple[str, ...], np.ndarray]:
    """The names of a person's strengths, and 64 × statistics × strengths: what each one moves.

    The features of single answers move those answers. Each feature of shape has its own strength.
    """
    of_answers = features(n_answers)
    shape_names = statistics(n_answers).columns[n_answers:]
    n_features = len(of_answers.columns)
    n_shapes = len(shape_names)
    moves = np.zeros((len(SYLLOGISMS), n_answers + n_shapes, n_features + n_shapes))
    moves[:, :n_answers, :n_features] = of_answers.to_numpy().reshape(-1, n_answers, n_features)
    moves[:, n_answers:, n_features:] = np.eye(n_shapes)
    return (*of_answers.columns, *shape_names), moves
