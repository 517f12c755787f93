"""How each computed file of `data/` is made. `python -m recipes --help` runs them.

Each module here is one recipe, and ends with `RECIPE = Recipe(make)`. What stores and checks
their results lies in `machinery/`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# A recipe returns its files by bare name: a DataFrame for ".csv", plain values for ".json".
Files = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """A function that makes some files of `data/`, and how to check them.

    A quick recipe is checked by running it again. A `slow` one is checked by a hash of the code
    that `make` reaches and of its `inputs`, the files of `data/` that it reads.

    A file is written where it already lies. A new one goes to `data/computed/`, unless `folders`
    names another place for it, as in `{"model_1999.csv": "published"}`.
    """

    make: Callable[[], Files]
    slow: bool = False
    inputs: tuple[str, ...] = ()
    folders: Mapping[str, str] = field(default_factory=dict)
