"""A report as sections of text, charts and tables, and as one HTML file with no scripts."""

import platform
from base64 import b64encode
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path
from textwrap import fill
from typing import Any

import altair as alt
import jinja2
import pandas as pd
import vl_convert

import boundedmind
from boundedmind.charts.theme import CONFIG
from boundedmind.errors import InputError
from boundedmind.files import writing
from boundedmind.tools.outputs import as_csv, write_csv

# A table of more than ROWS_SHOWN rows is cut to a preview. Its CSV file is always whole.
ROWS_SHOWN = 40
PREVIEW_ROWS = 10
FLUID_CHART_WIDTH = 620
TERMINAL_WIDTH = 76
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "pymc")


@dataclass
class Section:
    """A title, and what stands under it in order.

    A part is a paragraph (with the key `text`), a table (`name`, `table`, `caption`) or a chart
    (`chart`, `caption`). Each method returns the section, so that calls can be chained.
    """

    title: str
    parts: list[dict[str, Any]] = field(default_factory=list)

    def say(self, *paragraphs: str) -> "Section":
        """Add plain text."""
        self.parts += [{"text": text} for text in paragraphs]
        return self

    def table(self, name: str, table: pd.DataFrame, caption: str) -> "Section":
        """Add a table, whose `name` is that of its CSV file."""
        index_holds_labels = any(table.index.names)
        table = table.reset_index(drop=not index_holds_labels).rename_axis(columns=None)
        self.parts.append({"name": name, "table": table, "caption": caption})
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

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by name."""
        parts = [part for section in self.sections for part in section.parts]
        return {part["name"]: part["table"] for part in parts if "table" in part}

    def html(self) -> str:
        """The whole page. Charts are images, and each table carries its own CSV file."""
        loader = jinja2.PackageLoader(__package__, ".")
        environment = jinja2.Environment(loader=loader, autoescape=True)
        environment.filters |= {"svg": _svg, "csv": _csv, "cell": _cell}
        template = environment.get_template("page.html")
        return template.render(
            report=self, versions=_versions(), rows_shown=ROWS_SHOWN, preview_rows=PREVIEW_ROWS
        )

    def write(self, path: str | Path, tables: str | Path | None = None) -> "Report":
        """Write the page, and each table as CSV if a folder is given."""
        with writing(path) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")
            # Inside the block, a table that fails leaves an earlier page as it was.
            if tables is not None:
                self._write_tables(tables)
        return replace(self, path=Path(path))

    def _write_tables(self, folder: str | Path) -> None:
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be made: {error.strerror}.") from error
        for name, table in self.tables.items():
            write_csv(table, Path(folder, f"{name}.csv"))

    def to_dict(self) -> dict[str, Any]:
        """Where the report is and what it holds, ready for JSON."""
        return {
            "format_version": 1,
            "data": self.name,
            "report": str(self.path),
            "tables": list(self.tables),
            "notices": list(self.notices),
        }

    def __repr__(self) -> str:
        notes = [fill(f"Note: {notice}", TERMINAL_WIDTH) for notice in self.notices]
        return "\n".join([f"The report on {self.name} is in {self.path}", *notes])


def data_checks(notices: tuple[str, ...], sizes: pd.DataFrame | None = None) -> Section:
    """The first section of every report: what was read, and what was skipped or assumed."""
    section = Section("Data checks")
    if sizes is not None:
        section.table("data", sizes, "What was read.")
    if not notices:
        return section.say("Nothing was skipped or assumed.")
    return section.say(*notices)


def _versions() -> dict[str, str]:
    versions = {"boundedmind": boundedmind.__version__, "Python": platform.python_version()}
    return versions | {name: version(name) for name in LIBRARIES}


def _data_address(mime_type: str, content: bytes) -> str:
    """An address that holds its own content, so that the page needs no other file."""
    return f"data:{mime_type};base64,{b64encode(content).decode()}"


def _svg(chart: Any) -> str:
    """A chart as the address of an image."""
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict()
    spec["config"] = CONFIG | {"font": "sans-serif"}
    if spec.get("usermeta", {}).get("fluid"):
        spec["width"] = FLUID_CHART_WIDTH
    image = vl_convert.vegalite_to_svg(spec)
    return _data_address("image/svg+xml", image.encode())


def _csv(table: pd.DataFrame) -> str:
    """A table as the address of a CSV file."""
    return _data_address("text/csv", as_csv(table).encode("utf-8-sig"))


def _cell(value: Any) -> str:
    """A value as a table shows it."""
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:.4f}"
    return str(value)
