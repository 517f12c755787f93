"""What the heuristics, logic and the rival theories say of each answer, as numbers."""

from functools import cache

import pandas as pd

from boundedmind.syllogisms import phm
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.prediction import rivals
from boundedmind.syllogisms.task import ANSWERS, NVC, SYLLOGISMS, Syllogism
from boundedmind.syllogisms.variants import min_premise_attachment


def describe(syllogism: Syllogism, answer: str) -> dict[str, float]:
    """The features of one of the nine answers to a syllogism."""
    s, q = syllogism, answer[0]
    valid, low, high = valid_answers(s), phm.min_quantifier(s), phm.max_quantifier(s)
    found = {"logic: valid": float(answer in valid)}
    if answer == NVC:
        negative, particular = (sum(x in kind for x in s.quantifiers) for kind in ("EO", "IO"))
        return found | {
            "NVC: overall": 1,
            "NVC: no All premise": high != "A",
            "NVC: a negative premise": negative > 0,
            "NVC: two negative premises": negative == 2,
            "NVC: two particular premises": particular == 2,
            "NVC: figure 3": s.figure == 3,
            "NVC: figure 4": s.figure == 4,
            "NVC: no path (TransSet)": rivals.transset(s) == [NVC],
            f"mood: NVC in {high}{low}": 1,
        }
    d_c, side = phm.direction(answer), phm.direction(answer) - 0.5
    attached = phm.attachment_heuristic(s, d_c)
    kind = "min" if q == low else "entailment" if phm.entailment_heuristic(s, q) else "error"
    return found | {
        f"quantifier: {q}": 1,
        "PHM: min": kind == "min",
        "PHM: entailment": kind == "entailment",
        "PHM: max-quantifier": q == high != low,
        "atmosphere": answer in rivals.atmosphere(s),
        "direction: a to c": side,
        "direction: a to c in figures 3 and 4": side * (s.figure > 2),
        "direction: with the figure": attached - 0.5,
        "direction: min-premise in figure 3": (min_premise_attachment(s, d_c) - attached)
        * (s.figure == 3),
        "direction: min-premise in figure 4": (min_premise_attachment(s, d_c) - attached)
        * (s.figure == 4),
        "direction: towards the min-premise": side
        * (phm.delta(s[0], low) - phm.delta(s[1], low))
        * (s.figure < 3),
        f"mood: {q} in {high}{low}": kind != "error" or q == high,
    }


@cache
def features(answers: int = 9) -> pd.DataFrame:
    """One row for each syllogism and answer. With five answers, both directions are averaged."""
    cells = pd.MultiIndex.from_product([SYLLOGISMS, ANSWERS[9]])
    table = pd.DataFrame(
        [describe(s, a) for s in SYLLOGISMS for a in ANSWERS[9]], cells, dtype=float
    ).fillna(0)
    if answers == 5:
        table = table.groupby(
            lambda cell: (cell[0], cell[1][: 3 if cell[1] == NVC else 1]), sort=False
        ).mean()
    return table.loc[:, table.abs().max() > 0]
