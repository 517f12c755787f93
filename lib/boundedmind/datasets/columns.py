"""What each table of `data/` is and what its columns mean, from each folder's `columns.toml`."""

import re
from dataclasses import dataclass
from itertools import product
from typing import Any

from boundedmind import datasets
from boundedmind.errors import choose

# In a column's name, "{mood}" stands for each code of the list "mood".
PLACEHOLDER = re.compile(r"\{(\w+)\}")


@dataclass(frozen=True)
class Column:
    """One column, or a family of them if `name` has placeholders. `headers` lists them all.

    `codes` gives the meaning of each value that the column may hold. For a family, it gives that
    of each code in the headers.
    """

    name: str
    headers: list[str]
    means: str
    unit: str | None
    codes: dict[str, str]


@dataclass(frozen=True)
class Dictionary:
    """What a table is, and what each of its columns means."""

    table: str
    about: str
    columns: list[Column]


@dataclass(frozen=True)
class Folder:
    """The tables of one origin. `other_files` says what each file is that is not a table."""

    name: str
    title: str
    about: str
    dictionaries: list[Dictionary]
    other_files: dict[str, str]


def folders() -> list[Folder]:
    """Every folder of `data/` that holds tables, from published numbers to our own."""
    names = [file.parent.name for file in datasets.DATA.glob("*/columns.toml")]
    names.sort(key=lambda name: datasets.toml(f"{name}/columns")["order"])
    return [_folder(name) for name in names]


def dictionary(table: str) -> Dictionary:
    """The dictionary of a table, by the name that `datasets.table` takes.

    >>> [column.name for column in dictionary("retest_agreement").columns]
    ['answers', 'agreement']
    """
    by_table = {found.table: found for folder in folders() for found in folder.dictionaries}
    choose(table, by_table, "a table of data/")
    return by_table[table]


def _folder(name: str) -> Folder:
    described = datasets.toml(f"{name}/columns")
    code_lists = described.get("codes", {})
    dictionaries = []
    for table, entry in described["tables"].items():
        columns = [_column(name, facts, code_lists) for name, facts in entry["columns"].items()]
        dictionaries.append(Dictionary(table, entry["about"], columns))
    other_files = described.get("other_files", {})
    return Folder(name, described["title"], described["about"], dictionaries, other_files)


def _column(name: str, facts: dict[str, Any], code_lists: dict[str, dict[str, str]]) -> Column:
    in_name = [code_lists[key] for key in PLACEHOLDER.findall(name)]
    template = PLACEHOLDER.sub("{}", name)
    headers = [template.format(*combination) for combination in product(*in_name)]

    codes = dict(code_lists[facts["codes"]]) if "codes" in facts else {}
    for code_list in in_name:
        codes |= code_list
    return Column(name, headers, facts["means"], facts.get("unit"), codes)
