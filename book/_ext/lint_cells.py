"""Run ruff's checks and formatter on the code cells of pages. `--fix` rewrites what it can."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import jupytext
import nbformat

ROOT = Path(__file__).resolve().parents[2]
# Shorter than the library's lines, so that a cell fits the page without wrapping.
LINE_LENGTH = 80
# A cell may end in a bare value to show it. Cells are for learning from, where annotations would
# be in the way.
IGNORED = "ANN,B018"


def pages_with_code() -> list[Path]:
    """Every page of the book that is a notebook."""
    pages = [*ROOT.glob("book/*.md"), *ROOT.glob("chapters/*/*.md")]
    return sorted(page for page in pages if "{code-cell}" in page.read_text(encoding="utf-8"))


def ruff(*arguments: str | Path) -> bool:
    """Whether ruff is content."""
    settings = ["--config", str(ROOT / "pyproject.toml"), "--line-length", str(LINE_LENGTH)]
    command = [
        sys.executable,
        "-m",
        "ruff",
        *map(str, arguments),
        *settings,
        "--quiet",
        "--no-cache",
    ]
    return subprocess.run(command, cwd=ROOT).returncode == 0


def write_back(page: Path, notebook: Path) -> None:
    """Put the cells of `notebook` in place of the page's, and leave all else as it is written."""
    text = page.read_text(encoding="utf-8")
    done = ""
    for old, new in zip(jupytext.read(page).cells, nbformat.read(notebook, 4).cells):
        if old.cell_type == "code":
            before, _, text = text.partition(f"\n{old.source}\n```")
            done += f"{before}\n{new.source}\n```"
    page.write_text(done + text, encoding="utf-8")


def main() -> int:
    """The exit status is 1 if any cell needs mending."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, all")
    parser.add_argument("--fix", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = options.pages or pages_with_code()
        notebooks = {page: Path(folder, f"{page.stem}.ipynb") for page in pages}
        for page, notebook in notebooks.items():
            jupytext.write(jupytext.read(page), notebook)
        if options.fix:
            ruff("check", folder, "--select", "I", "--fix-only")
            ruff("format", folder)
            for page, notebook in notebooks.items():
                write_back(page, notebook)
        is_checked = ruff("check", folder, "--ignore", IGNORED, "--output-format", "concise")
        is_formatted = ruff("format", folder, "--diff")
    return 0 if is_checked and is_formatted else 1


if __name__ == "__main__":
    sys.exit(main())
