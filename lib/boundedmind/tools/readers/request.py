"""What the user has said about their data: the options of reading, checked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf
from numbers import Real
from typing import TypeAlias

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.task import NUMBERINGS
from boundedmind.texts import as_text, comparable
from boundedmind.tools.readers.recoding import Recode, Recoding

MAX_PEOPLE = 10**7
COUNTS = "counts"
PERCENT = "percent"
PROPORTIONS = "proportions"

# Conditions such as "task=test" and "block!=0", or the value (or values) to keep in each column.
Where: TypeAlias = str | Sequence[str] | Mapping[str, object] | None
# Codes such as "-99,999" or [-99, 999].
Missing: TypeAlias = str | float | Sequence[str | float] | None


@dataclass(frozen=True)
class Request:
    """The options of all readers. `read` and `read_estimates` say what they mean."""

    figures: str = "modern"
    n: int | None = None
    columns: Mapping[str, str] | None = None
    rows: str | None = None
    sheet: str | None = None
    need_trials: bool = False
    where: Where = None
    recode: Recode = None
    cells: str | None = None
    missing: Missing = None
    scale: float | None = None

    def __post_init__(self) -> None:
        choose(self.figures, NUMBERINGS, "a numbering of figures")
        if self.cells is not None:
            choose(self.cells, (COUNTS, PERCENT, PROPORTIONS), "a kind of cell")
        n = self.n
        if n is not None and not (isinstance(n, Real) and n % 1 == 0 and 1 <= n <= MAX_PEOPLE):
            raise InputError(
                f"--n is a whole number of people: at least 1, and at most {MAX_PEOPLE:,}."
            )
        if self.scale is not None and not (isinstance(self.scale, Real) and 0 < self.scale < inf):
            raise InputError("--scale is the top of a scale that starts at 0, as in --scale 10.")

    @cached_property
    def named(self) -> dict[str, str]:
        """The header of each role that was named. A question may be called a query."""
        given = (self.columns or {}).items()
        return {"question" if role == "query" else role: str(header) for role, header in given}

    @cached_property
    def recoding(self) -> Recoding:
        """What each of the lab's labels stands for."""
        return Recoding.of(self.recode)

    @cached_property
    def missing_codes(self) -> set[str]:
        """The codes for no value, as `comparable` writes them."""
        written = ",".join(map(as_text, one_or_several(self.missing)))
        return {comparable(code) for code in written.split(",")} - {""}


def one_or_several(values: object) -> Iterable[object]:
    """An option's values, if it may be given one or a list of them."""
    if isinstance(values, Iterable) and not isinstance(values, str):
        return values
    return [values]
