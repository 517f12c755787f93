"""The notebooks that readers get hold no markup that only the site understands."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

jupytext = pytest.importorskip("jupytext")

ROOT = Path(__file__).parents[1]
notebooks = SimpleNamespace(**runpy.run_path(str(ROOT / "book/_ext/notebooks.py")))
# jupyterlab-myst shows these itself.
UNDERSTOOD = {"eval", "dropdown", "admonition", "note", "tip", "warning"}
MARKUP = re.compile(r"(?:```|:::)\{([\w:-]+)\}|\{([\w:-]+)\}`[^`\s]")
PAGE = """---
jupytext:
  text_representation: {extension: .md, format_name: myst}
kernelspec: {display_name: Python 3, language: python, name: python3}
---

# Coins

{cite:t}`elflein2018` use {eq}`toss` and a {term}`walk <Chain>` {cite:p}`zhu2020,rubin1981`.
See [again](coins.md#coins) and [the notes](notes.md).

$$
q = 1
$$

$$
p = 1/2
$$ (toss)

```{code-cell} ipython3
:tags: [remove-input, remove-output]

assert True
```

### Exercise 1: heads

How many?

#### Solution

Half.

```{code-cell} ipython3
1 / 2
```

So half.

### Exercise 2: tails
"""


@pytest.fixture
def cells(tmp_path):
    page = tmp_path / "coins.md"
    page.write_text(PAGE)
    return notebooks.as_notebook(page).cells


def test_citations_equations_terms_and_links_are_rewritten(cells):
    assert cells[0].source == (
        "# Coins\n\n"
        "Elflein and Ragni (2018) use (2) and a walk (Zhu et al., 2020; Rubin, 1981).\n"
        "See [again](coins.ipynb) and [the notes](notes.md).\n\n"
        "$$\nq = 1\n$$\n\n$$\np = 1/2\n$$"
    )
    assert cells[-2].source.startswith("## Terms on this page\n\n**Chain.** ")
    assert cells[-1].source.startswith("## References\n\nElflein, L.")


def test_a_solution_is_folded_up_to_the_next_exercise(cells):
    folded = [cell.source for cell in cells if cell.metadata.get("jp-MarkdownHeadingCollapsed")]
    assert folded == ["#### Solution"]
    sources = [cell.source for cell in cells[3:8]]
    assert sources == ["#### Solution", "Half.", "1 / 2", "So half.", "### Exercise 2: tails"]


def test_only_hidden_code_is_collapsed(cells):
    code = [cell for cell in cells if cell.cell_type == "code"]
    assert [cell.metadata.get("jupyter") for cell in code] == [{"source_hidden": True}, None]


def test_a_notebook_with_a_readers_work_is_kept(tmp_path):
    page = notebooks.pages_with_code()[0]
    notebook = notebooks.write(page, tmp_path)
    notebook.write_text("My work")
    notebooks.write(page, tmp_path, overwrite=False)
    assert notebook.read_text() == "My work"


@pytest.mark.parametrize("page", notebooks.pages_with_code(), ids=lambda page: page.stem)
def test_no_page_keeps_markup_of_the_site(page):
    cells = notebooks.as_notebook(page).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert {directive or role for directive, role in MARKUP.findall(prose)} <= UNDERSTOOD
    for path in re.findall(r"\]\(([\w./-]+\.md)", prose):
        assert not notebooks.has_code(page.parent / path)
