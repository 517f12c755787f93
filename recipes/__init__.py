"""How each computed file of `data/` is made. `python -m recipes --help` runs them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

# A recipe returns its files by name: a DataFrame for ".csv", plain values for ".json".
Files = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """A slow recipe is checked by a hash of its code and `inputs`; any other is run again."""

    make: Callable[[], Files]
    slow: bool = False
    inputs: tuple[str, ...] = ()
