"""PHM as a table, with each heuristic switched on, off, or into a form that can be tested."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from boundedmind.errors import choose
from boundedmind.syllogisms import phm
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import ANSWERS, QUANTIFIERS, Syllogism, all_syllogisms


def min_premise_attachment(syllogism: Syllogism, d_c: int) -> float:
    """G3 extended to figures 3 and 4, wherever the two quantifiers differ.

    The subject of the conclusion is the min-premise's end term if that is its subject
    (figure 3), and otherwise the end term of the max-premise (figure 4).
    """
    first, second = syllogism.quantifiers
    if syllogism.figure < 3 or first == second:
        return phm.attachment_heuristic(syllogism, d_c)
    a_is_subject = (first == phm.min_quantifier(syllogism)) == (syllogism.figure == 3)
    return phm.delta(d_c, int(a_is_subject))


ATTACHMENTS: dict[str, phm.Attachment] = {
    "figure": phm.attachment_heuristic,
    "off": lambda syllogism, d_c: 0.5,
    "min_premise": min_premise_attachment,
    "lean": phm.attachment_heuristic,
}


@dataclass(frozen=True)
class PHM:
    """A version of the model. The defaults are the paper's.

    min_heuristic, entailment
        G1 and G2. When one is off, the answers that it would give are errors like any other.
    attachment
        G3: "figure" (eq. 11), "off" (always a coin toss), "min_premise", or "lean" (eq. 11, but
        `lean` of the min-answer moves to the direction that "min_premise" picks).
    max_heuristic
        T1. When it is off, one parameter `p_min` replaces p_A to p_O.
    o_heuristic
        T2: "off", "strict" (O is only given by mistake), or "graded" (O loses `avoid_min` where
        G1 gives it and `avoid_ent` where G2 does; negative values mean that O is sought).
    entailment_by_max
        One p_ent for each max-quantifier.
    error
        "matrix" or "equation": see `phm.conclusion_probability`.
    quantifiers
        "AIEO", or "AMFIEO" to include Most and Few.

    >>> PHM(entailment=False).table(9).parameters
    ('p_A', 'p_I', 'p_E', 'p_O', 'p_err')
    """

    min_heuristic: bool = True
    entailment: bool = True
    attachment: str = "figure"
    max_heuristic: bool = True
    o_heuristic: str = "off"
    entailment_by_max: bool = False
    error: str = "matrix"
    quantifiers: str = "".join(QUANTIFIERS)

    def __post_init__(self) -> None:
        choose(self.attachment, ATTACHMENTS, "an attachment rule")
        choose(self.o_heuristic, ("off", "strict", "graded"), "a form of the O-heuristic")
        choose(self.error, phm.ERROR_READINGS, "a reading of the error term")

    def table(self, answers: int | tuple[str, ...] = 5) -> Table:
        """The table for 4, 5, 8 or 9 answers, or for the answers named."""
        if isinstance(answers, int):
            choose(answers, ANSWERS, "a number of answers")
            answers = ANSWERS[answers]
        return _tabulate(self, answers)

    def cell(self, syllogism: Syllogism, answer: str, p: phm.Parameters) -> Any:
        """One probability: the paper's equations, given this version's p_Qmax and p_ent."""
        low, high = phm.min_quantifier(syllogism), phm.max_quantifier(syllogism)
        quantifier, directed = answer[0], len(answer) > 1
        rule = ATTACHMENTS[self.attachment]
        by_min = p[f"p_{high}" if self.max_heuristic else "p_min"]
        by_entailment = p[f"p_ent_{high}" if self.entailment_by_max else "p_ent"]
        if self.o_heuristic == "graded" and quantifier == "O":
            by_min, by_entailment = by_min - p["avoid_min"], by_entailment - p["avoid_ent"]
        own = {f"p_{high}": by_min, "p_ent": by_entailment, "p_err": p["p_err"]}

        switched_on = self.min_heuristic if quantifier == low else self.entailment
        if not switched_on or (self.o_heuristic == "strict" and quantifier == "O"):
            if not directed or self.error == "matrix":
                return p["p_err"]
            own = dict.fromkeys(own, p["p_err"])
        if not directed:
            return phm.quantifier_probability(syllogism, quantifier, own)
        chance = phm.conclusion_probability(syllogism, answer, own, self.error, rule)
        if self.attachment == "lean" and quantifier == low:
            d_c = phm.direction(answer)
            side = min_premise_attachment(syllogism, d_c) - rule(syllogism, d_c)
            return chance + 2 * side * p["lean"]
        return chance


@cache
def _tabulate(model: PHM, answers: tuple[str, ...]) -> Table:
    names = [f"p_{q}" for q in model.quantifiers] + ["p_min", "p_ent"]
    names += [f"p_ent_{q}" for q in model.quantifiers]
    names += ["p_err", "avoid_min", "avoid_ent", "lean"]
    full = Table.from_function(model.cell, names, answers, all_syllogisms(model.quantifiers))
    # A version has just the parameters that its cells use.
    used = full.design.any(axis=(0, 1))
    kept = tuple(str(name) for name in np.array(names)[used])
    return Table(full.syllogisms, answers, kept, full.offset, full.design[..., used])


# The versions of the paper's Figure 2, and G1 alone.
ABLATIONS = {
    "full model": PHM(),
    "without G2": PHM(entailment=False),
    "without G3": PHM(attachment="off"),
    "G1 alone": PHM(entailment=False, attachment="off"),
    "without G1": PHM(min_heuristic=False),
}
