"""Several files, or a folder of them, as one sheet with a column that names each row's file."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.provenance import FILES_LISTED
from boundedmind.texts import folded
from boundedmind.tools.readers.request import Request
from boundedmind.tools.readers.sheets import Sheet, as_texts

FILE = "file"
DATA_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm")
# In a folder, these are data only if nothing else is. Beside tables, they are notes and logs.
TEXT_SUFFIXES = (".txt",)
# Hidden files, and the lock that Excel keeps beside an open workbook.
NOT_THE_USERS = (".", "~$")


class Listed(NamedTuple):
    """What to call some files together, each by its label, and what their folders hold besides."""

    name: str
    files: dict[str, Path]
    passed_over: list[str]


def as_paths(source: object) -> list[Path]:
    """The files and folders that a source names. A table in memory names none."""
    if isinstance(source, str | os.PathLike):
        return [Path(source)]
    if not isinstance(source, Sequence):
        return []
    if not all(isinstance(part, str | os.PathLike) for part in source):
        raise InputError("A list holds names of files. Join DataFrames with pandas.concat first.")
    return [Path(part) for part in source]


def is_one_file(source: object) -> bool:
    """Whether a source is a single name, and not a folder's."""
    return isinstance(source, str | os.PathLike) and not os.path.isdir(source)


def list_files(source: object) -> Listed:
    """The files that a source names, with each folder's in the order of their names."""
    paths = as_paths(source)
    if not paths:
        raise InputError("There are no files to read. Give a file, a folder, or a list of them.")
    files: list[Path] = []
    passed_over: list[str] = []
    for path in paths:
        inside, others = _contents(path) if os.path.isdir(path) else ([path], [])
        files += inside
        passed_over += others
    _check_distinct(files)

    names_clash = len({file.name for file in files}) < len(files)
    labels = {file.as_posix() if names_clash else file.name: file for file in files}
    names = [path.resolve().name for path in paths]
    return Listed(listing(names, "and", most=1), labels, passed_over)


def joined(listed: Listed, sheets: Mapping[str, Sheet], request: Request) -> Sheet:
    """The sheets of several files, one below the other. A column that a file lacks is empty."""
    if not sheets:
        raise InputError(f"No file of {listed.name} has a row of data. Give files with answers.")
    spellings = {FILE: f"{FILE} (column)"}
    parts = {
        label: sheet.cells.set_axis(_as_first_spelled(sheet.cells, spellings), axis="columns")
        for label, sheet in sheets.items()
    }
    texts = pd.concat({label: part.astype(object) for label, part in parts.items()})
    origins = texts.index.to_frame(index=False, name=["file", "row"])
    columns = {header: as_texts(column) for header, column in texts.items()}

    whole = Sheet(
        listed.name,
        pd.DataFrame(columns | {FILE: pd.Categorical(origins.file)}),
        request,
        origins,
        files={label: [*part, FILE] for label, part in parts.items()},
        notices=_said_once({label: sheet.notices for label, sheet in sheets.items()}),
        set_aside=sum((sheet.set_aside for sheet in sheets.values()), Counter()),
        assumed=_said_once({label: sheet.assumed for label, sheet in sheets.items()}),
    )
    if empty := [label for label in listed.files if label not in sheets]:
        whole.notices.append(f"These files have no rows: {_some(empty)}.")
    if listed.passed_over:
        whole.notices.append(f"These were not read: {_some(listed.passed_over)}.")
    return whole


def add_file_column(sheet: Sheet, wanted_headers: Iterable[str]) -> None:
    """A single file gains the column if it is asked for, so that one command suits any number."""
    has_it = any(folded(header) == FILE for header in sheet.cells)
    if sheet.files and not has_it and FILE in wanted_headers:
        sheet.cells = sheet.cells.assign(**{FILE: pd.Categorical([sheet.name] * len(sheet.cells))})


def check_files_have(sheet: Sheet, columns: Sequence[str]) -> None:
    """Refuse a file whose rows would be lost or nameless because it calls a column otherwise."""
    if len(sheet.files) < 2:
        return
    for label in sheet.texts(FILE):
        for column in columns:
            if column not in sheet.files[label]:
                raise InputError(
                    f'{label} has no column "{column}", which other files of {sheet.name} have. '
                    f"Rename its column, or leave the file out with --where 'file!={label}'."
                )


def note_unused_files(sheet: Sheet) -> None:
    """Say which files gave no row to the result."""
    used = sheet.texts(FILE) if len(sheet.files) > 1 else sheet.files
    if unused := [label for label in sheet.files if label not in used]:
        sheet.notices.append(f"No row was used from {_some(unused)}.")


def _contents(folder: Path) -> tuple[list[Path], list[str]]:
    """A folder's files of data, and the names of whatever else it holds."""
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder} cannot be read: {error.strerror}.") from error
    entries = [entry for entry in entries if not entry.name.startswith(NOT_THE_USERS)]
    files = _with_suffix(entries, DATA_SUFFIXES) or _with_suffix(entries, TEXT_SUFFIXES)
    if not files:
        raise InputError(
            f"The folder {folder} holds no {listing(DATA_SUFFIXES + TEXT_SUFFIXES)} file. Give the "
            "folder that does; folders inside it are not searched."
        )
    others = sorted(set(entries).difference(files))
    return files, [other.name for other in others]


def _with_suffix(entries: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    return [entry for entry in entries if entry.suffix.lower() in suffixes and not entry.is_dir()]


def _check_distinct(files: list[Path]) -> None:
    """A file that is named twice would count its people twice."""
    seen = set()
    for file in files:
        if os.path.realpath(file) in seen:
            raise InputError(f"{file} is given twice. Give each file once.")
        seen.add(os.path.realpath(file))


def _as_first_spelled(headers: Iterable[str], spellings: dict[str, str]) -> list[str]:
    """Headers as the first file that had them spelled them. `spellings` learns the new ones."""
    labels: list[str] = []
    for header in headers:
        label = spellings.setdefault(folded(header), header)
        labels.append(header if label in labels else label)
    return labels


def _said_once(sentences_by_file: Mapping[str, list[str]]) -> list[str]:
    """Each sentence once, after the files that it is true of."""
    files_by_sentence = defaultdict(list)
    for label, sentences in sentences_by_file.items():
        for sentence in sentences:
            files_by_sentence[sentence].append(label)
    return [f"{_some(labels)}: {sentence}" for sentence, labels in files_by_sentence.items()]


def _some(names: Sequence[str]) -> str:
    return listing(names, "and", most=FILES_LISTED)
