"""The settings of the sampler: those that the papers describe, and those that we fitted."""

from dataclasses import dataclass

from boundedmind.errors import InputError, choose

# These three were fitted to people's mean judgments on the twelve items of Dasgupta, Schulz &
# Gershman (2017), and then frozen. `experiments/studies_2017.py` holds the fit.
SAMPLES = 50
HIDDEN_OBJECTS = 3
BETA = 0.25

MAX_HIDDEN_OBJECTS = 20
OPTIONS = {
    "proposal": ("one", "all"),
    "others": ("uniform", "prior"),
    "packed_start": (
        "prior",
        "uniform",
        "prior_in_query",
        "uniform_in_query",
        "tempered_in_query",
    ),
    "chains": ("each", "one", "together"),
}


@dataclass(frozen=True)
class Reading:
    """One way to read the papers' description of the sampler.

    The default runs one chain for each example, as Dasgupta, Schulz & Gershman (2017) describe.

    proposal
        A step redraws "one" object or "all".
    others
        In a scene, the objects that the wording does not name start "uniform" or from the "prior".
    packed_start
        What stands in for an example when there is none. It is any object, or one that is asked
        about ("in_query"), drawn from the prior, uniformly, or "tempered" between the two.
    chains
        "each" example starts a chain, and they share the samples; "one" example, picked at
        random, starts a single chain; or all examples start one chain "together".
    k, examples
        The number of hidden objects in a scene, and of stand-ins in a packed question.
    count_start
        Whether the starting hypothesis is itself the first sample.
    beta
        A tempered start is drawn in proportion to its prior raised to this power. At 0 all
        objects are alike, and at 1 they follow the prior.

    >>> from boundedmind import judge
    >>> judge("table", "c", reading=Reading(k=2)).exact < judge("table", "c").exact
    True
    """

    proposal: str = "one"
    others: str = "uniform"
    packed_start: str = "tempered_in_query"
    chains: str = "each"
    k: int = HIDDEN_OBJECTS
    examples: int = 3
    count_start: bool = False
    beta: float = BETA

    def __post_init__(self) -> None:
        for name, options in OPTIONS.items():
            choose(getattr(self, name), options, f"an option for {name}")
        if not (1 <= self.k <= MAX_HIDDEN_OBJECTS and self.examples >= 1):
            raise InputError(
                f"Give from 1 to {MAX_HIDDEN_OBJECTS} hidden objects, and at least one example."
            )
        if not 0 <= self.beta <= 1:
            raise InputError("Give a beta from 0 (a uniform start) to 1 (a start from the prior).")


DEFAULT = Reading()
