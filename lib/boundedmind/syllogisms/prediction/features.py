"""What the heuristics, logic and the rival theories say of each answer, as numbers.

A feature's name starts with its family, as in "direction: a to c". A feature that is not listed
for an answer is 0.
"""

from functools import cache

import pandas as pd

from boundedmind.syllogisms import phm
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.prediction import rivals
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism, undirected
from boundedmind.syllogisms.variants import min_premise_attachment

Features = dict[str, float]


@cache
def features(answers: int = 9) -> pd.DataFrame:
    """One row for each syllogism and answer. With five answers, both directions are averaged."""
    cells = pd.MultiIndex.from_product([SYLLOGISMS, ANSWERS[9]])
    rows = [describe(syllogism, answer) for syllogism in SYLLOGISMS for answer in ANSWERS[9]]
    table = pd.DataFrame(rows, cells, dtype=float).fillna(0)
    if answers == 5:
        table = table.groupby(_without_direction, sort=False).mean()
    ever_present = (table != 0).any()
    return table.loc[:, ever_present]


def family(feature: str) -> str:
    """The family of a feature.

    >>> family("direction: a to c")
    'direction'
    """
    return feature.split(":")[0]


def describe(syllogism: Syllogism, answer: str) -> Features:
    """The features of one of the nine answers to a syllogism."""
    logic = {"logic: valid": float(answer in valid_answers(syllogism))}
    if answer == NVC:
        return logic | _nvc_features(syllogism)
    return (
        logic
        | _quantifier_features(syllogism, answer)
        | _direction_features(syllogism, answer)
        | _mood_features(syllogism, answer)
    )


def _nvc_features(syllogism: Syllogism) -> Features:
    """What may lead a person to say that nothing follows."""
    negative = [quantifier in rivals.NEGATIVE for quantifier in syllogism.quantifiers]
    particular = [quantifier in rivals.PARTICULAR for quantifier in syllogism.quantifiers]
    return {
        "NVC: overall": 1,
        "NVC: no All premise": "A" not in syllogism.quantifiers,
        "NVC: a negative premise": any(negative),
        "NVC: two negative premises": all(negative),
        "NVC: two particular premises": all(particular),
        "NVC: figure 3": syllogism.figure == 3,
        "NVC: figure 4": syllogism.figure == 4,
        "NVC: no path (TransSet)": rivals.transset(syllogism) == [NVC],
        f"mood: NVC in {_mood(syllogism)}": 1,
    }


def _quantifier_features(syllogism: Syllogism, conclusion: str) -> Features:
    """A conclusion's quantifier, and the heuristics that would produce it."""
    quantifier = conclusion[0]
    is_min = quantifier == phm.min_quantifier(syllogism)
    is_max = quantifier == phm.max_quantifier(syllogism)
    return {
        f"quantifier: {quantifier}": 1,
        "PHM: min": is_min,
        "PHM: entailment": phm.entailment_heuristic(syllogism, quantifier),
        "PHM: max-quantifier": is_max and not is_min,
        "atmosphere": conclusion in rivals.atmosphere(syllogism),
    }


def _direction_features(syllogism: Syllogism, conclusion: str) -> Features:
    """What speaks for the order of a conclusion's terms.

    Each feature has opposite values in the two directions, so none favours a quantifier.
    """
    figure = syllogism.figure
    figure_has_direction = figure in (1, 2)
    direction = phm.direction(conclusion)
    a_to_c = direction - 0.5
    attached = phm.attachment_heuristic(syllogism, direction)
    by_min_premise = min_premise_attachment(syllogism, direction) - attached
    towards_min_premise = a_to_c * _side_of_min_premise(syllogism)
    return {
        "direction: a to c": a_to_c,
        "direction: a to c in figures 3 and 4": 0 if figure_has_direction else a_to_c,
        "direction: with the figure": attached - 0.5,
        "direction: min-premise in figure 3": by_min_premise if figure == 3 else 0,
        "direction: min-premise in figure 4": by_min_premise if figure == 4 else 0,
        "direction: towards the min-premise": towards_min_premise if figure_has_direction else 0,
    }


def _mood_features(syllogism: Syllogism, conclusion: str) -> Features:
    """A quantifier in one mood, where a heuristic or a premise suggests it."""
    quantifier = conclusion[0]
    suggested = not phm.is_error(syllogism, quantifier) or quantifier in syllogism.quantifiers
    return {f"mood: {quantifier} in {_mood(syllogism)}": suggested}


def _side_of_min_premise(syllogism: Syllogism) -> int:
    """1 if the first premise is the less informative, -1 if the second is, and 0 in a tie."""
    first, second = syllogism.quantifiers
    if first == second:
        return 0
    return 1 if first == phm.min_quantifier(syllogism) else -1


def _mood(syllogism: Syllogism) -> str:
    """Both quantifiers, with the more informative first."""
    return phm.max_quantifier(syllogism) + phm.min_quantifier(syllogism)


def _without_direction(cell: tuple[str, str]) -> tuple[str, str]:
    """The row of the five-answer table into which a row of the nine-answer table goes."""
    syllogism, answer = cell
    return syllogism, undirected(answer)
