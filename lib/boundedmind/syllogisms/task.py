"""Syllogisms and their answers, as codes and in words."""

import re
from itertools import product

import numpy as np

from boundedmind.errors import InputError, choose

QUANTIFIERS = ("A", "I", "E", "O")
# The same with Most and Few, from the most informative to the least.
SIX_QUANTIFIERS = "AMFIEO"
SENTENCES = {
    "A": "All {} are {}",
    "M": "Most {} are {}",
    "F": "Few {} are {}",
    "I": "Some {} are {}",
    "E": "No {} are {}",
    "O": "Some {} are not {}",
}
# The terms of both premises, numbered as in Khemlani & Johnson-Laird (2012).
FIGURES = {1: ("ab", "bc"), 2: ("ba", "cb"), 3: ("ab", "cb"), 4: ("ba", "bc")}
NUMBERINGS = ("modern", "scholastic")

NVC = "NVC"
CONCLUSIONS = tuple(q + terms for terms in ("ac", "ca") for q in QUANTIFIERS)
ANSWERS = {4: QUANTIFIERS, 5: (*QUANTIFIERS, NVC), 8: CONCLUSIONS, 9: (*CONCLUSIONS, NVC)}
# A study has five answers if it folds the two directions of each conclusion, and otherwise nine.
ANSWER_COUNTS = (5, 9)


class Syllogism(str):
    """A code such as "AI1": the quantifiers of both premises, then the figure.

    >>> Syllogism("AI1").premises
    ('Aab', 'Ibc')
    """

    def __new__(cls, code: str) -> "Syllogism":
        if not re.fullmatch("[AMFIEO]{2}[1-4]", code):
            raise InputError(
                f'"{code}" is not a syllogism. Write two of A, I, E, O and a figure from 1 to 4, '
                "such as AI1."
            )
        return super().__new__(cls, code)

    @property
    def quantifiers(self) -> tuple[str, str]:
        """The mood: the quantifier of each premise."""
        return self[0], self[1]

    @property
    def figure(self) -> int:
        """The arrangement of terms, 1 to 4."""
        return int(self[2])

    @property
    def premises(self) -> tuple[str, str]:
        """Both premises as statements such as "Aab"."""
        first, second = FIGURES[self.figure]
        return self[0] + first, self[1] + second

    def swapped(self) -> "Syllogism":
        """The same premises in the other order, so that the terms a and c trade names."""
        return Syllogism(self[1] + self[0] + {1: "2", 2: "1", 3: "3", 4: "4"}[self.figure])


def all_syllogisms(quantifiers: str | tuple[str, ...] = QUANTIFIERS) -> tuple[Syllogism, ...]:
    """Every mood of these quantifiers in every figure."""
    return tuple(Syllogism(f"{x}{y}{f}") for x, y, f in product(quantifiers, quantifiers, FIGURES))


SYLLOGISMS = all_syllogisms()


def in_words(statement: str, a: str = "a", b: str = "b", c: str = "c") -> str:
    """A premise or an answer as a sentence.

    >>> in_words("Oca", a="artists", c="chemists")
    'Some chemists are not artists'
    """
    if statement == NVC:
        return "No valid conclusion"
    terms = {"a": a, "b": b, "c": c}
    return SENTENCES[statement[0]].format(terms[statement[1]], terms[statement[2]])


def mirrored(answer: str) -> str:
    """The answer with a and c traded."""
    if answer == NVC:
        return answer
    return answer[0] + "".join(reversed(answer[1:]))


def undirected(answer: str) -> str:
    """One of nine answers as one of five: its quantifier, or NVC."""
    return answer if answer == NVC else answer[0]


def fold_directions(values: np.ndarray, axis: int = -1) -> np.ndarray:
    """Nine answers along an axis as five, by adding both directions of each quantifier.

    >>> fold_directions(np.array([1, 2, 3, 4, 10, 20, 30, 40, 5])).tolist()
    [11, 22, 33, 44, 5]
    """
    a_to_c, c_to_a, nvc = np.split(values, [len(QUANTIFIERS), len(CONCLUSIONS)], axis=axis)
    return np.concatenate([a_to_c + c_to_a, nvc], axis=axis)


def renumber(code: str, figures: str) -> Syllogism:
    """A syllogism in this library's numbering, from the "modern" or the "scholastic" one."""
    choose(figures, NUMBERINGS, "a numbering of figures")
    syllogism = Syllogism(code)
    if figures == "modern":
        return syllogism
    mood = "".join(syllogism.quantifiers)
    modern_figure = {1: 2, 2: 3, 3: 4, 4: 1}[syllogism.figure]
    return Syllogism(f"{mood}{modern_figure}")
