"""Opening a DataFrame as if it had been saved."""

from typing import Any

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.opening.grids import as_text, sheet_from_grid
from boundedmind.tools.readers.sheets import Sheet, check_size

# What messages call a DataFrame, which has no file name.
FRAME_NAME = "The table"
# The header is row 1.
FIRST_ROW = 2


def open_frame(frame: pd.DataFrame, name: str = FRAME_NAME) -> Sheet:
    """The sheet that a DataFrame would be in a spreadsheet."""
    check_size(name, len(frame))
    if frame.columns.empty:
        raise InputError(f"{name} is empty. Give one with columns and answers.")
    index_holds_data = any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index)
    if index_holds_data:
        frame = frame.reset_index(allow_duplicates=True)

    columns = [_column_as_text(header, values) for header, values in frame.items()]
    grid = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(1, FIRST_ROW + len(frame)))
    return sheet_from_grid(name, grid, [])


def _column_as_text(header: object, values: pd.Series) -> pd.Categorical:
    """The header and then every value, as text. Each distinct value is converted once."""
    try:
        value_of_cell, distinct = pd.factorize(values.astype(object), use_na_sentinel=False)
    except TypeError:
        # Lists and sets, such as those of ticked answers, cannot be hashed.
        value_of_cell, distinct = pd.factorize(values.map(_written), use_na_sentinel=False)
    texts = np.array([str(header), *map(as_text, distinct)], dtype=object)
    text_of_value, categories = pd.factorize(texts)
    codes = text_of_value[np.insert(value_of_cell + 1, 0, 0)]
    return pd.Categorical.from_codes(codes, pd.Index(categories, dtype=object))


def _written(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return str(value.tolist())
    return str(list(value)) if isinstance(value, set | frozenset) else as_text(value)
