"""Questions about what is hidden, and their exact answers."""

from dataclasses import dataclass

import numpy as np

from boundedmind.errors import InputError, listing
from boundedmind.sampling.world import Cue, World


@dataclass(frozen=True)
class Query:
    """Given a `cue`, does some hidden object start with one of `letters` or belong to `objects`?

    The cue is one name or several. In a network, it lists effects, and the objects are causes.

    `unpack` holds the examples that the wording names. They change where a chain starts and
    leave the true answer as it is.
    """

    cue: Cue
    letters: str = ""
    objects: tuple[str, ...] = ()
    unpack: tuple[str, ...] = ()

    def members(self, model: World) -> np.ndarray:
        """For each object of the world, whether it is one that the question asks about."""
        asked = np.isin(model.initials, list(self.letters.lower()))
        asked[[model.index(name) for name in self.objects]] = True
        stray = [f'"{name}"' for name in self.unpack if not asked[model.index(name)]]
        if stray:
            raise InputError(
                f"{listing(stray, 'and')} cannot unpack this question. An example must be one of "
                "the objects asked about, such as one that starts with its letter."
            )
        return asked


def exact_probability(model: World, query: Query, k: int = 6) -> float:
    """The true answer. In a scene it depends on k, the number of hidden objects.

    The default k is the authors'. To compare with a sampler, pass the k of its `Reading`.
    """
    return model.exact(query.cue, query.members(model), k)
