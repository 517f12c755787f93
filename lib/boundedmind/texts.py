"""Words and numbers as people write them in a cell."""

import unicodedata

import numpy as np
import pandas as pd

# In a number such as 1,234 the comma could mark decimals or thousands.
UNCLEAR_COMMA = r"[-+]?[1-9]\d{0,2},\d{3}"


def as_numbers(texts: pd.Series) -> pd.Series:
    """Texts with a decimal point or comma and any percent sign, as numbers. Others are NaN.

    >>> as_numbers(pd.Series(["3,25", "12.5 %", "−1", "high"])).tolist()
    [3.25, 12.5, -1.0, nan]
    """
    plain = texts.astype(str).str.normalize("NFKC")
    plain = plain.str.replace("[% ]", "", regex=True)
    plain = plain.str.replace("\N{MINUS SIGN}", "-")
    plain = plain.str.replace(",", ".")
    numbers = pd.to_numeric(plain, errors="coerce").astype(float)
    return numbers.where(np.isfinite(numbers))


def folded(text: str) -> str:
    """Text for comparing: in lower case, and with full-width letters as plain ones."""
    return unicodedata.normalize("NFKC", text).casefold()
