"""What was read from a user's data. Every result starts by saying so."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from textwrap import fill
from typing import Any

from boundedmind.errors import listing

TERMINAL_WIDTH = 76
FILES_LISTED = 3


@dataclass(frozen=True)
class Provenance:
    """The columns and the rows that a result rests on.

    columns
        The header that was used for each role, such as `{"answer": "given"}`.
    rows, used
        How many rows of data there were below the header, and how many of them count.
    set_aside
        The other rows, counted by reason, such as `{"no answer": 11}`.
    form
        How the data were laid out, in words, such as "one trial a row".
    files
        The files that were read. A DataFrame and a bundled study have none.
    assumed
        Sentences on what the data left open, such as whether their cells are counts.
    """

    columns: Mapping[str, str]
    rows: int
    used: int
    set_aside: Mapping[str, int] = field(default_factory=dict)
    form: str = "one trial a row"
    files: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()

    def __str__(self) -> str:
        return "\n".join(fill(sentence, TERMINAL_WIDTH) for sentence in self.sentences())

    def sentences(self) -> list[str]:
        """The record in words.

        >>> print(Provenance({"answer": "given"}, 512, 501, {"no answer": 11}, files=("a.csv",)))
        Read a.csv: one trial a row.
        Columns: answer from "given".
        Rows: 501 of 512 used. Set aside: 11 (no answer).
        """
        files = listing(self.files, "and", most=FILES_LISTED)
        sentences = [f"Read {files}: {self.form}." if files else f"Read: {self.form}."]
        if self.columns:
            roles = [f'{role} from "{header}"' for role, header in self.columns.items()]
            sentences.append(f"Columns: {', '.join(roles)}.")
        reasons = ", ".join(f"{count:,} ({reason})" for reason, count in self.set_aside.items())
        sentences.append(
            f"Rows: {self.used:,} of {self.rows:,} used. Set aside: {reasons or 'none'}."
        )
        return [*sentences, *self.assumed]

    def to_dict(self) -> dict[str, Any]:
        """The record as plain values, for JSON. `from_dict` is its inverse."""
        return asdict(self) | {"files": list(self.files), "assumed": list(self.assumed)}

    @classmethod
    def from_dict(cls, values: Mapping[str, Any]) -> "Provenance":
        """The record that `to_dict` wrote."""
        sequences: dict[str, Any] = {name: tuple(values[name]) for name in ("files", "assumed")}
        return cls(**{**values, **sequences})
