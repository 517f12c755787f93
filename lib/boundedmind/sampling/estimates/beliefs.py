"""Coherent beliefs about events, from which a person's samples are drawn.

They are the log odds of each event, and the log odds ratio of each pair that is asked about. Any
values at all give each pair a proper table of four probabilities, so a fit needs no constraints.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from boundedmind.sampling.estimates.questions import AND, GIVEN, OR, Question


def logistic(log_odds: np.ndarray) -> np.ndarray:
    """A probability from its log odds. This is several times quicker than SciPy's `expit`."""
    return 1 / (1 + np.exp(-log_odds))


def p_both(p_a: np.ndarray, p_b: np.ndarray, odds_ratio: np.ndarray) -> np.ndarray:
    """The chance of two events together, given each one's chance and their odds ratio.

    >>> float(p_both(np.array(0.5), np.array(0.5), np.array(9.0)))
    0.375
    """
    s = 1 + (p_a + p_b) * (odds_ratio - 1)
    root = np.sqrt(s**2 - 4 * odds_ratio * (odds_ratio - 1) * p_a * p_b)
    return 2 * odds_ratio * p_a * p_b / (s + root)


def belief_names(questions: Sequence[Question]) -> list[tuple[str, ...]]:
    """The beliefs that some questions need: their events, and then their pairs."""
    events = {(event,) for question in questions for event in question.events}
    pairs = {question.events for question in questions} - events
    return [*sorted(events), *sorted(pairs)]


@dataclass(frozen=True, eq=False)
class Asked:
    """Questions as arrays of any shape.

    The last axis of `beliefs` and `signs` runs over a question's first term, its second term and
    their pair. It has the position of each in `belief_names`, and −1 where that belief is reversed.
    """

    beliefs: np.ndarray
    signs: np.ndarray
    is_and: np.ndarray
    is_or: np.ndarray
    is_given: np.ndarray

    @classmethod
    def of(cls, questions: Sequence[Question]) -> "Asked":
        """One row for each question. An event that is asked alone stands for all three beliefs."""
        position = {name: number for number, name in enumerate(belief_names(questions))}
        beliefs, signs = [], []
        for question in questions:
            first, second = question.terms[0], question.terms[-1]
            beliefs.append([position[name] for name in (first[:1], second[:1], question.events)])
            signs.append([first.sign, second.sign, first.sign * second.sign])
        forms = np.array([question.form for question in questions])
        return cls(
            np.array(beliefs), np.array(signs, float), forms == AND, forms == OR, forms == GIVEN
        )

    def __getitem__(self, chosen: np.ndarray) -> "Asked":
        return Asked(*(getattr(self, part.name)[chosen] for part in fields(self)))

    @property
    def is_compound(self) -> np.ndarray:
        """Which are conjunctions or disjunctions."""
        return self.is_and | self.is_or

    def table(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The chances of the first term, the second and both, from the values of `beliefs`."""
        of_first, of_second, of_pair = (values[..., k] * self.signs[..., k] for k in range(3))
        first, second = logistic(of_first), logistic(of_second)
        return first, second, p_both(first, second, np.exp(of_pair))

    def probability(self, first: np.ndarray, second: np.ndarray, both: np.ndarray) -> np.ndarray:
        """The coherent answer to each question, from its `table`."""
        is_alone = ~(self.is_compound | self.is_given)
        either = first + second - both
        given = both / second
        return is_alone * first + self.is_and * both + self.is_or * either + self.is_given * given
