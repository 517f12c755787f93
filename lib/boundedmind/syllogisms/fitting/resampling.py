"""The bootstrap: new studies made by redrawing the people of a real one."""

import numpy as np


def bootstrap(counts: np.ndarray, replicates: int, rng: np.random.Generator) -> np.ndarray:
    """Pooled proportions of studies drawn from these people, with replacement."""
    n = len(counts)
    drawn = rng.multinomial(n, np.full(n, 1 / n), replicates)
    pooled = np.tensordot(drawn.astype(float), counts, axes=1)
    with np.errstate(invalid="ignore"):
        return pooled / pooled.sum(axis=-1, keepdims=True)
