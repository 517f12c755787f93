"""Questions about the hidden objects of a scene, and their exact answers."""

from dataclasses import dataclass

import numpy as np

from boundedmind.errors import InputError, listing
from boundedmind.sampling.scenes import SceneModel


@dataclass(frozen=True)
class Query:
    """Given a `cue`, does some hidden object start with one of `letters` or belong to `objects`?

    `unpack` holds the examples that the wording names. They change where a chain starts and
    leave the true answer as it is.
    """

    cue: str
    letters: str = ""
    objects: tuple[str, ...] = ()
    unpack: tuple[str, ...] = ()

    def members(self, model: SceneModel) -> np.ndarray:
        """For each object of the model, whether it is one that the question asks about."""
        asked = np.isin(model.initials, list(self.letters.lower()))
        asked[[model.index(name) for name in self.objects]] = True
        stray = [f'"{name}"' for name in self.unpack if not asked[model.index(name)]]
        if stray:
            raise InputError(
                f"{listing(stray, 'and')} cannot unpack this question. An example must be one of "
                "the objects asked about, such as one that starts with its letter."
            )
        return asked


def exact_probability(model: SceneModel, query: Query, k: int = 6) -> float:
    """The true answer, when the k hidden objects are drawn from one topic."""
    inside = model.topics @ query.members(model)
    return float(1 - model.topics_given(query.cue) @ (1 - inside) ** k)
