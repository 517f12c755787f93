from textwrap import dedent

import pytest

from boundedmind import read


@pytest.fixture
def saved(tmp_path):
    """Save an indented block of text as study.csv, and give its path."""

    def save(text):
        path = tmp_path / "study.csv"
        path.write_text(dedent(text).removeprefix("\n"), encoding="utf-8", newline="")
        return path

    return save


@pytest.fixture
def read_text(saved):
    """Read an indented block of text as a study of syllogisms."""
    return lambda text, **options: read(saved(text), **options)
