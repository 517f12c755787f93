"""A Sphinx extension: no page keeps a result of a library or of data that have since changed."""

import hashlib
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

ROOT = Path(__file__).resolve().parents[2]


def fingerprint() -> str:
    """A hash of all that results depend on. Contents count, since a file's time can go back."""
    digest = hashlib.sha256()
    paths = [*ROOT.glob("lib/**/*"), *ROOT.glob("data/**/*"), ROOT / "requirements.txt"]
    for path in sorted(paths):
        if path.is_file() and "__pycache__" not in path.parts:
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()


def stale_pages(app: Sphinx, env: Any, *sets_of_pages: set[str]) -> list[str]:
    """Every page if the fingerprint differs from that of the last build, and otherwise none."""
    before = getattr(env, "fingerprint", None)
    env.fingerprint = fingerprint()
    return [] if before == env.fingerprint else sorted(env.found_docs)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-get-outdated", stale_pages)
    return {"parallel_read_safe": True}
