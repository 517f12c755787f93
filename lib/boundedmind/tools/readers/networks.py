"""A noisy-OR network from a table with one row a cause and one column an effect."""

from dataclasses import dataclass

import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.provenance import Provenance
from boundedmind.sampling.networks import LEAK, Network
from boundedmind.sampling.world import plain
from boundedmind.tools.readers.headers import count_roles
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.request import Request
from boundedmind.tools.readers.sheets import Sheet, Source

ROLES = {
    "cause": ("cause", "causes", "disease", "diseases", "name"),
    "prior": ("prior", "priors", "baserate"),
    "cluster": ("cluster",),
}
LAYOUT = "Give a column of causes, a column prior, and a column for each effect."


@dataclass(frozen=True)
class NetworkFile:
    """A network, what it was read from, and whatever was skipped or assumed."""

    network: Network
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None


def read_network(data: Source, *, leak: float = LEAK, sheet: str | None = None) -> Network:
    """A `Network` from a CSV file, a workbook or a DataFrame.

    Each row is a cause, with its name, its `prior` and optionally its `cluster`. Every other
    column is an effect, and holds the chance that the cause produces it. `leak` is the chance of
    an effect with no cause. Whatever was skipped or assumed is warned of.

    >>> read_network(pd.DataFrame({"cause": ["flu"], "prior": [0.1], "fever": [0.8]}))
    <Network: 1 causes, 1 effects>
    """
    return read_network_file(data, leak, sheet).network


def read_network_file(data: Source, leak: float = LEAK, sheet: str | None = None) -> NetworkFile:
    """As `read_network`, and keep the notices."""
    found = open_sheet(data, Request(sheet=sheet), _header_rating)
    roles = found.roles(ROLES)
    if "prior" not in roles:
        headers = listing(found.cells, "and")
        raise InputError(f"{found.name} has no column prior; it has {headers}. {LAYOUT}")
    found.check_computed(found.cells)
    others = [column for column in found.cells if column not in roles.values()]
    if "cause" not in roles and others:
        roles["cause"] = others.pop(0)
    remarks = [column for column in others if _holds_only_words(found, column)]
    if remarks:
        found.notices.append(
            f"These columns hold words and were ignored: {listing(remarks, 'and')}."
        )
        others = [column for column in others if column not in remarks]
    if not others:
        raise InputError(f"{found.name} has no column for an effect. {LAYOUT}")

    causes = _causes(found, roles["cause"])
    prior = _prior(found, roles["prior"])
    strengths = pd.DataFrame({effect: _probabilities(found, effect) for effect in others})
    _refuse_repeated_effects(found, others)
    found.note(strengths.isna().any(axis=1), "rows have empty cells, which were read as 0")
    clusters = _clusters(found, roles["cluster"]) if "cluster" in roles else None

    network = Network(causes, tuple(others), prior, strengths.fillna(0), leak, clusters)
    return found.finished(NetworkFile(network), roles, "one cause a row")


def _header_rating(cells: list[str], request: Request) -> int:
    """A header names the roles. Failing that, any row of several cells serves for the message."""
    return 2 * count_roles(cells, ROLES, request.named) + int(len(cells) > 1)


def _holds_only_words(sheet: Sheet, column: str) -> bool:
    """Whether a column has text, and no digit anywhere in it."""
    filled = sheet.cells[column][~sheet.missing(column)].astype(str)
    return not filled.empty and not filled.str.contains(r"\d").any()


def _causes(sheet: Sheet, column: str) -> tuple[str, ...]:
    names = sheet.cells[column].astype(str).map(plain)
    sheet.refuse_any(names == "", f"the cause has no name under {column}. Give it one.")
    if pd.to_numeric(names.str.replace(",", "."), errors="coerce").between(0, 1).all():
        raise InputError(f"{sheet.name} has probabilities under {column}, not names. {LAYOUT}")
    sheet.refuse_any(
        names.duplicated(),
        lambda row: f'"{names[row]}" has a row already. Keep one row for each cause.',
    )
    return tuple(names)


def _prior(sheet: Sheet, column: str) -> pd.Series:
    prior = _probabilities(sheet, column)
    unusable = ~prior.between(0, 1, inclusive="neither")
    sheet.refuse_any(unusable, "the prior must lie above 0 and below 1. Give one.")
    return prior


def _probabilities(sheet: Sheet, column: str) -> pd.Series:
    """A column of chances from 0 to 1, or with a percent sign. An empty cell is NaN."""
    text = sheet.cells[column].astype(str)
    numbers = sheet.numbers(column)
    is_percentage = text.str.normalize("NFKC").str.contains("%")
    chances = numbers.mask(is_percentage, numbers / 100)
    sheet.refuse_any(
        (chances < 0) | (chances > 1),
        lambda row: f'"{text[row]}" under {column} is not a probability. Write 0.3 or 30%.',
    )
    return chances


def _refuse_repeated_effects(sheet: Sheet, effects: list[str]) -> None:
    """A sheet tells equal headers apart by a number in brackets, which would hide a repeat."""
    names = pd.Series(effects).str.replace(r" \(\d+\)$", "", regex=True).map(plain)
    if names.duplicated().any():
        name = names[names.duplicated()].iloc[0]
        raise InputError(f'{sheet.name} has two columns "{name}". Keep one for each effect.')


def _clusters(sheet: Sheet, column: str) -> tuple[str, ...]:
    """Each cause's cluster. One that has none is a cluster by itself."""
    labels = sheet.cells[column].astype(str).map(plain).mask(sheet.missing(column), "")
    return tuple(label or f"row {row}" for row, label in labels.items())
