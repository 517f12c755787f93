"""Several files as one study."""

import pandas as pd
import pytest

from boundedmind import InputError, read

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

HEADER = "id,task,response\n"


@pytest.fixture
def folder(tmp_path):
    """Save texts under their file names in a folder called lab, and give its path."""

    def save(files):
        for name, text in files.items():
            (tmp_path / "lab" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "lab" / name).write_text(text, encoding="utf-8")
        return tmp_path / "lab"

    return save


def test_files_may_differ_in_kind_order_and_spelling(folder, coded):
    first, second, third = coded[:64], coded[64:128], coded[128:]
    lab = folder({"a.csv": first.to_csv(index=False)})
    second.iloc[:, ::-1].rename(columns=str.upper).to_csv(lab / "b.TSV", sep="\t", index=False)
    third.assign(note="x").to_excel(lab / "c.xlsx", index=False)
    study = read(lab)
    columns = ["person", "syllogism", "answer"]
    pd.testing.assert_frame_equal(study.trials[columns], read(coded).trials[columns])
    assert study.trials.file.unique().tolist() == ["a.csv", "b.TSV", "c.xlsx"]
    assert read(sorted(lab.iterdir())).table.equals(study.table)


def test_what_else_a_folder_holds_is_named_and_not_read(folder):
    others = {"a.log": "x", "notes.txt": "x", "old/b.csv": HEADER + "q,AA1,I"}
    hidden = {"._a.csv": "\0", "~$a.xlsx": "x"}
    study = read(folder({"a.csv": HEADER + "p,AA1,A", "aborted.csv": HEADER} | others | hidden))
    assert study.n_trials == 1
    assert study.notices[:2] == (
        "These files have no rows: aborted.csv.",
        "These were not read: a.log, notes.txt and old.",
    )


def test_a_fault_is_named_by_its_file_and_row(folder):
    lab = folder({"a.csv": HEADER + "p,AA1,A", "b.csv": HEADER + "q,AA1,A\nq,AA2,X"})
    with pytest.raises(InputError, match='lab, row 3 of b.csv: "X" is not an answer'):
        read(lab)


def test_a_file_that_calls_a_column_otherwise_is_not_lost(folder):
    lab = folder({"a.csv": HEADER + "p,AA1,A", "b.csv": "id,task,answer\nq,AA1,I"})
    with pytest.raises(InputError, match='b.csv has no column "response".*file!=b.csv'):
        read(lab)
    study = read(lab, where="file!=b.csv")
    assert "No row was used from b.csv." in study.notices


def test_each_file_may_be_a_person(folder):
    lab = folder({name: "task,response,file\nAA1,A,x.png" for name in ("a.csv", "b.csv")})
    assert "--column person=file" in read(lab).notices[0]
    study = read(lab, columns={"person": "file"})
    assert study.trials.person.tolist() == ["a.csv", "b.csv"]
    assert study.trials["file (column)"].tolist() == ["x.png", "x.png"]


def test_one_file_can_name_its_person_too(folder):
    lab = folder({"a.csv": "task,response\nAA1,A"})
    assert read(lab / "a.csv", columns={"person": "file"}).trials.person.tolist() == ["a.csv"]


def test_files_of_one_name_are_told_apart_and_a_shared_id_needs_a_choice(folder):
    lab = folder({"x/a.csv": HEADER + "1,AA1,A", "y/a.csv": HEADER + "1,AA2,I"})
    both = [lab / "x", lab / "y"]
    with pytest.raises(InputError, match="--column site=file.*--column sitting=file"):
        read(both)
    assert read(both, columns={"site": "file"}).n_participants == 2
    assert read(both, columns={"sitting": "file"}).n_participants == 1


def test_what_cannot_be_a_study_is_refused(folder):
    lab = folder({"a.csv": HEADER + "p,AA1,A", "docs/readme.md": "x"})
    with pytest.raises(InputError, match="given twice"):
        read([lab, lab / "a.csv"])
    with pytest.raises(InputError, match="holds no .csv"):
        read(lab / "docs")
    with pytest.raises(InputError, match="neither a file nor a folder"):
        read([lab / "a.csv", lab / "b.csv"])
    folder({"stimuli.csv": "x,y\n1,2"})
    with pytest.raises(InputError, match="If stimuli.csv is no part of the study"):
        read(lab)
