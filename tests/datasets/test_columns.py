"""Each table's dictionary describes the table as it really is."""

import pandas as pd
import pytest

from boundedmind import InputError, datasets
from boundedmind.datasets import columns

TABLES = sorted(file.stem for file in datasets.DATA.glob("*/*.csv"))


def test_no_two_tables_share_a_name():
    assert len(set(TABLES)) == len(TABLES)


@pytest.mark.parametrize("folder", columns.folders(), ids=lambda folder: folder.name)
def test_a_folder_describes_its_own_files_and_no_others(folder):
    described = {f"{dictionary.table}.csv" for dictionary in folder.dictionaries}
    files = {file.name for file in (datasets.DATA / folder.name).glob("[!.]*.*")}
    assert described | set(folder.other_files) == files - {"columns.toml"}


@pytest.mark.parametrize("name", TABLES)
def test_a_dictionary_has_its_tables_columns_codes_and_units(name):
    table = datasets.table(name)
    described = columns.dictionary(name).columns
    assert [header for column in described for header in column.headers] == list(table.columns)

    for column in described:
        is_a_family = column.headers != [column.name]
        if column.codes and not is_a_family:
            assert set(table[column.name].astype(str)) <= set(column.codes), column.name
        if pd.api.types.is_float_dtype(table[column.headers[0]]):
            assert column.unit, column.name
        if column.unit in ("proportion", "probability"):
            assert table[column.name].abs().max() <= 1, column.name


def test_a_misspelt_table_gets_a_hint():
    with pytest.raises(InputError, match='Did you mean "pooled_counts"'):
        columns.dictionary("pooled_count")
