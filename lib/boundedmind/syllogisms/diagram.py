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
_ENTAILED = {("A", "I"), ("I", "O"), ("E", "O"), ("O", "I")}
_ORDERS = {1: ["ac"], 2: ["ca"], 3: ["ac", "ca"], 4: ["ac", "ca"]}


def _by_informativeness(syllogism: Syllogism) -> list[str]:
    return [quantifier for quantifier in "AIEO" if quantifier in syllogism.quantifiers]


def path(syllogism: Syllogism, conclusion: str) -> list[str]:
    """The nodes that a conclusion passes, ending in its leaf.

    >>> path(Syllogism("AI1"), "Oac")
    ['G3', 'G1', 'G2', 'p_ent']
    """
    weakest = _by_informativeness(syllogism)[-1]
    passes = {
        "G3": conclusion[1:] in _ORDERS[syllogism.figure],
        "G1": conclusion[0] == weakest,
        "G2": (weakest, conclusion[0]) in _ENTAILED,
    }
    nodes = ["G3"]
    while nodes[-1] in DIAGRAM:
        yes, no = DIAGRAM[nodes[-1]]
        nodes.append(yes if passes[nodes[-1]] else no)
    return nodes


def walk(syllogism: Syllogism, conclusion: str, p: Mapping[str, float]) -> float:
    """The probability at a conclusion's leaf, shared out where both directions pass G3."""
    leaf = path(syllogism, conclusion)[-1]
    if leaf == "p_err":
        return p[leaf]
    name = "p_" + _by_informativeness(syllogism)[0] if leaf == "p_max" else leaf
    return p[name] / len(_ORDERS[syllogism.figure])
