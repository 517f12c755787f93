"""Finding the header and numbering the rows, in text, workbooks and DataFrames."""

import unicodedata
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from openpyxl import Workbook

from boundedmind import InputError, read, read_estimates
from boundedmind.tools.readers import sheets
from boundedmind.tools.readers.headers import OF_SYLLOGISMS
from boundedmind.tools.readers.layouts import header_rating
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.request import Request

HEADER = ["task", "response"]


def opened(source, sheet=None, **columns):
    return open_sheet(source, Request(sheet=sheet, columns=columns))


@pytest.fixture
def workbook(tmp_path):
    """Save the rows of each named tab as study.xlsx, and give its path."""

    def save(**tabs):
        book = Workbook()
        book.remove(book.active)
        for title, rows in tabs.items():
            tab = book.create_sheet(title)
            for row in rows:
                tab.append(row)
        book.save(tmp_path / "study.xlsx")
        return tmp_path / "study.xlsx"

    return save


@pytest.mark.parametrize(("mark", "end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")])
def test_rows_are_numbered_as_a_spreadsheet_shows_them(saved, mark, end):
    lines = ["My study", "", 'task, "response",', "AA1,NA", "", "task,response", 'AA2, "a,b"']
    sheet = opened(saved(end.join(lines).replace(",", mark)))
    assert sheet.cells.response.to_dict() == {4: "NA", 7: " ".join(f"a{mark}b".split())}
    assert sheet.cells.columns.tolist() == HEADER
    assert sheet.notices == [
        "The header is in row 3; the text above it was skipped.",
        "1 repeated header rows were skipped (row 6).",
    ]


def test_a_quoted_header_may_follow_a_space_and_hold_the_delimiter(saved):
    with pytest.raises(InputError, match="row 2: there are more cells than headers"):
        opened(saved('task, "note, if any"\nAA1,x,y'))


def test_empty_cells_above_the_header_need_no_notice(saved):
    assert opened(saved(", ,\ntask,response\nAA1,A")).notices == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    (tmp_path / "study.csv").write_text("task,response\nAA1,cafés", encoding=encoding)
    assert opened(tmp_path / "study.csv").cells.to_dict() == {
        "task": {2: "AA1"},
        "response": {2: "cafés"},
    }


def test_columns_get_distinct_labels_and_tidy_cells(saved):
    cells = opened(saved("task,,note,,note\nAA1,x,,,a  b\nAA2,y,,,a b ")).cells
    assert cells.columns.tolist() == ["task", "column 2", "note", "note (5)"]
    assert cells["note (5)"].tolist() == ["a b", "a b"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Title\ntask,response\nAA1,A\nAA2,A,I", "row 4: there are more cells than headers"),
        ("Title\ntask,response\nAA1,A\nAA2,A,v,w,x,y", "row 4: there are more cells"),
        ('Title\ntask,response\nAA1,A\nAA2,"A', "row 4: a quotation mark is never closed"),
        ('task,response\nAA1,"A\nAA2,I\n', "row 2: a quotation mark is never closed"),
        (
            'note,task,response,\nx,AA2,I,\n"say "x", then",AA1,A,',
            "row 3: .*must be doubled.*PsychoPy",
        ),
        ("task,response\n", "a header and no rows"),
        ("x,y\n1,2", 'no header that we know; it starts "x,y"'),
        ("\n\n", "is empty"),
        ("", "is empty"),
        ("task\0,response\nAA1,A", "is not text"),
    ],
)
def test_broken_text_is_refused(saved, text, words):
    with pytest.raises(InputError, match=words):
        opened(saved(text))


def test_a_workbook_is_read_at_its_best_header(workbook):
    path = workbook(empty=[], notes=[["task"]], data=[["Title"], HEADER, [1.0, "NA"], [2.5, None]])
    sheet = opened(path)
    assert sheet.cells.to_dict() == {"task": {3: "1", 4: "2.5"}, "response": {3: "NA", 4: ""}}
    assert sheet.notices == [
        'Only the sheet "data" was read.',
        "The header is in row 2; the text above it was skipped.",
    ]


def test_of_two_sheets_of_data_one_must_be_named(workbook):
    path = workbook(pilot=[HEADER, ["AA1", "A"]], main=[HEADER, ["AA2", "I"]])
    with pytest.raises(InputError, match="--sheet pilot or main"):
        opened(path)
    sheet = opened(path, "main")
    assert (sheet.cells.task.tolist(), sheet.notices) == (["AA2"], [])


def test_a_dataframe_is_read_as_it_would_be_saved():
    frame = pd.DataFrame({"id": [1.0, None, 2.5], "task": "AA1"}, index=[7, 8, 9])
    assert opened(frame).cells.to_dict() == {
        "id": {2: "1", 3: "", 4: "2.5"},
        "task": {2: "AA1", 3: "AA1", 4: "AA1"},
    }
    assert opened(frame.rename_axis("trial")).cells.trial.tolist() == ["7", "8", "9"]
    assert opened(frame.rename_axis("id")).cells.columns.tolist() == ["id", "id (2)", "task"]
    assert opened(frame.set_axis(list("xyz"))).cells["index"].tolist() == ["x", "y", "z"]


