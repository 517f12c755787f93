"""How each computed file of `data/` is made. `python -m recipes --help` runs them.

Each module here is one recipe, and ends with `RECIPE = Recipe(make)`. What stores and checks
their results lies in `machinery/`, and the small cases of the slow ones lie in `stamps/`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

# A recipe returns its files by bare name: a DataFrame for ".csv", plain values for ".json".
Files = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """A function that makes some files of `data/`, and how to check them.

    A quick recipe is checked by running it again. A slow one has two sets of arguments for `make`,
    and is checked by running the small one again.

    full
        The arguments that give the stored files. Only for these does `Parallel()` use all cores.
    small
        Arguments that take the same code through a seeded case in seconds. Rounding errors must
        not grow in it, since they differ between machines: keep a sampler's chains very short.
    inputs, sources
        The files of `data/` and the source files that a slow recipe reads.
    folders
        A file is written where it already lies. A new one goes to `data/computed/`, unless this
        names another place for it, as in `{"model_1999.csv": "published"}`.
    """

    make: Callable[..., Files]
    full: Mapping[str, Any] = field(default_factory=dict)
    small: Mapping[str, Any] = field(default_factory=dict)
    inputs: tuple[str, ...] = ()
    sources: tuple[str, ...] = ()
    folders: Mapping[str, str] = field(default_factory=dict)

    @property
    def is_slow(self) -> bool:
        """Whether a small case stands in for the whole in a check."""
        return bool(self.small)
