"""Rival theories. A theory is a function from a syllogism to the answers that it allows."""

from collections.abc import Callable, Collection
from functools import cache

import numpy as np

from boundedmind import datasets
from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism, undirected

Theory = Callable[[Syllogism], Collection[str]]

NEGATIVE = {"E", "O"}
PARTICULAR = {"I", "O"}
# TransSet ranks All above No, and both above the particular quantifiers.
FIRMNESS = {"A": 2, "E": 1, "I": 0, "O": 0}


def both_ways(quantifiers: str) -> list[str]:
    """These quantifiers in either direction."""
    return [quantifier + terms for quantifier in quantifiers for terms in ("ac", "ca")]


def atmosphere(syllogism: Syllogism) -> list[str]:
    """The conclusion is negative if a premise is, and particular if a premise is."""
    mood = set(syllogism.quantifiers)
    if mood & NEGATIVE:
        return both_ways("O" if mood & PARTICULAR else "E")
    return both_ways("I" if mood & PARTICULAR else "A")


def matching(syllogism: Syllogism) -> list[str]:
    """Copy the more cautious quantifier: No, before Some or Some not, before All."""
    mood = set(syllogism.quantifiers)
    if "E" in mood:
        return both_ways("E")
    if mood & PARTICULAR:
        return both_ways("IO")
    return both_ways("A")


def transset(syllogism: Syllogism) -> list[str]:
    """Pass a set from one end term to the other (Brand, Riesterer & Ragni, 2019).

    The answer is NVC if there is no path, or if its first step is negative and All does not
    follow. Otherwise it runs along the path, with the quantifier that atmosphere gives.
    """
    path = _path(syllogism)
    if path is None:
        return [NVC]
    if path == "ac":
        first_step, second_step = syllogism.quantifiers
    else:
        second_step, first_step = syllogism.quantifiers
    if first_step in NEGATIVE and second_step != "A":
        return [NVC]
    return [answer for answer in atmosphere(syllogism) if answer.endswith(path)]


def _path(syllogism: Syllogism) -> str | None:
    """The way in which TransSet passes its set: "ac", "ca", or None if there is no path.

    Figures 1 and 2 are paths already. In figure 3 the path ends at the firmer premise, in figure
    4 it starts there, and a tie leaves none.
    """
    if syllogism.figure == 1:
        return "ac"
    if syllogism.figure == 2:
        return "ca"
    with_a, with_c = (FIRMNESS[quantifier] for quantifier in syllogism.quantifiers)
    if with_a == with_c:
        return None
    if syllogism.figure == 3:
        return "ac" if with_c > with_a else "ca"
    return "ac" if with_a > with_c else "ca"


@cache
def published(name: str) -> dict[str, list[str]]:
    """The answers that Khemlani & Johnson-Laird (2012) list for a theory."""
    rows = datasets.table("theory_predictions").query("theory == @name")
    return dict(rows.groupby("syllogism").answer.agg(list))


def _from_table(name: str) -> Theory:
    """A theory that looks its answers up. The table is not read until one is needed."""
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
    table = np.zeros((len(SYLLOGISMS), answers), dtype=bool)
    for row, syllogism in enumerate(SYLLOGISMS):
        for answer in _checked_answers(theory, syllogism):
            label = answer if answers == 9 else undirected(answer)
            table[row, ANSWERS[answers].index(label)] = True
    return table


def _checked_answers(theory: Theory, syllogism: Syllogism) -> list[str]:
    """What a theory allows, as a list of real answers. A theory may return a single one bare."""
    returned = theory(syllogism)
    if not returned:
        raise InputError(f"The theory allows no answer to {syllogism}. Return NVC at least.")
    answers = [returned] if isinstance(returned, str) else list(returned)
    for answer in answers:
        choose(answer, ANSWERS[9], f"an answer that a theory can give to {syllogism}")
    return answers
