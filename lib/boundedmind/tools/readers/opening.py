"""From a file or a DataFrame to a sheet of text, with its header found and its rows numbered."""

from pathlib import Path

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.grids import as_text, sheet_from_grid
from boundedmind.tools.readers.sheets import Knows, Sheet, Source, check_size
from boundedmind.tools.readers.text_files import open_text_file
from boundedmind.tools.readers.workbooks import WORKBOOK_SUFFIXES, open_workbook

GIGABYTE = 2**30
MAX_BYTES = 4 * GIGABYTE
# What messages call a DataFrame, which has no file name.
FRAME_NAME = "The table"


def open_sheet(source: Source, knows: Knows, sheet: str | None = None) -> Sheet:
    """Read a table whose header is the first of the rows that `knows` rates highest."""
    if isinstance(source, pd.DataFrame):
        return _open_frame(source)
    path = Path(source)
    try:
        return _open_file(path, knows, sheet)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check the name.") from error


def _open_file(path: Path, knows: Knows, sheet: str | None) -> Sheet:
    """A workbook is known by its suffix, and any other file is taken for text."""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path.name} is larger than {MAX_BYTES // GIGABYTE} GB. Split it.")
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return open_workbook(path, knows, sheet)
    return open_text_file(path, knows)


def _open_frame(frame: pd.DataFrame) -> Sheet:
    """A DataFrame as it would be saved, so that its first row of data is row 2."""
    check_size(FRAME_NAME, len(frame))
    index_holds_data = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    if index_holds_data:
        frame = frame.reset_index(allow_duplicates=True)

    columns = [_column_as_text(header, values) for header, values in frame.items()]
    last_row = len(frame) + 1
    grid = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(1, last_row + 1))
    return sheet_from_grid(FRAME_NAME, grid, [])


def _column_as_text(header: object, values: pd.Series) -> np.ndarray:
    """The header and then every value, as text. Each distinct value is converted once."""
    value_of_cell, distinct = pd.factorize(values.astype(object), use_na_sentinel=False)
    texts = np.array([as_text(value) for value in distinct], dtype=object)
    return np.insert(texts[value_of_cell], 0, str(header))
