"""Each chapter is cited with the papers that it names, and with no others."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from pybtex.database import parse_string

from boundedmind import __version__, datasets
from boundedmind.tools.references import SOFTWARE_CITATION, software_reference

jupytext = pytest.importorskip("jupytext")
errors = pytest.importorskip("sphinx.errors")

ROOT = Path(__file__).parents[2]
citing = SimpleNamespace(**runpy.run_path(str(ROOT / "book/_ext/citing.py")))
CONFIG = SimpleNamespace(author="Us", copyright="2026", html_title="Book", html_theme_options={})


def citation(settings):
    text = f"---\n{settings}\n---\n\n# Coins\n"
    return citing.citation(SimpleNamespace(config=CONFIG), "chapters/sampling/coins", text)


def test_a_chapter_is_cited_with_the_papers_that_it_names():
    box = citation("papers: [zhu2020, costello2014]")
    assert "Zhu" in box and "Costello" in box
    assert "Elflein" not in box and "Dasgupta" not in box


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("kernelspec: {}", "does not say which papers"),
        ("papers: []", "does not say which papers"),
        ("papers: zhu2020", "does not say which papers"),
        ("papers: [zhu2020, zhu2021]", 'names the paper "zhu2021"'),
    ],
)
def test_a_chapter_must_name_known_papers(settings, message):
    with pytest.raises(errors.ConfigError, match=f"coins.md {message}"):
        citation(settings)


def test_each_claim_stands_in_a_chapter_that_names_its_paper():
    named = {
        chapter.stem: citing.papers_of(chapter.stem, chapter.read_text(encoding="utf-8"))
        for chapter in ROOT.glob("chapters/*/*.md")
    }
    for claim in datasets.toml("claims")["claim"]:
        assert claim["source"] in named[claim["chapter"]], claim["id"]


def test_the_papers_become_metadata_of_a_notebook_and_not_a_cell():
    notebook = jupytext.read(ROOT / "chapters/syllogisms/fitting.md")
    assert notebook.metadata["papers"] == ["elflein2018"]
    assert notebook.cells[0].source.startswith("# ")


def test_checksums_reach_into_the_folders_of_data():
    assert "`computed/pooled_counts.csv`" in citing.checksums()


def test_the_citation_file_the_bibtex_and_the_reports_cite_the_same_work():
    bibtex = citing.book_citation("https://example.org/book").partition("```bibtex")[2]
    work = parse_string(bibtex.strip("`"), "bibtex").entries["boundedmind"]
    author = str(work.persons["author"][0]).strip("{}")
    title = work.fields["title"].strip("{}")
    year = work.fields["year"]
    assert work.fields["note"] == f"Version {__version__}"
    assert work.fields["url"] == "https://example.org/book"
    assert software_reference().startswith(f"{author}. ({year}). {title} (Version {__version__})")
    assert f"({author}, {year})" == SOFTWARE_CITATION
