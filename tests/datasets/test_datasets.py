import hashlib
import shutil

import numpy as np
import pytest

from boundedmind import InputError, datasets, fit, load
from boundedmind.datasets import sources
from boundedmind.files import writing
from recipes import tables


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


def test_names_are_in_lower_case_and_do_not_clash():
    names = list(datasets.cards())
    assert len({name.lower() for name in names}) == len(names)
    assert all(name == name.lower() for name in names)
    assert set(datasets.cards()) == {file.stem for file in datasets.DATA.glob("studies/*.toml")}
    assert load("RG16").name == "rg16"


def test_everybody_answered_all_64_syllogisms_in_each_sitting():
    first = load("retest-1")
    both = load("retest")
    assert (first.n_trials, both.n_trials) == (100 * 64, 2 * 100 * 64)
    assert first.counts(9).add(load("retest-2").counts(9)).equals(both.counts(9))
    assert first.tallies.sum(axis=1).tolist() == 100 * [64]


def test_a_published_table_is_counted_by_its_people():
    assert load("bbj95").n_trials == 20 * 64
    assert (load("bbj95").endorsements, load("co99-1").endorsements) == (False, True)
    with pytest.raises(InputError, match="no single trials"):
        load("bbj95", trials=True)


@pytest.fixture
def add_study(tmp_path, monkeypatch):
    """Add the study "new" to a copy of the cards, with one file and one line."""
    data = tmp_path / "data"
    shutil.copytree(datasets.DATA / "studies", data / "studies")
    shutil.copy(datasets.DATA / "sources.toml", data)
    listed = (datasets.DATA / "cards.toml").read_text()
    (data / "cards.toml").write_text(listed.replace("studies = [", 'studies = [\n"new",'))

    def add(card, source):
        (tmp_path / "new.csv").write_bytes(source.encode())
        sha256 = hashlib.sha256(source.encode()).hexdigest()
        whole_card = f'source = "new.csv"\n{card}\n[download]\nsha256 = "{sha256}"'
        (data / "studies/new.toml").write_text(whole_card)
        datasets.toml.cache_clear()

    monkeypatch.setattr(datasets, "DATA", data)
    monkeypatch.setenv("BOUNDEDMIND_SOURCES", str(tmp_path))
    yield add
    datasets.toml.cache_clear()


def test_a_new_table_needs_only_its_card(add_study):
    card = """
        format = { layout = "table", figures = "scholastic", percentages = true, separator = ";" }
    """
    add_study(card, "code;N;O;E;I;A\nAA1;10;0;0;30;60")
    assert datasets.cards()["new"] == {"source": "new.csv"}
    shares = tables.published("new").set_index(["syllogism", "answer"]).share
    assert shares["AA2"].to_dict() == {"A": 0.6, "I": 0.3, "E": 0, "O": 0, "NVC": 0.1}


def test_new_trials_in_ccobras_form_need_only_their_card(add_study):
    source = [
        "id,sequence,task,response,rt",
        "p10,0,All;x;y/All;y;z,NVC,3",
        "p9,1,No;y;x/Some;y;z,Some not;z;x,4",
        "p9,0,Some;x;y/All;z;y,Some;x;z,5",
    ]
    add_study('sittings = [1]\nformat.layout = "ccobra"', "\n".join(source))
    assert load("new", trials=True).trials.to_numpy().tolist() == [
        ["9", "1", "IA3", "Iac"],
        ["9", "1", "EI4", "Oca"],
        ["10", "1", "AA1", "NVC"],
    ]


def test_a_card_chooses_its_sittings(add_study):
    source = "id,retest,sequence,enc_task,enc_response\n1,0,0,AA1,Aac\n1,1,0,AA1,Iac"
    add_study('sittings = [2]\nformat.layout = "coded"', source)
    assert load("new", trials=True).trials.to_numpy().tolist() == [["1", "2", "AA1", "Iac"]]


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


@pytest.mark.parametrize("name", ["bbj95", "rg16"])
def test_a_bundled_table_has_its_answers_in_the_order_of_the_models(name):
    assert list(load(name).proportions().columns) == ["A", "I", "E", "O", "NVC"]
