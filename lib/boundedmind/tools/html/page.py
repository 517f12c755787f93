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

ROWS_SHOWN = 40
LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "pymc")


@dataclass
class Section:
    """A title, and what stands under it in order."""

    title: str
    parts: list[dict[str, Any]] = field(default_factory=list)

    def say(self, *paragraphs: str) -> "Section":
        """Add plain text."""
        self.parts += [{"text": text} for text in paragraphs]
        return self

    def table(self, name: str, table: pd.DataFrame, caption: str) -> "Section":
        """Add a table, whose `name` is that of its CSV file."""
        table = table.reset_index(drop=not any(table.index.names)).rename_axis(columns=None)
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
        return {p["name"]: p["table"] for s in self.sections for p in s.parts if "table" in p}

    def html(self) -> str:
        """The whole page. Charts are images, and each table carries its own CSV file."""
        pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
        pages.filters |= {"svg": _svg, "csv": _csv, "cell": _cell}
        versions = {"boundedmind": boundedmind.__version__, "Python": platform.python_version()}
        versions |= {name: version(name) for name in LIBRARIES}
        return pages.get_template("page.html").render(
            report=self, versions=versions, most=ROWS_SHOWN
        )

    def write(self, path: str | Path, tables: str | Path | None = None) -> "Report":
        """Write the page, and each table as CSV if a folder is given."""
        with writing(path) as scratch:
            scratch.write_text(self.html(), encoding="utf-8")
            if tables is not None:
                try:
                    Path(tables).mkdir(parents=True, exist_ok=True)
                except OSError as error:
                    raise InputError(f"{tables} cannot be made: {error.strerror}.") from error
                for name, table in self.tables.items():
                    write_csv(table, Path(tables, f"{name}.csv"))
        return replace(self, path=Path(path))

    def to_dict(self) -> dict[str, Any]:
        """Where the report is and what it holds, ready for JSON."""
        found = {"data": self.name, "report": str(self.path), "tables": list(self.tables)}
        return {"format_version": 1, **found, "notices": list(self.notices)}

    def __repr__(self) -> str:
        notes = (fill(f"Note: {notice}", 76) for notice in self.notices)
        return "\n".join([f"The report on {self.name} is in {self.path}", *notes])


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def _svg(chart: Any) -> str:
    with alt.data_transformers.enable("default", max_rows=None):
        spec = chart.to_dict() | {"config": CONFIG | {"font": "sans-serif"}}
    if spec.get("usermeta", {}).get("fluid"):
        spec["width"] = 620
    return _address("image/svg+xml", vl_convert.vegalite_to_svg(spec).encode())


def _csv(table: pd.DataFrame) -> str:
    return _address("text/csv", as_csv(table).encode("utf-8-sig"))


def _cell(value: Any) -> str:
    return "–" if pd.isna(value) else f"{value:.4f}" if isinstance(value, float) else str(value)
