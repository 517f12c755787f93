"""References ready to paste, from the book's own bibliography."""

from collections.abc import Iterable

from pybtex.database import Entry, parse_file
from pybtex.style.formatting import BaseStyle
from pybtex.style.template import field, join, names, optional_field, sentence, words

import boundedmind
from boundedmind.datasets import DATA

# How a sentence cites the work of `software_reference`.
SOFTWARE_CITATION = "(The boundedmind contributors, 2026)"

# A reference much as APA writes it, in pybtex's language of templates. A `sentence` joins its
# parts with commas and ends with a full stop, unless it ends with a question mark already.
TEMPLATE = words[
    names("author", sep=", ", sep2=", & ", last_sep=", & "),
    sentence[join["(", field("year"), ")"]],
    sentence[field("title")],
    sentence[
        optional_field("journal"),
        optional_field("booktitle"),
        optional_field("howpublished"),
        optional_field("volume"),
        optional_field("pages"),
    ],
]


def references(keys: Iterable[str]) -> list[str]:
    """These works, in alphabetical order.

    >>> references(["chater1999"])[0][:52]
    'Chater, N., & Oaksford, M. (1999). The probability h'
    """
    works = parse_file(DATA / "references.bib", encoding="utf-8").entries
    style = BaseStyle(name_style="lastfirst", abbreviate_names=True)
    return sorted(_reference(works[key], style) for key in keys)


def software_reference() -> str:
    """This version of the library, and of the book that comes with it."""
    return (
        "The boundedmind contributors. (2026). Bounded Minds: executable papers on how people "
        f"reason with bounded resources (Version {boundedmind.__version__}) [Computer software]."
    )


def _reference(work: Entry, style: BaseStyle) -> str:
    """One work as plain text. The style says how names are written."""
    text = TEMPLATE.format_data({"entry": work, "style": style})
    return f"{text.render_as('text')} {_address(work)}".strip()


def _address(work: Entry) -> str:
    """Where to find a work: by its DOI if it has one, and otherwise by its URL, if any."""
    if "doi" in work.fields:
        return f"https://doi.org/{work.fields['doi']}"
    return str(work.fields.get("url", ""))
