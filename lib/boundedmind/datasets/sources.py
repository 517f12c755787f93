"""Source files, which are never shipped: fetched on request and checked against their SHA-256."""

import os
import warnings
from pathlib import Path

from boundedmind.datasets import toml
from boundedmind.errors import InputError, choose

# In a notebook without ipywidgets, this import warns about a progress bar that we never show.
with warnings.catch_warnings(action="ignore"):
    import pooch

UPSTREAM = "https://raw.githubusercontent.com"


def fetch(name: str, *, upstream: str = UPSTREAM, cache: Path | None = None) -> Path:
    """The path of a source such as "trials/Ragni2016.csv".

    It comes from the folder that `BOUNDEDMIND_SOURCES` names, or else from its pinned commit.
    """
    choose(name, toml("sources"), "a source file")
    source = toml("sources")[name]
    folder = os.environ.get("BOUNDEDMIND_SOURCES")
    if folder:
        return _local_copy(Path(folder, name), source["sha256"])
    url = f"{upstream}/{source['repository']}/{source['commit']}/{source['path']}"
    return _download(name, url, source["sha256"], cache or pooch.os_cache("boundedmind"))


def _local_copy(path: Path, sha256: str) -> Path:
    """The path, once we know that it holds the published file."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Correct BOUNDEDMIND_SOURCES or unset it.")
    if pooch.file_hash(str(path)) != sha256:
        raise InputError(f"{path} is not the published file: its SHA-256 differs. Replace it.")
    return path


def _download(name: str, url: str, sha256: str, cache: Path) -> Path:
    """The file's path in the cache. It is downloaded only if it is not there yet."""
    try:
        return Path(pooch.retrieve(url, known_hash=sha256, fname=Path(name).name, path=cache))
    except (OSError, ValueError) as error:
        # Pooch raises ValueError when the hash is wrong.
        cause = "its SHA-256 differs" if isinstance(error, ValueError) else "no answer or no file"
        raise InputError(
            f"{name} could not be downloaded from {url}: {cause}. Check your connection, or save "
            f"it as FOLDER/{name} and set BOUNDEDMIND_SOURCES to FOLDER."
        ) from error
