"""The Probability Heuristics Model: equations 1 to 14 of Elflein & Ragni (2018).

Parameters come as a mapping `p` with the keys of `PARAMETERS`. Where the paper has a slip of
the pen, the function follows its text and its printed matrix, and the docstring says so.
"""

from collections.abc import Callable, Mapping
from typing import Any

from boundedmind.errors import choose
from boundedmind.syllogisms.task import Syllogism

PARAMETERS = ("p_A", "p_I", "p_E", "p_O", "p_ent", "p_err")
ERROR_READINGS = ("matrix", "equation")

# Values are numbers, or arrays when many parameter sets go through an equation at once.
Parameters = Mapping[str, Any]
Attachment = Callable[[Syllogism, int], float]


def informativeness(quantifier: str) -> int:
    """The rank of a quantifier, from Some not up to All (eq. 1, with Most and Few)."""
    return "OEIFMA".index(quantifier)


def direction(statement: str) -> int:
    """1 if the terms run ab, bc or ac, and 0 if they run the other way (eq. 2)."""
    return int(statement[1] < statement[2])


def min_quantifier(syllogism: Syllogism) -> str:
    """The quantifier of the less informative premise (eq. 3)."""
    return min(syllogism.quantifiers, key=informativeness)


def delta(x: object, y: object) -> int:
    """1 if both are equal, otherwise 0 (eq. 4)."""
    return int(x == y)


def min_heuristic(syllogism: Syllogism, quantifier: str) -> int:
    """G1: whether a conclusion has the min-quantifier (eq. 5)."""
    return delta(quantifier, min_quantifier(syllogism))


def max_heuristic(syllogism: Syllogism, quantifier: str, p: Parameters) -> Any:
    """T1: the min-quantifier is accepted as often as the max-quantifier warrants (eq. 6)."""
    return min_heuristic(syllogism, quantifier) * p["p_" + max_quantifier(syllogism)]


def max_quantifier(syllogism: Syllogism) -> str:
    """The quantifier of the more informative premise (eq. 7)."""
    return max(syllogism.quantifiers, key=informativeness)


def entailments(quantifier: str) -> str:
    """The quantifiers that one makes probable (eq. 8). Most and Few entail two."""
    return {"A": "I", "M": "IO", "F": "IO", "I": "O", "E": "O", "O": "I"}[quantifier]


def entailment_heuristic(syllogism: Syllogism, quantifier: str) -> int:
    """G2: whether the min-quantifier entails that of a conclusion."""
    return int(quantifier in entailments(min_quantifier(syllogism)))


def generation(syllogism: Syllogism, quantifier: str, p: Parameters) -> Any:
    """The chance that G1 or G2 yields a quantifier (eq. 9, which prints p_Qmin for p_Qmax)."""
    entailed = entailment_heuristic(syllogism, quantifier) * p["p_ent"]
    return max_heuristic(syllogism, quantifier, p) + entailed


def is_error(syllogism: Syllogism, quantifier: str) -> int:
    """Whether neither G1 nor G2 yields a quantifier (eq. 10 swaps the arguments of Ent)."""
    missed = 1 - min_heuristic(syllogism, quantifier)
    return missed * (1 - entailment_heuristic(syllogism, quantifier))


def quantifier_probability(syllogism: Syllogism, quantifier: str, p: Parameters) -> Any:
    """The chance of concluding with a quantifier, in either direction (eq. 10)."""
    return generation(syllogism, quantifier, p) + is_error(syllogism, quantifier) * p["p_err"]


def attachment_heuristic(syllogism: Syllogism, d_c: int) -> float:
    """G3: the chance of a direction; a coin toss in figures 3 and 4 (eq. 11)."""
    d_0, d_1 = map(direction, syllogism.premises)
    return delta(d_0, d_1) * delta(d_c, d_1) + (1 - delta(d_0, d_1)) * 0.5


def direction_error(attached: float, p: Parameters) -> Any:
    """A direction that attachment rules out is still given by mistake (eq. 12)."""
    return delta(attached, 0) * p["p_err"]


def conclusion_probability(
    syllogism: Syllogism,
    conclusion: str,
    p: Parameters,
    error: str = "matrix",
    attachment: Attachment = attachment_heuristic,
) -> Any:
    """The chance of a conclusion such as "Iac" (eqs. 13 and 14).

    With `error="equation"`, figures 3 and 4 halve p_err, as eq. 14 does. With `error="matrix"`,
    every error has the whole of p_err, as in the paper's printed matrix.
    """
    choose(error, ERROR_READINGS, "a reading of the error term")
    attached = attachment(syllogism, direction(conclusion))
    if error == "matrix" and is_error(syllogism, conclusion[0]):
        return p["p_err"]
    quantified = quantifier_probability(syllogism, conclusion[0], p)
    return attached * quantified + direction_error(attached, p)
