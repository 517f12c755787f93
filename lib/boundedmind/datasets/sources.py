"""Source files, which are never shipped: fetched on request and checked against their SHA-256."""

import os
from pathlib import Path

import pooch

from boundedmind.datasets import toml
from boundedmind.errors import InputError, choose

UPSTREAM = "https://raw.githubusercontent.com"


def fetch(name: str, *, upstream: str = UPSTREAM, cache: Path | None = None) -> Path:
    """The path of a source such as "trials/Ragni2016.csv".

    It comes from the folder that `BOUNDEDMIND_SOURCES` names, or else from its pinned commit.
    """
    choose(name, toml("sources"), "a source file")
    source = toml("sources")[name]
    if folder := os.environ.get("BOUNDEDMIND_SOURCES"):
        path = Path(folder, name)
        if not path.is_file():
            raise InputError(f"{path} does not exist. Correct BOUNDEDMIND_SOURCES or unset it.")
        if pooch.file_hash(str(path)) != source["sha256"]:
            raise InputError(f"{path} is not the published file: its SHA-256 differs. Replace it.")
        return path
    url = f"{upstream}/{source['repository']}/{source['commit']}/{source['path']}"
    store = cache or pooch.os_cache("boundedmind")
    try:
        return Path(pooch.retrieve(url, source["sha256"], Path(name).name, store))
    except (OSError, ValueError) as error:
        cause = "its SHA-256 differs" if isinstance(error, ValueError) else "no answer or no file"
        raise InputError(
            f"{name} could not be downloaded from {url}: {cause}. Check your connection, or save "
            f"it as FOLDER/{name} and set BOUNDEDMIND_SOURCES to FOLDER."
        ) from error
