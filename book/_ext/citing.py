"""A Sphinx extension: how to rerun and cite each page, and a record of this build."""

import hashlib
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jupytext
from sphinx.application import Sphinx
from sphinx.errors import ConfigError

from boundedmind import __version__
from boundedmind.tools.references import references

ROOT = Path(__file__).resolve().parents[2]
RECORD = "book/citing"
LIBRARIES = (
    "numpy scipy pandas pymc nutpie arviz numba scikit-learn statsmodels altair jupyter-book"
)


def launch_address(options: dict[str, Any], page: str) -> str | None:
    """Where Binder opens a page, once the repository's address is set in `_config.yml`."""
    if not (url := options.get("repository_url")):
        return None
    if not (match := re.fullmatch(r"https://github\.com/([^/]+/[^/]+?)(\.git)?/?", url)):
        raise ConfigError("repository.url must have the form https://github.com/OWNER/NAME.")
    path = quote(f"lab/tree/{page}.ipynb", safe="")
    return f"https://mybinder.org/v2/gh/{match[1]}/{options['repository_branch']}?urlpath={path}"


def add_buttons(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    source = ROOT / f"{page}.md"
    if not source.is_file() or not source.read_text(encoding="utf-8").startswith("---\njupytext"):
        return
    notebook = Path(app.outdir, f"{page}.ipynb")
    notebook.parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(jupytext.read(source), notebook)
    launch = launch_address(app.config.html_theme_options, page) or context["pathto"](
        "book/rerunning"
    )
    buttons = (
        f'<p class="page-buttons"><a href="{launch}">Run this page</a> '
        f'<a href="{notebook.name}" download>Download the notebook</a></p>'
    )
    context["body"] = context["body"].replace("</h1>", f"</h1>{buttons}", 1)


def citation(app: Sphinx, page: str, text: str) -> str:
    (paper,) = references(["dasgupta2018" if "/sampling/" in page else "elflein2018"])
    title = re.findall("^# (.*)", text, re.MULTILINE)[0]
    config, url = app.config, app.config.html_theme_options.get("repository_url", "")
    return (
        "\n\n:::{admonition} Cite this chapter\n:class: cite\n\n"
        f"Please cite the original paper first:\n\n{paper}\n\n"
        f"For what is computed here, add:\n\n{config.author} ({config.copyright}). “{title}”. In "
        f"*{config.html_title}*, version {__version__}. {url}\n:::\n"
    )


def record() -> str:
    """This build's commit, versions, seeds and checksums, as Markdown."""
    try:
        describe = ["git", "describe", "--always", "--dirty= with local changes"]
        commit = subprocess.check_output(describe, cwd=ROOT, text=True, stderr=subprocess.DEVNULL)
    except (OSError, subprocess.CalledProcessError):
        commit = "unknown"
    versions = {"Python": platform.python_version()} | {n: version(n) for n in LIBRARIES.split()}
    lines = [f"This is boundedmind {__version__}, commit {commit.strip()}.\n", "### Versions\n"]
    lines += [", ".join(f"{name} {number}" for name, number in versions.items()) + ".\n"]
    lines += ["### Seeds\n", "| Where | Seeds in its code |", "|---|---|"]
    for folder in ("chapters", "recipes", "lib"):
        files = [*ROOT.glob(f"{folder}/**/*.md"), *ROOT.glob(f"{folder}/**/*.py")]
        code = "".join(file.read_text(encoding="utf-8") for file in files)
        seeds = sorted(set(re.findall(r"(?:default_rng\(|seed=|seed: int = )(\d+)", code)))
        lines.append(f"| `{folder}/` | {', '.join(seeds)} |")
    lines += ["\n### Checksums\n", "| File of `data/` | SHA-256 |", "|---|---|"]
    for path in sorted(ROOT.glob("data/*")):
        lines.append(f"| `{path.name}` | `{hashlib.sha256(path.read_bytes()).hexdigest()}` |")
    return "\n".join(lines)


def extend(app: Sphinx, page: str, source: list[str]) -> None:
    if page.startswith("chapters/"):
        source[0] += citation(app, page, source[0])
    elif page == RECORD:
        app.env.note_reread()
        source[0] += "\n" + record() + "\n"


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", extend)
    app.connect("html-page-context", add_buttons)
    return {"parallel_read_safe": True}
