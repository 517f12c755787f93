"""The options that say how to read DATA, which `fit`, `compare` and `report` have."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable
from typing import Any

from boundedmind.errors import listing
from boundedmind.syllogisms.study import ROW_TREATMENTS
from boundedmind.syllogisms.task import NUMBERINGS
from boundedmind.tools.options.shared import default_of
from boundedmind.tools.readers import syllogisms
from boundedmind.tools.readers.forms.cells import CELLS

COLUMN_HELP = (
    f"name an unfamiliar column: {', '.join(syllogisms.ROLES)}, question, estimate, block, …"
)


class OneOrSeveral(Action):
    """Stores a single argument as itself, since only that can be a bundled study's name."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None
    ) -> None:
        setattr(namespace, self.dest, values[0] if len(values) == 1 else values)


def add_options(parser: ArgumentParser) -> None:
    """Add DATA and its options, under a heading of their own in the help."""
    group = parser.add_argument_group("reading DATA")
    add_reading(group.add_argument)


def add_reading(option: Callable[..., object]) -> None:
    """Add each option by calling `option`, which is the `add_argument` of a parser or group."""
    option(
        "data",
        metavar="DATA",
        nargs="+",
        action=OneOrSeveral,
        help="CSV or .xlsx files, a folder of them, or a bundled study such as rg16",
    )
    option(
        "--where",
        metavar="COLUMN=VALUE",
        action="append",
        help="keep these rows; COLUMN!=VALUE keeps the others",
    )
    option(
        "--recode", metavar="0=Aac,1=Aca,…", action="append", help="translate buttons into answers"
    )
    option("--cells", choices=CELLS, help="what a pooled table holds")
    option(
        "--figures",
        choices=NUMBERINGS,
        default=default_of(syllogisms.read, "figures"),
        help="their numbering",
    )
    option("--n", type=int, metavar="PEOPLE", help="the people behind a table of shares")
    option("--column", metavar="ROLE=HEADER", dest="columns", action="append", help=COLUMN_HELP)
    option("--sheet", metavar="NAME", help="the sheet of a workbook")
    option("--rows", help=f"for rows that do not sum to 1: {listing(ROW_TREATMENTS)}")
