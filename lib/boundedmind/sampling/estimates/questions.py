"""Questions about one event or two, such as "cold and not rainy" or "warm given snowy"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.texts import folded

ALONE = "alone"
AND = "and"
OR = "or"
GIVEN = "given"
LINKS = (AND, OR, GIVEN)
SYMBOLS = {"&": AND, "∧": AND, "∩": AND, "∨": OR, "∪": OR, "|": GIVEN} | dict.fromkeys("¬~!", "not")
# Words that negate, link or ask in a way that is not ours.
UNCLEAR = re.compile(r"\b(not|neither|nor|unless|probability|how likely)\b|n['’]t\b")
# Codes such as AandB, notA and coldOrRainy.
RUN_TOGETHER = re.compile(
    r"\b(not)?[A-Z](and|or|g|given)(not)?[A-Z]\b|\bnot[A-Z]|[a-z](And|Or|Given)[A-Z]"
)
NEGATION = r"(?:(?:not|non|no|never|without)\W*|[^\w\s]+ ?)"
USAGE = 'Write a question such as "cold", "cold and not rainy" or "warm given snowy".'


class Term(NamedTuple):
    """An event or its negation."""

    event: str
    holds: bool = True

    def __str__(self) -> str:
        return self.event if self.holds else f"not {self.event}"

    @property
    def sign(self) -> int:
        """1 for the event itself, and −1 for its negation."""
        return 1 if self.holds else -1


class Question(NamedTuple):
    """One term, or two and the word that links them."""

    terms: tuple[Term, ...]
    form: str = ALONE

    def __str__(self) -> str:
        return f" {self.form} ".join(map(str, self.terms))

    @property
    def events(self) -> tuple[str, ...]:
        """The events that it is about, in alphabetical order."""
        return tuple(sorted(term.event for term in self.terms))

    @property
    def is_compound(self) -> bool:
        """Whether it is a conjunction or a disjunction, which both accounts treat as harder."""
        return self.form in (AND, OR)

    @property
    def meaning(self) -> "Question":
        """The same question however it is ordered: "a and b" means what "b and a" does."""
        return Question(tuple(sorted(self.terms)), self.form) if self.is_compound else self


def read_question(text: str) -> Question:
    """A question from its words. "not" belongs to the one event that follows it.

    >>> str(read_question("P(Warm | ~snowy)"))
    'warm given not snowy'
    """
    if RUN_TOGETHER.search(text):
        raise InputError(f'"{text}" seems to be a code that runs its words together. {USAGE}')
    words = _words(text)
    links = [position for position, word in enumerate(words) if word in LINKS]
    if len(links) > 1:
        raise InputError(f'"{text}" links more than two events. {USAGE}')
    if not links:
        return Question((_term(words, text),))

    link = links[0]
    terms = (_term(words[:link], text), _term(words[link + 1 :], text))
    if terms[0].event == terms[1].event:
        raise InputError(f'"{text}" names one event twice. {USAGE}')
    return Question(terms, words[link])


def compounds_among(events: Sequence[str]) -> list[str]:
    """The names that are made of others, and so are likely questions that were not understood.

    >>> compounds_among(["fog", "wind", "no fog", "fog if wind", "thick fog"])
    ['no fog', 'fog if wind']
    """
    any_event = "|".join(map(re.escape, events))
    negated = rf"{NEGATION}(?:{any_event})\W*"
    linked = rf"{NEGATION}?(?:{any_event})\D+?(?:{any_event})\W*"
    compound = re.compile(f"{negated}|{linked}")
    return [event for event in events if compound.fullmatch(event)]


def direction(question: Question) -> dict[tuple[str, ...], int]:
    """What raises the answer (1) or lowers it (−1): each event, and the two going together.

    >>> direction(read_question("cold and not rainy"))
    {('cold',): 1, ('rainy',): -1, ('cold', 'rainy'): -1}
    """
    first, second = question.terms[0], question.terms[-1]
    moves: dict[tuple[str, ...], int] = {(first.event,): first.sign}
    if question.is_compound:
        moves[(second.event,)] = second.sign
    if question.form != ALONE:
        together = first.sign * second.sign
        moves[question.events] = -together if question.form == OR else together
    return moves


def directions(questions: Sequence[Question]) -> pd.DataFrame:
    """Questions × events and pairs: each question's `direction`, scaled to a length of 1."""
    rows = [{" and ".join(key): sign for key, sign in direction(q).items()} for q in questions]
    signs = pd.DataFrame(rows).fillna(0)
    return signs.div(np.linalg.norm(signs, axis=1), axis=0)


def overlap(questions: Sequence[Question]) -> np.ndarray:
    """Questions × questions: the correlation of two answers counted from the same many samples.

    It is worked out for events that are independent and as likely as not.

    >>> asked = [read_question(text) for text in ("cold", "not cold", "cold and wet", "windy")]
    >>> overlap(asked)[0].round(2).tolist()
    [1.0, -1.0, 0.58, 0.0]
    """
    scaled = directions(questions).to_numpy()
    return scaled @ scaled.T


def about_a_pair(a: str, b: str) -> list[Question]:
    """The twenty questions that the published studies ask about two events."""
    of_a = [Term(a), Term(a, holds=False)]
    of_b = [Term(b), Term(b, holds=False)]
    both = [(first, second) for first in of_a for second in of_b]
    return [
        *(Question((term,)) for term in of_a + of_b),
        *(Question(terms, form) for form in LINKS for terms in both),
        *(Question((second, first), GIVEN) for first, second in both),
    ]


def _words(text: str) -> list[str]:
    """Lower-case words, with symbols spelled out and without any P( ) around them."""
    plain = folded(text).strip(" ?.").rstrip("!")
    plain = re.sub(r"^pr?\s*\((.*)\)$", r"\1", plain)
    for symbol, word in SYMBOLS.items():
        plain = plain.replace(symbol, f" {word} ")
    # Punctuation, as in "foggy, given windy", is no part of an event's name.
    return re.sub(r"_|[,;:](?!\d)", " ", plain).split()


def _term(words: list[str], text: str) -> Term:
    is_negated = words[:1] == ["not"]
    name = words[1:] if is_negated else words
    event = " ".join(name)
    if not event:
        raise InputError(f'"{text}" lacks an event. {USAGE}')
    if UNCLEAR.search(event) or event.count("(") != event.count(")"):
        raise InputError(f'In "{text}", it is unclear what is negated or linked. {USAGE}')
    return Term(event, holds=not is_negated)
