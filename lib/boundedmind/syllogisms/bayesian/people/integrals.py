"""A person's likelihood with their latent traits integrated out."""

import numpy as np
from scipy.special import log_ndtr, ndtri, softmax
from scipy.stats import qmc

from boundedmind.syllogisms.bayesian import counting, tree


def even_normals(points: int) -> np.ndarray:
    """Standard normal points in six dimensions, spread more evenly than random ones."""
    return ndtri(qmc.Sobol(6, seed=0).random(points))


def probit_log_likelihood(kinds: np.ndarray, probits: np.ndarray) -> np.ndarray:
    """People × points: `likelihood.log_likelihood` at the probits of people × points × branches."""
    taken, passed, unsure = (tally[:, None] for tally in counting.branch_counts(kinds))
    yes, no = log_ndtr(probits), log_ndtr(-probits)
    long = no[..., :4] + no[..., 4:5] + no[..., 5:]
    either = np.logaddexp(long, yes[..., 5:] + np.log(tree.SPARE))
    fixed = counting.within_kinds(kinds) + kinds[:, 4:, 2].sum(axis=-1) * np.log(1 - tree.SPARE)
    return (
        (taken * yes + passed * no).sum(axis=-1) + (unsure * either).sum(axis=-1) + fixed[:, None]
    )


def trait_log_likelihood(kinds: np.ndarray, location: np.ndarray, cov: np.ndarray) -> np.ndarray:
    """Draws × people: the log probability of each person's answers under each draw of `Traits`.

    `location` is draws × people × 6. The integral over a person's traits is by importance
    sampling from points adapted to that person, which then serve every draw.
    """
    normals, centre = even_normals(256), location.mean(axis=0)
    precision = np.linalg.inv(cov.mean(axis=0))
    mean, root = centre, np.tile(np.linalg.cholesky(cov.mean(axis=0)), (len(kinds), 1, 1))
    for _ in range(5):
        wide = 1.3 * root
        points = mean[:, None] + normals @ wide.swapaxes(1, 2)
        volume = np.linalg.slogdet(wide)[1][:, None] + (normals**2).sum(axis=1) / 2
        weight = probit_log_likelihood(kinds, points) + volume - np.log(len(normals))
        gap = points - centre[:, None]
        share = softmax(weight - ((gap @ precision) * gap).sum(axis=-1) / 2, axis=1)[..., None]
        mean = (share * points).sum(axis=1)
        gap = points - mean[:, None]
        # A little of the last proposal is kept, in case one point has nearly all the weight.
        last = root @ root.swapaxes(1, 2)
        root = np.linalg.cholesky(0.9 * (share * gap).swapaxes(1, 2) @ gap + 0.1 * last)

    # The normal's exponent is linear in these, so all draws take one product a person.
    inverse = np.linalg.inv(cov)
    result = np.empty(location.shape[:2])
    for i, x in enumerate(points):
        pull = np.einsum("dij,dj->di", inverse, location[:, i])
        squares = inverse.reshape(-1, 36) @ (x[:, :, None] * x[:, None]).reshape(-1, 36).T
        exponent = weight[i] + pull @ x.T - squares / 2
        top = exponent.max(axis=1)
        total = np.log(np.exp(exponent - top[:, None]).sum(axis=1)) + top
        result[:, i] = total - (pull * location[:, i]).sum(axis=1) / 2
    return result - np.linalg.slogdet(cov)[1][:, None] / 2
