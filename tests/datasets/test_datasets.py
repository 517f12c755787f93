import hashlib

import numpy as np
import pytest

from boundedmind import InputError, datasets, fit, load
from boundedmind.datasets import sources
from boundedmind.files import writing


@pytest.mark.parametrize("name", datasets.cards())
def test_every_study_has_a_card_and_fits(name):
    assert datasets.cards()[name]["source"] in datasets.toml("sources")
    assert 0 < fit(name).rmse < 0.2


@pytest.mark.parametrize("name", [n for n in datasets.cards() if not n.startswith("co99-")])
def test_figures_are_numbered_alike(name):
    # Everywhere, people doubt the invalid AA3 more than the valid chains AA1 and AA2.
    nvc = load(name).proportions()["NVC"]
    assert nvc["AA3"] > max(nvc["AA1"], nvc["AA2"])


def test_row_treatments():
    assert np.allclose(load("d78-2", rows="as_is").proportions().sum(axis=1), 19 / 22, atol=1e-5)
    assert np.allclose(load("d78-2").proportions().sum(axis=1), 1)
    assert load("co99").proportions().loc["AA2", "NVC"] == pytest.approx(1 - 0.8987 - 0.0506)


def test_tallies_and_pooled_counts_give_one_likelihood():
    study, logs = load("retest"), np.log(fit("retest").predicted)
    by_person = (study.person_counts()[1] * logs.to_numpy()).sum()
    assert by_person == pytest.approx((study.counts() * logs).sum(axis=None))


@pytest.fixture
def upstream(tmp_path, serve, monkeypatch):
    monkeypatch.delenv("BOUNDEDMIND_SOURCES", raising=False)
    (tmp_path / "site/lab/abc").mkdir(parents=True)
    (tmp_path / "site/lab/abc/x.csv").write_text("a,b")
    source = {"repository": "lab", "commit": "abc", "path": "x.csv"}
    source["sha256"] = hashlib.sha256(b"a,b").hexdigest()
    monkeypatch.setattr(sources, "toml", lambda name: {"x.csv": source})
    return {"upstream": serve(tmp_path / "site"), "cache": tmp_path / "cache"}


def test_a_source_is_downloaded_once(upstream, tmp_path):
    sources.fetch("x.csv", **upstream)
    (tmp_path / "site/lab/abc/x.csv").unlink()
    assert sources.fetch("x.csv", **upstream).read_text() == "a,b"


def test_a_changed_source_is_refused(upstream, tmp_path, monkeypatch):
    (tmp_path / "site/lab/abc/x.csv").write_text("a,c")
    with pytest.raises(InputError, match="SHA-256"):
        sources.fetch("x.csv", **upstream)
    monkeypatch.setenv("BOUNDEDMIND_SOURCES", str(tmp_path / "site/lab/abc"))
    with pytest.raises(InputError, match="SHA-256"):
        sources.fetch("x.csv", **upstream)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(ZeroDivisionError), writing(tmp_path / "out") as scratch:
        scratch.write_text("half")
        raise ZeroDivisionError
    assert [(p.name, p.read_text()) for p in tmp_path.iterdir()] == [("out", "old")]
