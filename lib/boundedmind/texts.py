"""What a cell holds: nothing, a number, a list or words. Every reader and formula asks here."""

import ast
import json
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache

import numpy as np
import pandas as pd

# What people and programs write in a cell that has no value.
MISSING = {"", "na", "n/a", "nan", "null", "#n/a", "<na>", "-", "–", "—", "."}
# Stands for a workbook's formula whose result was never stored.
UNCOMPUTED = "#uncomputed"
# In a number such as 1,234 the comma could mark decimals or thousands.
UNCLEAR_COMMA = r"[-+]?[1-9]\d{0,2},\d{3}"
# Programs write a whole number as 1.0 if its column has an empty cell.
WHOLE_WITH_ZEROS = re.compile(r"(-?\d+)[.,]0+")
# A byte order mark, a space of no width, and the mark that ends an old Windows file.
INVISIBLE = re.compile("[\ufeff\u200b\x1a]")
# A list as R, Python or JSON writes it.
BRACKETS = re.compile(r"c?[\[({](.*)[\])}]")


def as_text(value: object) -> str:
    """A value as a spreadsheet shows it: 3.0 is "3", and a missing value is empty."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, np.ndarray | set | frozenset):
        return str([as_text(item) for item in value])
    return "" if pd.api.types.is_scalar(value) and pd.isna(value) else str(value)


def tidy(text: str) -> str:
    """Text with one form for each accent, single spaces, and no invisible marks."""
    composed = unicodedata.normalize("NFC", text)
    visible = INVISIBLE.sub("", composed)
    return " ".join(visible.split())


def folded(text: str) -> str:
    """Text for comparing: in lower case, and with full-width letters as plain ones."""
    return unicodedata.normalize("NFKC", text).casefold()


@lru_cache(maxsize=4096)
def key(header: str) -> str:
    """A header without its case, spaces, punctuation and any unit in brackets.

    >>> key("Q1 response (%)")
    'q1response'
    """
    return re.sub(r"\(.*?\)|\[.*?\]|[\W_]", "", folded(header))


def comparable(text: str) -> str:
    """A cell or an option's value, as the two are compared.

    >>> comparable(" Test"), comparable("2.0"), comparable("02")
    ('test', '2', '02')
    """
    plain = folded(tidy(text)).replace("\N{MINUS SIGN}", "-")
    whole = WHOLE_WITH_ZEROS.fullmatch(plain)
    return whole[1] if whole else plain


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or says so."""
    return text.casefold() in MISSING or text == UNCOMPUTED


def are_missing(labels: pd.Series) -> pd.Series:
    """Which labels say that there is none. Beside a plus, a minus is a label."""
    distinct = set(labels.unique())
    signs = {"-"} if "+" in distinct else set()
    return labels.isin([label for label in distinct - signs if is_missing(label)])


def as_numbers(texts: pd.Series) -> pd.Series:
    """Texts with a decimal point or comma and any percent sign, as numbers. Others are NaN.

    >>> as_numbers(pd.Series(["3,25", "12.5 %", "−1", "high"])).tolist()
    [3.25, 12.5, -1.0, nan]
    """
    position, distinct = pd.factorize(texts, use_na_sentinel=False)
    plain = pd.Series(distinct).astype(str).str.normalize("NFKC")
    plain = plain.str.replace("[% ]", "", regex=True)
    plain = plain.str.replace("\N{MINUS SIGN}", "-")
    plain = plain.str.replace(",", ".")
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    finite = numbers.where(np.isfinite(numbers))
    return pd.Series(finite.to_numpy()[position], texts.index, name=texts.name)


def items_in(text: str) -> list[str]:
    """The items of a list in brackets, or of jsPsych's reply to one question. Other text is one.

    >>> items_in("['Iac', 'Ica']"), items_in('{"Q0": "Oca"}'), items_in("[]"), items_in("NVC")
    (['Iac', 'Ica'], ['Oca'], [], ['NVC'])
    """
    inside = BRACKETS.fullmatch(text)
    if inside is None:
        return [text]
    with suppress(ValueError, RecursionError):
        replies = json.loads(text)
        if isinstance(replies, dict) and len(replies) == 1:
            (reply,) = replies.values()
            return [_item(item) for item in (reply if isinstance(reply, list) else [reply])]
    with suppress(ValueError, SyntaxError, TypeError, RecursionError):
        return [_item(item) for item in ast.literal_eval(f"[{inside[1]}]")]
    return [inside[1]]


def unwrapped(text: str) -> str:
    """The item of a list that has only one, nothing for an empty list, and other text as it is."""
    items = items_in(text)
    return text if len(items) > 1 else "".join(items)


def _item(value: object) -> str:
    """In Python, CCOBRA holds an answer as a list of its words."""
    return ";".join(map(str, value)) if isinstance(value, list | tuple) else as_text(value)
