"""Results that consist of a few tables, and how they appear in a terminal, a notebook and JSON."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from textwrap import fill
from types import MappingProxyType
from typing import Any, Protocol

import pandas as pd

from boundedmind import tables
from boundedmind.provenance import TERMINAL_WIDTH, Provenance, lead_json, lead_sentences, lead_text

FORMAT_VERSION = 1
# In print, the ends of an interval follow their measure, so their headers need not repeat it.
SHORT_ENDINGS = ("gain", "low", "high")


class Read(Protocol):
    """A study of any kind, which knows how it was read."""

    @property
    def provenance(self) -> Provenance | None: ...

    @property
    def notices(self) -> tuple[str, ...]: ...


class Summary(ABC):
    """A result that says what was read, then its heading, its tables and any notices.

    `groups` has the same result for each group of the study, by label.
    """

    study: Read
    groups: Mapping[str, "Summary"] = MappingProxyType({})

    @property
    def provenance(self) -> Provenance | None:
        """The columns and rows that the data were read from."""
        return self.study.provenance

    @property
    def notices(self) -> tuple[str, ...]:
        """Sentences on what should be known about the data or the result."""
        return self.study.notices

    @abstractmethod
    def _heading(self) -> str:
        """The study, its size, and what was done with it."""

    @abstractmethod
    def _tables(self) -> dict[str, pd.DataFrame]:
        """What a reader is shown, by title."""

    @abstractmethod
    def _values(self) -> dict[str, Any]:
        """What a program is given, as plain values."""

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        values = {"format_version": FORMAT_VERSION, **self._values(), "notices": list(self.notices)}
        if self.groups:
            values["groups"] = {label: group.to_dict() for label, group in self.groups.items()}
        return lead_json(self.provenance, values)

    def __repr__(self) -> str:
        lines = [fill(self._heading(), TERMINAL_WIDTH)]
        for title, table in self._tables().items():
            if not table.empty:
                lines += ["", fill(title, TERMINAL_WIDTH), _as_text(table)]
        lines += [fill(f"Note: {notice}", TERMINAL_WIDTH) for notice in self.notices]
        lines += [f"\n{group!r}" for group in self.groups.values()]
        return lead_text(self.provenance, "\n".join(lines))

    def _repr_html_(self) -> str:
        lead = [*lead_sentences(self.provenance), f"{self._heading()}."]
        shown = {title: table for title, table in self._tables().items() if not table.empty}
        groups = [group._repr_html_() for group in self.groups.values()]
        return "\n".join([tables.result_as_html(shown, self.notices, lead), *groups])


def _as_text(table: pd.DataFrame) -> str:
    table = table.rename(columns=_short_header).rename_axis(index=None, columns=None)
    return str(table.to_string(float_format="{:z.3f}".format, na_rep="-"))


def _short_header(header: str) -> str:
    ending = header.rpartition("_")[2]
    return ending if ending in SHORT_ENDINGS else header
