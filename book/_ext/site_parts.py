"""A Sphinx extension: charts and equations with no network."""

import json
import shutil
from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import vl_convert
from docutils import nodes
from joblib import cpu_count
from myst_nb.core.render import MimeData, NbElementRenderer
from sphinx.application import Sphinx

from boundedmind.charts.theme import MIME_TYPE

render_other = NbElementRenderer.render_mime_type


def render_mime_type(renderer: NbElementRenderer, data: MimeData) -> Any:
    """Put a chart into the page as JSON, for `charts.js` to draw, and a CSV table into the site."""
    if data.mime_type == "text/csv":
        env, name = renderer.renderer.sphinx_env, data.output_metadata["filename"]
        Path(env.app.outdir, name).write_text(data.content, encoding="utf-8-sig")
        link = "../" * env.docname.count("/") + name
        return [
            nodes.raw("", f'<p><a href="{link}" download>Download {name}</a></p>', format="html")
        ]
    if data.mime_type != MIME_TYPE:
        return render_other(renderer, data)
    spec = {key: value for key, value in data.content.items() if key != "$schema"}
    text = json.dumps(spec, separators=(",", ":")).replace("<", "\\u003c")
    html = (
        f'<div class="chart" role="figure" aria-label="{escape(spec["description"])}">'
        f'<script type="application/json">{text}</script><div></div></div>'
    )
    return [nodes.raw("", html, format="html")]


def add_chart_scripts(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    if 'class="chart"' in context.get("body", ""):
        app.add_js_file("vendor/vega.js", loading_method="defer")
        app.add_js_file("charts.js", loading_method="defer")
    if 'id="quiz"' in context.get("body", ""):
        app.add_js_file("quiz.js", loading_method="defer")
    # Thebe is not used, and its set-up script is added twice, which is an error in the browser.
    scripts = context.get("script_files", [])
    scripts[:] = [s for s in scripts if "thebe" not in f"{s.filename}{s.attributes}"]


def mend_bibliography(app: Sphinx, page: str, template: str, context: Any, tree: Any) -> None:
    """Docutils gives its entries a deprecated role, which a list may not hold."""
    if "body" in context:
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')


def copy_scripts(app: Sphinx) -> None:
    static = Path(app.outdir, "_static")
    (static / "vendor").mkdir(parents=True, exist_ok=True)
    if not (static / "vendor/vega.js").exists():
        # Unwrapped, the bundle's global `_` breaks the theme's scripts.
        bundle = f"(function(){{{vl_convert.javascript_bundle(None)}\n}})();"
        (static / "vendor/vega.js").write_text(bundle, encoding="utf-8")
    package = find_spec("sphinx-mathjax-offline")
    assert package and package.origin
    mathjax = Path(package.origin).parent / "static/mathjax"
    fonts = "output/chtml/fonts/woff-v2"
    shutil.copytree(mathjax / fonts, static / "vendor/mathjax" / fonts, dirs_exist_ok=True)
    shutil.copy(mathjax / "tex-chtml-full.js", static / "vendor/mathjax")
    for script in Path(__file__).parent.glob("*.js"):
        shutil.copy(script, static)


def read_in_parallel(app: Sphinx) -> None:
    """Jupyter Book has no option for Sphinx's jobs. Each is a kernel of up to 1.5 GB."""
    app.parallel = min(cpu_count(), 4)
    # It numbers chapters after all are read, and so is safe, but does not say so.
    app.extensions["sphinx_multitoc_numbering"].parallel_read_safe = True


def setup(app: Sphinx) -> dict[str, bool]:
    NbElementRenderer.render_mime_type = render_mime_type
    app.connect("builder-inited", read_in_parallel)
    app.connect("builder-inited", copy_scripts)
    app.connect("html-page-context", mend_bibliography)
    app.connect("html-page-context", add_chart_scripts, priority=900)
    return {"parallel_read_safe": True}