def test_the_size_limit_counts_rows_below_the_header(saved, workbook, monkeypatch):
    sources = [saved("task,response\nAA1,A\nAA2,A\n"), workbook(data=[HEADER, ["AA1"], ["AA2"]])]
    for source in sources:
        monkeypatch.setattr(sheets, "MAX_TRIALS", 2)
        assert len(opened(source).cells) == 2
        monkeypatch.setattr(sheets, "MAX_TRIALS", 1)
        with pytest.raises(InputError, match="more than 1 trials"):
            opened(source)


@pytest.mark.parametrize(
    ("cells", "rating"),
    [
        (["ID", "Subject", "Task (code)"], 2),
        (["p1", "AA1", "AA1", "A", "I", "E"], 0),
        (["id", "AA1", "AA2"], 3),
        (["A", "I", "E", "O"], 2),
    ],
)
def test_a_header_is_told_from_a_row_of_data(cells, rating):
    assert header_rating(cells, Request()) == rating


def test_roles_go_to_named_columns_and_then_to_the_likeliest(saved):
    path = saved("item,task,subject,id\na,b,c,d")
    assert opened(path).roles(OF_SYLLOGISMS) == {"person": "id", "syllogism": "task"}
    named = opened(path, answer="ID").roles(OF_SYLLOGISMS)
    assert named == {"answer": "id", "person": "subject", "syllogism": "task"}
    with pytest.raises(InputError, match='no column "reply"'):
        opened(path, answer="reply").roles(OF_SYLLOGISMS)
    with pytest.raises(InputError, match='two columns "task"'):
        opened(saved("task,Task\na,b")).roles(OF_SYLLOGISMS)


def test_numbers_as_people_write_them(saved):
    sheet = opened(saved("task;n\n1;12,5 %\n2;−3\n3;１ ０００\ninf;n/a"))
    assert sheet.numbers("n").dropna().to_dict() == {2: 12.5, 3: -3, 4: 1000}
    with pytest.raises(InputError, match='row 5: "inf" under task is not a number'):
        sheet.numbers("task")


def test_a_workbook_of_two_sheets_says_which_was_read(workbook):
    path = workbook(empty=[], data=[HEADER, ["AA1", "A"]])
    assert opened(path).notices == ['Only the sheet "data" was read.']


@given(st.text(st.characters(categories=["L", "S", "N"]), min_size=1, max_size=3))
@example("≥65")
def test_any_label_in_utf_8_is_read_as_written(tmp_path_factory, label):
    path = tmp_path_factory.mktemp("text") / "study.csv"
    pd.DataFrame({"task": ["AA1"], "response": [label]}).to_csv(path, index=False)
    assert opened(path).cells.response[2] == unicodedata.normalize("NFC", label)


def test_another_encoding_is_said_to_be_assumed(tmp_path):
    (tmp_path / "study.csv").write_text("task,response\nAA1,café", encoding="cp1252")
    assert "windows-1252" in opened(tmp_path / "study.csv").assumed[0]


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("xl/styles.xml", b"</fills>", b"<fill/></fills>"),
        ("xl/worksheets/sheet1.xml", b"</sheetData>", b""),
    ],
)
def test_a_workbook_that_breaks_the_format_is_refused_with_the_fix(workbook, part, old, new):
    path = workbook(data=[HEADER, ["AA1", "A"]])
    with ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with ZipFile(path, "w") as book:
        for name, content in (parts | {part: parts[part].replace(old, new)}).items():
            book.writestr(name, content)
    with pytest.raises(InputError, match="damaged sheet or style.*save it again"):
        opened(path)


@pytest.mark.filterwarnings("ignore::boundedmind.Notice")
def test_a_formula_without_a_value_is_refused_only_where_it_is_needed(workbook):
    rows = [["id", *HEADER, "score"], ["p", "AA1", "A", "=1+1"]]
    assert read(workbook(data=rows)).n_trials == 1
    with pytest.raises(InputError, match="row 3: a formula has no stored value"):
        read(workbook(data=[*rows, ["p", "AA2", "=C2"]]))
    with pytest.raises(InputError, match="row 2: a formula has no stored value"):
        read_estimates(workbook(data=[["id", "query", "estimate"], ["p", "rain", "=20*2"]]))


def test_a_header_may_run_over_several_lines(saved):
    cells = opened(
        saved('id,"All a are b.\nAll b are c.","No a are b.\nAll b are c."\np,A,E')
    ).cells
    assert cells.to_dict("index") == {
        2: {"id": "p", "All a are b. All b are c.": "A", "No a are b. All b are c.": "E"}
    }


def test_a_persons_row_of_answers_is_no_header(saved):
    assert opened(saved("AA1,AA2,AA3,AA4,AE1\nA,I,E,O,N")).cells.columns[0] == "AA1"


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("later", [3, 6])
def test_rows_between_two_stray_quotes_are_not_lost(tmp_path, end, later):
    rows = ["id,task,response,note", *(f"p{person},AA1,Aac," for person in range(8))]
    rows[2] += '"hard'
    rows[later] += '"easy'
    (tmp_path / "notes.csv").write_bytes(end.join(rows).encode())
    with pytest.raises(InputError, match="row 3: a quotation mark opens"):
        read(tmp_path / "notes.csv")


def test_a_note_may_hold_commas_and_line_breaks(tmp_path):
    rows = ["id,task,response,note", *(f"p{person},AA1,Aac," for person in range(8))]
    rows[2] += '"Well, hard,\nlong, dull, odd, and slow"'
    (tmp_path / "notes.csv").write_text("\n".join(rows))
    assert len(opened(tmp_path / "notes.csv").cells) == 8
