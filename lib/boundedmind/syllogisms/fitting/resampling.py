"""The bootstrap: new studies made by redrawing the people of a real one."""

import numpy as np


def bootstrap(counts: np.ndarray, replicates: int, rng: np.random.Generator) -> np.ndarray:
    """Pooled proportions of studies drawn from these people, with replacement.

    `counts` is people × syllogisms × answers, and the result is replicates × syllogisms × answers.
    A syllogism that none of the people drawn has answered is NaN.
    """
    n_people = len(counts)
    equal_chances = np.full(n_people, 1 / n_people)
    # Replicates × people. As floats, they are multiplied much faster than as integers.
    times_drawn = rng.multinomial(n_people, equal_chances, size=replicates).astype(float)
    pooled = np.tensordot(times_drawn, counts, axes=1)
    with np.errstate(invalid="ignore"):
        return pooled / pooled.sum(axis=-1, keepdims=True)
