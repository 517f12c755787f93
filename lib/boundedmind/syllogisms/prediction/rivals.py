"""Rival theories. A theory is a function from a syllogism to the answers that it allows."""

from collections.abc import Callable, Collection
from functools import cache

import numpy as np

from boundedmind import datasets
from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism, undirected

Theory = Callable[[Syllogism], Collection[str]]
NEGATIVE, PARTICULAR = set("EO"), set("IO")


def both_ways(quantifiers: str) -> list[str]:
    """These quantifiers in either direction."""
    return [quantifier + terms for quantifier in quantifiers for terms in ("ac", "ca")]


def atmosphere(syllogism: Syllogism) -> list[str]:
    """The conclusion is negative if a premise is, and particular if a premise is."""
    mood = set(syllogism.quantifiers)
    return both_ways("AIEO"[2 * bool(mood & NEGATIVE) + bool(mood & PARTICULAR)])


def matching(syllogism: Syllogism) -> list[str]:
    """Copy the more cautious quantifier: No, before Some or Some not, before All."""
    mood = set(syllogism.quantifiers)
    return both_ways("E" if "E" in mood else "IO" if mood & PARTICULAR else "A")


def transset(syllogism: Syllogism) -> list[str]:
    """Pass a set from one end term to the other (Brand, Riesterer & Ragni, 2019).

    Figures 1 and 2 are paths already. In figure 3 the path ends at the firmer premise, in figure
    4 it starts there, and a tie gives NVC. So does a negative first step, unless All follows it.
    """
    firmness = {"A": 2, "E": 1, "I": 0, "O": 0}
    lead = firmness[syllogism[0]] - firmness[syllogism[1]]
    forward = {1: 1, 2: -1, 3: -lead, 4: lead}[syllogism.figure]
    start, end = syllogism.quantifiers[:: 1 if forward > 0 else -1]
    if forward == 0 or (start in NEGATIVE and end != "A"):
        return [NVC]
    return [atmosphere(syllogism)[forward < 0]]


@cache
def published(name: str) -> dict[str, list[str]]:
    """The answers that Khemlani & Johnson-Laird (2012) list for a theory."""
    rows = datasets.table("theory_predictions").query("theory == @name")
    return dict(rows.groupby("syllogism").answer.agg(list))


def _from_table(name: str) -> Theory:
    return lambda syllogism: published(name)[syllogism]


TABLED = ("conversion", "mental_models", "psycop", "verbal_models", "phm_table")
THEORIES: dict[str, Theory] = {
    "logic": valid_answers,
    "atmosphere": atmosphere,
    "matching": matching,
    "transset": transset,
    **{name: _from_table(name) for name in TABLED},
}


def allowed(theory: Theory, answers: int = 9) -> np.ndarray:
    """64 × answers: whether a theory allows each answer."""
    table = np.zeros((64, answers), dtype=bool)
    for row, syllogism in zip(table, SYLLOGISMS):
        given = theory(syllogism)
        if not given:
            raise InputError(f"The theory allows no answer to {syllogism}. Return NVC at least.")
        for answer in [given] if isinstance(given, str) else given:
            choose(answer, ANSWERS[9], f"an answer that a theory can give to {syllogism}")
            row[ANSWERS[answers].index(answer if answers == 9 else undirected(answer))] = True
    return table
