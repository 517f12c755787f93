import pandas as pd
import pytest

from boundedmind.errors import InputError
from boundedmind.tools.outputs import as_csv, check_output, write_csv


def test_text_that_looks_like_a_formula_stays_text_and_numbers_stay_numbers():
    table = pd.DataFrame({"=who": ["=1+1", "a-b", None], "gain": [-0.5, 2, 3], "id": [-1, "-1", 0]})
    assert as_csv(table) == "'=who,gain,id\n'=1+1,-0.5,-1\na-b,2.0,'-1\n,3.0,0\n"
    assert table["=who"][0] == "=1+1"


@pytest.mark.parametrize("start", "=+-@\t\r")
def test_every_start_of_a_formula_is_marked(start):
    assert f"'{start}x" in as_csv(pd.DataFrame({"text": [f"{start}x"]}))


def test_a_written_table_is_marked_as_utf8(tmp_path):
    write_csv(pd.DataFrame({"name": ["Zoë"]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text(encoding="utf-8") == "\ufeffname\nZoë\n"


def test_only_the_data_itself_is_protected(tmp_path):
    data = tmp_path / "data.csv"
    earlier = tmp_path / "earlier.csv"
    data.touch()
    earlier.touch()
    (tmp_path / "folder").mkdir()
    with pytest.raises(InputError, match="holds the data"):
        check_output(tmp_path / "folder/../data.csv", str(data))
    for source in (data, "rg16", pd.DataFrame()):
        assert check_output(earlier, source) == earlier
        assert check_output(tmp_path / "new.csv", source) == tmp_path / "new.csv"
