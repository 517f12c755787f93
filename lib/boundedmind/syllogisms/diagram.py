"""The decision diagram of the paper's Figure 1, as data that can be drawn and walked.

It shares no code with the equations in `phm`, so each is a check on the other.
"""

from collections.abc import Mapping

from boundedmind.syllogisms.task import Syllogism

# Each question leads to its "yes" and its "no" node. A node that is not a key is a leaf.
DIAGRAM = {
    "G3": ("G1", "p_err"),
    "G1": ("p_max", "G2"),
    "G2": ("p_ent", "p_err"),
}
# The quantifier that each one makes probable.
_ENTAILED = {"A": "I", "I": "O", "E": "O", "O": "I"}
# The orders of the end terms that pass G3 in each figure.
_ORDERS = {1: ["ac"], 2: ["ca"], 3: ["ac", "ca"], 4: ["ac", "ca"]}


def _by_informativeness(syllogism: Syllogism) -> list[str]:
    """The quantifiers of the premises, the most informative first."""
    return [quantifier for quantifier in "AIEO" if quantifier in syllogism.quantifiers]


def path(syllogism: Syllogism, conclusion: str) -> list[str]:
    """The nodes that a conclusion passes, ending in its leaf.

    >>> path(Syllogism("AI1"), "Oac")
    ['G3', 'G1', 'G2', 'p_ent']
    """
    weakest = _by_informativeness(syllogism)[-1]
    quantifier = conclusion[0]
    end_terms = conclusion[1:]
    passes = {
        "G3": end_terms in _ORDERS[syllogism.figure],
        "G1": quantifier == weakest,
        "G2": quantifier == _ENTAILED[weakest],
    }
    node = "G3"
    visited = [node]
    while node in DIAGRAM:
        yes, no = DIAGRAM[node]
        node = yes if passes[node] else no
        visited.append(node)
    return visited


def walk(syllogism: Syllogism, conclusion: str, p: Mapping[str, float]) -> float:
    """The probability at a conclusion's leaf, shared out where both directions pass G3."""
    leaf = path(syllogism, conclusion)[-1]
    if leaf == "p_err":
        return p["p_err"]
    strongest = _by_informativeness(syllogism)[0]
    parameter = f"p_{strongest}" if leaf == "p_max" else leaf
    n_directions = len(_ORDERS[syllogism.figure])
    return p[parameter] / n_directions
