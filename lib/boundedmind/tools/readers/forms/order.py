"""The order in which trials were given: by person, sitting and sequence, then as in the file."""

import numpy as np
import pandas as pd

from boundedmind.texts import as_numbers
from boundedmind.tools.readers.sheets import Sheet


def in_order(sheet: Sheet, roles: dict[str, str]) -> tuple[np.ndarray | slice, np.ndarray]:
    """The positions of the sheet's rows in that order, and each row's repetition.

    A number of the sequence that comes again starts a later sitting, marked as such or not. The
    repetition counts those from 0.
    """
    visit = np.zeros(len(sheet.cells), dtype=np.int64)
    if "person" in roles:
        visit, _ = pd.factorize(sheet.cells[roles["person"]])
    if "sitting" in roles:
        visit = _nested(visit, _sitting_ranks(sheet.cells[roles["sitting"]]))

    repetition = np.zeros(len(visit), dtype=np.int64)
    step = _sequence_ranks(sheet, roles)
    if step is None:
        return np.argsort(visit, kind="stable"), repetition

    slot = _nested(visit, step)
    if (slot[1:] > slot[:-1]).all():
        return slice(None), repetition
    order = np.argsort(slot, kind="stable")
    if (np.diff(slot[order]) == 0).any():
        repetition = pd.Series(slot).groupby(slot).cumcount().to_numpy()
        # The last of these keys is the first to be sorted by.
        order = np.lexsort((step, repetition, visit))
    return order, repetition


def _nested(outer: np.ndarray, inner: np.ndarray) -> np.ndarray:
    """One number for each row, which sorts by the outer rank and then by the inner."""
    return outer.astype(np.int64) * (int(inner.max()) + 1) + inner


def _sitting_ranks(labels: pd.Series) -> np.ndarray:
    """Sittings follow their numbers if they all have one, and otherwise their first appearance."""
    by_number = _ranks_as_numbers(labels)
    if by_number is not None:
        return by_number
    by_appearance, _ = pd.factorize(labels)
    return by_appearance


def _sequence_ranks(sheet: Sheet, roles: dict[str, str]) -> np.ndarray | None:
    """The rank of each trial's number in its sequence, if the sheet gives one for all."""
    if "sequence" not in roles:
        return None
    column = roles["sequence"]
    ranks = _ranks_as_numbers(sheet.cells[column])
    if ranks is None:
        sheet.notices.append(f'"{column}" is not all numbers, so the order of the file is used.')
    return ranks


def _ranks_as_numbers(labels: pd.Series) -> np.ndarray | None:
    """Each label's rank by its size, or None if any is not a number."""
    label_of_trial, distinct = pd.factorize(labels)
    numbers = as_numbers(pd.Series(np.array(distinct, dtype=object)))
    if numbers.isna().any():
        return None
    _, ranks = np.unique(numbers, return_inverse=True)
    return ranks[label_of_trial]
