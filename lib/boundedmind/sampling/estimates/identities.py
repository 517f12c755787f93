"""Sums of judgments that come to 0 for anyone whose judgments obey probability theory."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.inference.intervals import trial_interval
from boundedmind.sampling.estimates.questions import AND, Question, Term, read_question
from boundedmind.sampling.estimates.study import Estimates

# Each person's judgment, in points, of a question about the events A and B.
Judged = Callable[[str], pd.Series]


class Identity(NamedTuple):
    """A sum in words, and the function that works it out."""

    formula: str
    of: Callable[[Judged], pd.Series]


IDENTITIES = {
    "complement": Identity(
        "P(A) + P(not A) − 100",
        lambda p: p("A") + p("not A") - 100,
    ),
    "addition": Identity(
        "P(A) + P(B) − P(A and B) − P(A or B)",
        lambda p: p("A") + p("B") - p("A and B") - p("A or B"),
    ),
    "subadditivity": Identity(
        "P(A) − P(A and B) − P(A and not B)",
        lambda p: p("A") - p("A and B") - p("A and not B"),
    ),
    "subadditivity_of_b": Identity(
        "P(B) − P(A and B) − P(not A and B)",
        lambda p: p("B") - p("A and B") - p("not A and B"),
    ),
    "four_cells": Identity(
        "100 − the four conjunctions",
        lambda p: 100 - p("A and B") - p("A and not B") - p("not A and B") - p("not A and not B"),
    ),
    "conditional_complement": Identity(
        "P(A given B) + P(not A given B) − 100",
        lambda p: p("A given B") + p("not A given B") - 100,
    ),
    "product": Identity(
        "P(A and B) − P(A given B) P(B)",
        lambda p: p("A and B") - p("A given B") * p("B") / 100,
    ),
    "bayes": Identity(
        "P(A given B) P(B) − P(B given A) P(A)",
        lambda p: (p("A given B") * p("B") - p("B given A") * p("A")) / 100,
    ),
}


def pairs(study: Estimates) -> list[tuple[str, str]]:
    """Each pair of events as A and B, in the order in which its plain conjunction was worded."""
    linked = [question for question in study.wordings.values() if len(question.terms) == 2]
    found: dict[tuple[str, ...], tuple[str, str]] = {}
    for question in sorted(linked, key=_is_plain_conjunction, reverse=True):
        a, b = question.terms
        found.setdefault(question.events, (a.event, b.event))
    return list(found.values())


def of_each_person(study: Estimates, values: np.ndarray | None = None) -> pd.DataFrame:
    """Each identity for each pair and person, from mean estimates; NaN if a question is lacking.

    `values` has something else for each trial, such as a model's mean judgment.
    """
    means = study.means(values)
    asked_in_pairs = pairs(study)
    paired = {event for pair in asked_in_pairs for event in pair}
    # An event that is only asked about alone still has a complement.
    lone = [(event, "") for event in study.events if event not in paired]
    tables = {}
    for a, b in asked_in_pairs + lone:
        judged = _judgments_about(means, a, b)
        sums = {name: identity.of(judged) for name, identity in IDENTITIES.items()}
        tables[f"{a}, {b}" if b else a] = pd.DataFrame(sums)
    return pd.concat(tables, names=["pair"])


def identities(study: Estimates, values: np.ndarray | None = None) -> pd.DataFrame:
    """The mean of each identity that the study can test, with a 95% interval over people."""
    rows = {}
    for name, sums in of_each_person(study, values).items():
        known = sums.dropna()
        if len(known):
            person, _ = pd.factorize(known.index.get_level_values("person"))
            rows[name] = (IDENTITIES[name].formula, *trial_interval(known.to_numpy(), person))
    columns = ["formula", "mean", "low", "high"]
    return pd.DataFrame.from_dict(rows, "index", columns=columns).rename_axis("name")


def _is_plain_conjunction(question: Question) -> bool:
    return question.form == AND and all(term.holds for term in question.terms)


def _judgments_about(means: pd.DataFrame, a: str, b: str) -> Judged:
    def judged(text: str) -> pd.Series:
        pattern = read_question(text)
        terms = tuple(Term({"a": a, "b": b}[letter], holds) for letter, holds in pattern.terms)
        column = str(Question(terms, pattern.form).meaning)
        return means[column] if column in means else pd.Series(np.nan, means.index)

    return judged
