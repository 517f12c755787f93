"""Validity by model checking: a conclusion is valid if no world refutes it."""

from functools import cache
from itertools import compress, product

from boundedmind.errors import InputError
from boundedmind.syllogisms.task import CONCLUSIONS, NVC, QUANTIFIERS, Syllogism

World = tuple[str, ...]

# An individual is the terms that it falls under. One that falls under none changes nothing.
INDIVIDUALS = ("a", "b", "c", "ab", "ac", "bc", "abc")


def worlds(existential_import: bool = True) -> list[World]:
    """Every set of kinds of individual; with existential import, those where no term is empty."""
    choices = product((False, True), repeat=len(INDIVIDUALS))
    every = [tuple(compress(INDIVIDUALS, present)) for present in choices]
    return [w for w in every if not existential_import or set("".join(w)) == set("abc")]


def holds(statement: str, world: World) -> bool:
    """Whether a statement such as "Iac" is true of a world."""
    quantifier, subject, predicate = tuple(statement)
    if quantifier not in QUANTIFIERS:
        raise InputError(f"{statement}: validity is defined here for A, I, E and O only.")
    cases = [predicate in individual for individual in world if subject in individual]
    return {"A": all(cases), "I": any(cases), "E": not any(cases), "O": not all(cases)}[quantifier]


@cache
def valid_answers(syllogism: str, existential_import: bool = True) -> tuple[str, ...]:
    """The conclusions that hold wherever the premises do, or NVC if there is none.

    >>> valid_answers("IA1")
    ('Iac', 'Ica')
    """
    premises = Syllogism(syllogism).premises
    models = [w for w in worlds(existential_import) if all(holds(p, w) for p in premises)]
    return tuple(c for c in CONCLUSIONS if all(holds(c, w) for w in models)) or (NVC,)
