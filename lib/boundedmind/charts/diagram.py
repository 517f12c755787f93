"""The decision diagram of PHM, as texts joined by lines.

The questions run down a spine at x = 0, one unit apart. The branch of a question that ends in a
leaf goes to the right, to x = 1.
"""

from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from boundedmind.charts.theme import VIOLET
from boundedmind.syllogisms.diagram import DIAGRAM

QUESTIONS = {"G3": "Attached direction?", "G1": "Min-quantifier?", "G2": "Entailed quantifier?"}
LEAVES = {"p_max": "min-answer", "p_ent": "entailed", "p_err": "error"}
FIRST_QUESTION = "G3"


class Node(NamedTuple):
    """A question or a leaf."""

    x: float
    y: float
    name: str


class Edge(NamedTuple):
    """A line from (x, y) to (x2, y2), with the text `name` at (tx, ty)."""

    x: float
    y: float
    x2: float
    y2: float
    tx: float
    ty: float
    name: str


def decision_diagram() -> Any:
    """The paper's Figure 1, drawn from the same `DIAGRAM` that `diagram.walk` follows."""
    nodes, edges = _layout()
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-0.5, 1.3], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[3.3, -0.4], nice=False))

    of_edges = alt.Chart(pd.DataFrame(edges))
    lines = of_edges.mark_rule(color=VIOLET, strokeWidth=2).encode(x, y, x2="x2", y2="y2")
    answers = of_edges.mark_text(color="currentColor", fontSize=13).encode(
        alt.X("tx:Q", axis=None), alt.Y("ty:Q", axis=None), text="name:N"
    )
    of_nodes = alt.Chart(pd.DataFrame(nodes)).encode(x, y, text="name:N")
    names = of_nodes.mark_text(color="currentColor", fontSize=14, fontWeight=600)
    return alt.layer(lines, answers, names).properties(
        width=300,
        height=260,
        description="A conclusion that runs against attachment is an error. Otherwise it is the "
        "min-answer if it has the min-quantifier, the entailed answer if it has the entailed "
        "quantifier, and an error if it has neither.",
    )


def _layout() -> tuple[list[Node], list[Edge]]:
    """Walk down the spine, and place each question with its leaf and its two branches."""
    nodes = []
    edges = []
    current = FIRST_QUESTION
    level = 0
    while current in DIAGRAM:
        yes, no = DIAGRAM[current]
        leads_to = {"yes": yes, "no": no}
        sideways, downwards = ("no", "yes") if yes in DIAGRAM else ("yes", "no")
        nodes.append(Node(x=0, y=level, name=QUESTIONS[current]))
        nodes.append(Node(x=1, y=level, name=LEAVES[leads_to[sideways]]))
        edges.append(_edge_to_the_right(level, sideways))
        edges.append(_edge_downwards(level, downwards))
        current = leads_to[downwards]
        level += 1
    nodes.append(Node(x=0, y=level, name=LEAVES[current]))
    return nodes, edges


def _edge_to_the_right(level: int, answer: str) -> Edge:
    """The line spans the gap between the two texts, and its label stands above it."""
    return Edge(x=0.5, y=level, x2=0.7, y2=level, tx=0.6, ty=level - 0.17, name=answer)


def _edge_downwards(level: int, answer: str) -> Edge:
    """The line spans the gap between two levels, and its label stands to the right of it."""
    return Edge(x=0, y=level + 0.2, x2=0, y2=level + 0.8, tx=0.12, ty=level + 0.5, name=answer)
