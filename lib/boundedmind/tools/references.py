"""References ready to paste, from the book's own bibliography."""

from collections.abc import Iterable
from typing import Any

from pybtex.database import parse_file
from pybtex.richtext import Text

from boundedmind.datasets import DATA


def references(keys: Iterable[str]) -> list[str]:
    """These works, in alphabetical order.

    >>> references(["chater1999"])[0][:52]
    'Chater, N., & Oaksford, M. (1999). The probability h'
    """
    works = parse_file(DATA / "references.bib", encoding="utf-8").entries
    return sorted(_reference(works[key]) for key in keys)


def _reference(work: Any) -> str:
    people = [
        f"{' '.join(p.last_names)}, " + " ".join(f"{n[0]}." for n in p.first_names + p.middle_names)
        for p in work.persons["author"]
    ]
    authors = ", \\& ".join(filter(None, [", ".join(people[:-1]), people[-1]]))
    f = work.fields
    where = ", ".join(f[key] for key in ("journal", "booktitle", "volume", "pages") if key in f)
    title = f["title"] if f["title"].endswith("?") else f["title"] + "."
    return str(Text.from_latex(f"{authors} ({f['year']}). {title} {where}.").render_as("text"))
