"""A Sphinx extension: a section headed "Solution" is folded until the reader opens it.

A solution holds prose and code cells, and code cells cannot stand inside a directive. So the
source uses a plain heading, which JupyterLab can fold too.
"""

from docutils import nodes
from sphinx.application import Sphinx

HEADING = "Solution"
# Sphinx lists a page's sections at the priority 500, and a smaller number runs earlier.
BEFORE_THE_CONTENTS = 100


def fold_solutions(app: Sphinx, page: nodes.document) -> None:
    """Put what stands under each such heading into a `details` element."""
    for section in list(page.findall(nodes.section)):
        title, *body = section.children
        if title.astext() != HEADING:
            continue
        # How to cite a chapter is added at its very end, which is under its last solution.
        citation = [node for node in body if "cite" in node["classes"]]
        opening = '<details class="solution"><summary>Show a solution</summary>'
        folded = [
            nodes.raw("", opening, format="html"),
            *(node for node in body if node not in citation),
            nodes.raw("", "</details>", format="html"),
            *citation,
        ]
        section.replace_self(nodes.container("", *folded))


def setup(app: Sphinx) -> dict[str, bool]:
    """Sphinx calls this when it loads the extension."""
    app.connect("doctree-read", fold_solutions, priority=BEFORE_THE_CONTENTS)
    return {"parallel_read_safe": True}
