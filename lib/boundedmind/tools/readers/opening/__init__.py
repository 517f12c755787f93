"""From files or a DataFrame to one sheet of text, with its header found and its rows numbered.

`text_files`, `workbooks` and `frames` know the three kinds of source, and `grids` holds what they
share. `folders` finds several files and joins them.
"""

from pathlib import Path

import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.opening import folders
from boundedmind.tools.readers.opening.frames import open_frame
from boundedmind.tools.readers.opening.grids import NoRows
from boundedmind.tools.readers.opening.text_files import open_text_file
from boundedmind.tools.readers.opening.workbooks import is_workbook, open_workbook
from boundedmind.tools.readers.sheets import Knows, Sheet, Source, check_size

GIGABYTE = 2**30
MAX_BYTES = 4 * GIGABYTE


def open_sheet(source: Source, knows: Knows, sheet: str | None = None) -> Sheet:
    """Read a table whose header is the first of the rows that `knows` rates highest."""
    if isinstance(source, pd.DataFrame):
        found = open_frame(source)
    elif folders.is_one_file(source):
        found = _open_file(folders.as_paths(source)[0], knows, sheet)
    else:
        found = _open_files(source, knows, sheet)
    if sheet is not None and not any(is_workbook(Path(name)) for name in found.files):
        found.notices.append("--sheet has no effect: only a workbook has sheets.")
    return found


def _open_file(path: Path, knows: Knows, sheet: str | None) -> Sheet:
    """A workbook is known by its suffix, and any other file is taken for text."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path.name} is larger than {MAX_BYTES // GIGABYTE} GB. Split it.")
        if is_workbook(path):
            found = open_workbook(path, knows, sheet)
        else:
            found = open_text_file(path, knows)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the name.") from error
    found.files = {path.name: list(found.cells)}
    return found


def _open_files(source: Source, knows: Knows, sheet: str | None) -> Sheet:
    """Several files as one sheet. A run that was aborted before its first row is no obstacle."""
    listed = folders.list_files(source)
    sheets = {}
    empty = []
    n_rows = 0
    for label, path in listed.files.items():
        try:
            sheets[label] = _open_file(path, knows, sheet)
        except NoRows:
            empty.append(label)
            continue
        except InputError as error:
            advice = f"If {label} is no part of the study, move it away or name the other files."
            raise type(error)(f"{error} {advice}") from error
        n_rows += len(sheets[label].cells)
        check_size(listed.name, n_rows)
    return folders.joined(listed, sheets, empty)
