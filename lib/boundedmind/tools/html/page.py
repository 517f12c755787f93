"""A report as sections of text, charts and tables, and as one HTML file with no scripts."""

import platform
import re
from base64 import b64encode
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from textwrap import fill
from typing import Any

import jinja2
import pandas as pd

import boundedmind
from boundedmind.errors import InputError
from boundedmind.files import writing
from boundedmind.provenance import Provenance, lead_json, lead_text
from boundedmind.released import moved_from
from boundedmind.tools.html import wording
from boundedmind.tools.html.drawing import as_images
from boundedmind.tools.outputs import csv_bytes

# A table of more than ROWS_SHOWN rows is cut to a preview. Its CSV file is always whole.
ROWS_SHOWN = 40
PREVIEW_ROWS = 10
TERMINAL_WIDTH = 76
MANUSCRIPT = "_for_manuscript"
# A number as `wording` writes it, with any interval.
NUMERIC = re.compile(r"[\d\s.,<\[\]−–]+")
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "pymc")
NOT_DRAWN = (
    "Some charts could not be drawn, and the report has only their tables. The usual cause is a "
    "cap on address space: lift it with `ulimit -v unlimited`, or run this on another machine."
)


@dataclass
class Section:
    """A title, and what stands under it in order.

    A part is a paragraph (with the key `text`), a `heading`, a table (`name`, `table`, `shown`,
    `caption`, `files`) or a chart (`chart`, `caption`). Each method returns the section, so that
    calls can be chained.
    """

    title: str
    parts: list[dict[str, Any]] = field(default_factory=list)

    def say(self, *paragraphs: str) -> "Section":
        """Add plain text."""
        self.parts += [{"text": text} for text in paragraphs]
        return self

    def heading(self, text: str) -> "Section":
        """Add a heading within the section."""
        self.parts.append({"heading": text})
        return self

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        shown: pd.DataFrame | None = None,
        for_manuscript: bool = False,
    ) -> "Section":
        """Add a table, whose `name` is that of its CSV file.

        The file is for programs, and the page has the table rounded and in words, or as `shown`.
        With `for_manuscript`, that is a second file.
        """
        table = wording.with_labels_as_columns(table)
        if shown is None:
            shown = wording.in_words(table)
        files = {name: table}
        if for_manuscript:
            files[name + MANUSCRIPT] = shown
        part = {"name": name, "table": table, "shown": shown, "caption": caption, "files": files}
        self.parts.append(part)
        return self

    def chart(self, chart: Any, caption: str) -> "Section":
        """Add an Altair chart."""
        self.parts.append({"chart": chart, "caption": caption})
        return self


@dataclass(frozen=True, repr=False)
class Report:
    """What was found. `path` is where it was written."""

    name: str
    sections: list[Section]
    notices: tuple[str, ...]
    seed: int | None = None
    path: Path | None = None
    provenance: Provenance | None = None

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by name."""
        parts = [part for section in self.sections for part in section.parts]
        return {name: table for part in parts for name, table in part.get("files", {}).items()}

    def html(self) -> str:
        """The whole page. Charts are images, and each table carries its own CSV file."""
        return self._page(self._images())

    def write(self, path: str | Path, tables: str | Path | None = None) -> "Report":
        """Write the page, and each table as CSV if a folder is given: all of them, or none."""
        images = self._images()
        contents = {Path(path): self._page(images).encode(errors="replace")}
        if tables is not None:
            _make_folder(tables)
            for name, table in self.tables.items():
                contents[Path(tables, f"{name}.csv")] = csv_bytes(table)
        with ExitStack() as files:
            for place, content in contents.items():
                files.enter_context(writing(place)).write_bytes(content)

        notices = (*self.notices, NOT_DRAWN) if None in images else self.notices
        return replace(self, path=Path(path), notices=notices)

    def _images(self) -> list[str | None]:
        parts = [part for section in self.sections for part in section.parts]
        return as_images([part["chart"] for part in parts if "chart" in part])

    def _page(self, images: list[str | None]) -> str:
        """The page, given an image for each chart in order."""
        addresses = (image and _data_address("image/svg+xml", image.encode()) for image in images)
        loader = jinja2.PackageLoader(__package__, ".")
        environment = jinja2.Environment(loader=loader, autoescape=True)
        environment.filters |= {"csv": _csv}
        environment.tests |= {"numeric": _is_numeric}
        return environment.get_template("page.html").render(
            report=self,
            next_image=lambda: next(addresses),
            not_drawn=NOT_DRAWN,
            versions=_versions(),
            rows_shown=ROWS_SHOWN,
            preview_rows=PREVIEW_ROWS,
        )

    def to_dict(self) -> dict[str, Any]:
        """Where the report is and what it holds, ready for JSON."""
        result = {
            "format_version": 1,
            "data": self.name,
            "report": str(self.path),
            "tables": list(self.tables),
            "notices": list(self.notices),
        }
        return lead_json(self.provenance, result)

    def __repr__(self) -> str:
        notes = [fill(f"Note: {notice}", TERMINAL_WIDTH) for notice in self.notices]
        lines = [f"The report on {self.name} is in {self.path}", *notes]
        return lead_text(self.provenance, "\n".join(lines))


def data_checks(
    notices: tuple[str, ...],
    sizes: pd.DataFrame | None = None,
    provenance: Provenance | None = None,
) -> Section:
    """The first section of every report: what was read, and what else should be known."""
    section = Section("Data checks")
    if provenance is not None:
        section.say(*provenance.sentences())
    if sizes is not None:
        section.table("data", sizes, "The size of the study.")
    return section.say(*notices)


def _make_folder(folder: str | Path) -> None:
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be made: {error.strerror}.") from error


def _versions() -> dict[str, str]:
    versions = {"boundedmind": boundedmind.__version__, "Python": platform.python_version()}
    return versions | {name: version(name) for name in LIBRARIES}


def _data_address(mime_type: str, content: bytes) -> str:
    """An address that holds its own content, so that the page needs no other file."""
    return f"data:{mime_type};base64,{b64encode(content).decode()}"


def _csv(table: pd.DataFrame) -> str:
    """A table as the address of a CSV file."""
    return _data_address("text/csv", csv_bytes(table))


def _is_numeric(column: pd.Series) -> bool:
    """Whether a column that is shown holds only numbers, which are aligned to the right."""
    return all(NUMERIC.fullmatch(cell) for cell in column)


__getattr__ = moved_from(__name__)
