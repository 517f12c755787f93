"""A quick way through a large file that a program wrote, on all cores.

Arrow's parser is many times quicker than pandas' on columns of text, but it forgives nothing and
cannot name a row. So it takes only files that both would read alike.
"""

from pathlib import Path

import pandas as pd
import pyarrow as arrow
from pyarrow import csv

# These in a cell are signs of a quotation mark that is never closed, or of a file that is not text.
IRREGULAR = ("\r", "\n", "\0")


def parse_regular(path: Path, width: int, delimiter: str) -> pd.DataFrame | None:
    """The grid of a UTF-8 file with `width` cells on every line, or None for any other file."""
    names = [str(position) for position in range(width)]
    as_categories = arrow.dictionary(arrow.int32(), arrow.string())
    try:
        with arrow.OSFile(str(path)) as content:
            table = csv.read_csv(
                content,
                csv.ReadOptions(column_names=names),
                csv.ParseOptions(delimiter=delimiter, ignore_empty_lines=False),
                csv.ConvertOptions(column_types=dict.fromkeys(names, as_categories)),
            )
    except (arrow.ArrowInvalid, OSError, UnicodeError):
        return None
    grid = table.to_pandas()
    if any(_is_irregular(cells.cat.categories.tolist()) for _, cells in grid.items()):
        return None
    return grid.set_axis(pd.RangeIndex(1, len(grid) + 1))


def _is_irregular(texts: list[str]) -> bool:
    """Whether any of a column's texts is suspect, or has a quotation mark that Arrow overlooked."""
    together = "".join(texts)
    if any(mark in together for mark in IRREGULAR):
        return True
    return any(text.lstrip(" ").startswith('"') for text in texts if text.startswith(" "))
