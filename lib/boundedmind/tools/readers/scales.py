"""Judgments as points from 0 to 100, whichever scale they were given on."""

import pandas as pd

from boundedmind.sampling.estimates.responses import TOP
from boundedmind.tools.readers.sheets import Sheet

# A file's scale is 0 to 1 if more than this share of its answers above 0 are 1 at most.
MOSTLY = 0.5
# Answers look like a rating's if none is above the first of these, or if nearly all of a file's,
# or all of a person's many, are no more than the second.
LONGEST_RATING = 20
USUAL_RATING = 10
NEARLY_ALL = 0.9
MANY_ANSWERS = 10
# So many different answers show that a person used a scale, and did not just hold a key down.
VARIED_ANSWERS = 3
# Multiplying by 100 leaves errors far below this many decimals.
DECIMALS = 8


def in_points(sheet: Sheet, columns: list[str], parts: list[str]) -> tuple[pd.DataFrame, float]:
    """These columns from 0 to 100, and the top of their scale. An empty cell is NaN.

    The columns `parts`, such as the person and the block, say which answers were given together.
    """
    values = pd.DataFrame({column: sheet.numbers(column) for column in columns})
    is_percent = pd.DataFrame({name: sheet.rows_where(name, _has_sign) for name in columns})
    plain = values.mask(is_percent)
    n_small = ((plain > 0) & (plain <= 1)).sum(axis=None)
    top = sheet.request.scale or (1 if n_small > MOSTLY * (values > 0).sum(axis=None) else TOP)
    points = values.where(is_percent, values * TOP / top).round(DECIMALS)

    for column in columns:
        off_the_scale = (points[column] < 0) | (points[column] > TOP)
        if off_the_scale.any():
            sheet.refuse_any(
                off_the_scale,
                f'"{sheet.cells[column][off_the_scale.idxmax()]}" under {column} is not from 0 to '
                f"{top:g}, which is the scale here. Correct it, name a code for no answer with "
                "--missing, or give the top of another scale with --scale.",
            )
    if sheet.request.scale is None and top == TOP:
        # Each answer keeps the label of its row.
        _check_one_scale(sheet, plain.stack().dropna().droplevel(1), sheet.numbered(parts))
    sheet.assumed.append(f"Judgments were read on a scale from 0 to {top:g}.")
    return points, top


def _has_sign(text: str) -> bool:
    return "%" in text or "％" in text


def _check_one_scale(sheet: Sheet, answers: pd.Series, part_of_row: pd.Series) -> None:
    """Refuse answers that look as if they were given on a shorter scale than 0 to 100."""
    if answers.empty or answers.max() == 0:
        return
    if answers.max() <= LONGEST_RATING or (answers <= USUAL_RATING).mean() > NEARLY_ALL:
        sheet.refuse(
            answers.index[0],
            f"the judgments are so small (half are {answers.median():g} or less) that they may not "
            "run from 0 to 100. Give the top of their scale, as in --scale 10 or --scale 100.",
        )

    fix = "Put all on one scale, or give --scale 100 if they are on it already."
    together = answers.groupby(part_of_row[answers.index].to_numpy())
    highest = together.transform("max")
    is_varied = together.transform("nunique") >= VARIED_ANSWERS
    is_short = (highest <= USUAL_RATING) & (together.transform("size") >= MANY_ANSWERS)
    sheet.refuse_any(
        is_varied & (is_short | (highest <= 1)),
        lambda row: (
            f"this person answers from 0 to {1 if highest[[row]].max() <= 1 else 10} here, "
            f"and other answers run from 0 to 100. {fix}"
        ),
    )
    is_fraction = (answers > 0) & (answers < 1)
    if (answers[~is_fraction] % 1 == 0).mean() > NEARLY_ALL:
        sheet.refuse_any(
            is_fraction,
            f"{is_fraction.sum():,} answers lie between 0 and 1, like shares of 1, and the others "
            f"are whole points from 0 to 100. {fix}",
        )
