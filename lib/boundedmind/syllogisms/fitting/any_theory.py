"""Point estimates for a theory that need not be affine, by searching from several starts."""

from collections.abc import Callable
from itertools import compress

import numpy as np
import pandas as pd
import scipy  # loads `optimize` on first use
from scipy.special import xlogy

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.fitting import identification
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import SYLLOGISMS
from boundedmind.syllogisms.theories.model import Model, even_scores, slopes
from boundedmind.syllogisms.theories.ranges import FURTHEST_SCORE

# From tables (..., syllogisms, answers) and what was observed, to one number for each table.
Loss = Callable[[np.ndarray, np.ndarray], np.ndarray]

# The search starts from the best few of some evenly spread points.
CANDIDATES = 64
STARTS = 4
SEARCH_OPTIONS = {"ftol": 1e-14, "gtol": 1e-9, "maxiter": 500}
# Losses closer than this are taken as equal.
SAME_LOSS = 1e-7
# Two estimates differ if a score does by more than this.
SAME_SCORE = 0.1
# Keeps a logarithm finite, and a root differentiable.
TINY = 1e-12


def log_loss(tables: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Minus the log likelihood, for each answer given."""
    return -xlogy(counts, tables + TINY).sum(axis=(-2, -1)) / counts.sum()


def _squared_error(tables: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return ((tables - shares) ** 2).sum(axis=-1).mean(axis=-1)


def _squared_error_without_nvc(tables: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return _squared_error(tables[..., :-1], shares[:, :-1])


def _hattori_error(tables: np.ndarray, shares: np.ndarray) -> np.ndarray:
    return np.sqrt(((tables - shares) ** 2).sum(axis=-1) + TINY).mean(axis=-1)


LOSSES: dict[str, Loss] = {
    "rmse": _squared_error,
    "hattori": _hattori_error,
    "mle": log_loss,
    "rmse_without_nvc": _squared_error_without_nvc,
}


def fit_model(study: Study, model: Model, method: str = "mle") -> Fit:
    """The parameters that are best by one of the `LOSSES`."""
    if method not in LOSSES:
        raise InputError(f"The method {method} is for affine tables. Use {listing(LOSSES)}.")
    if study.endorsements:
        raise InputError(
            f"{study.name} holds endorsement rates, and {model.name} gives one answer."
        )
    answers = len(model.answers)
    observed = study.proportions(answers)[list(model.answers)]
    cells = observed
    if method == "mle":
        cells = study.counts(answers)[list(model.answers)]
        identification.check_possible(model, cells)
    rows = pd.Index(SYLLOGISMS).get_indexer(observed.index)
    targets = cells.to_numpy()

    def loss(scores: np.ndarray) -> np.ndarray:
        return LOSSES[method](model.tables(scores)[..., rows, :], targets)

    best, *others = local_minima(loss, len(model.parameters))
    is_identified = identification.identified(model, observed.index)
    is_at_an_end = _at_an_end(loss, best) & is_identified
    has_a_twin = np.zeros(len(best), bool)
    for other in others:
        if loss(other) - loss(best) < SAME_LOSS:
            has_a_twin |= (abs(other - best) > SAME_SCORE) & is_identified & ~is_at_an_end

    on_bound = tuple(compress(model.parameters, is_at_an_end))
    return Fit(
        name=study.name,
        method=method,
        parameters=pd.Series(model.link(best), model.parameters).where(is_identified),
        observed=observed,
        predicted=pd.DataFrame(model.tables(best)[rows], observed.index, observed.columns),
        n_participants=study.n_participants,
        n_trials=study.n_trials,
        on_bound=on_bound,
        notices=(*study.notices, *_notices(model, on_bound, is_identified, has_a_twin)),
        provenance=study.provenance,
        model=model.name,
    )


def local_minima(
    loss: Callable[[np.ndarray], np.ndarray], size: int, starts: int = STARTS
) -> list[np.ndarray]:
    """The scores at which several searches end, the best first. `loss` takes stacks of scores."""
    candidates = even_scores(CANDIDATES, size)
    searches = [
        scipy.optimize.minimize(
            lambda scores: float(loss(scores)),
            start,
            jac=lambda scores: slopes(loss, scores),
            method="L-BFGS-B",
            bounds=[(-FURTHEST_SCORE, FURTHEST_SCORE)] * size,
            options=SEARCH_OPTIONS,
        )
        for start in candidates[np.argsort(loss(candidates))[:starts]]
    ]
    return [search.x for search in sorted(searches, key=lambda search: search.fun)]


def _at_an_end(loss: Callable[[np.ndarray], np.ndarray], best: np.ndarray) -> np.ndarray:
    """For each score, whether the nearer end of its range would fit as well."""
    ends = np.tile(best, (len(best), 1))
    np.fill_diagonal(ends, np.copysign(FURTHEST_SCORE, best))
    return loss(ends) - loss(best) < SAME_LOSS


def _notices(
    model: Model, on_bound: tuple[str, ...], is_identified: np.ndarray, has_a_twin: np.ndarray
) -> list[str]:
    notices = []
    if on_bound:
        notices.append(
            f"On a bound: {listing(on_bound, 'and')}. The end of the range fits as well as any "
            "value within it."
        )
    if unknown := list(compress(model.parameters, ~is_identified)):
        notices.append(identification.cannot_identify(unknown) + " No estimate is given.")
    if twins := list(compress(model.parameters, has_a_twin)):
        notices.append(
            f"Quite other values of {listing(twins, 'and')} fit equally well, so the data do not "
            "single out this estimate."
        )
    return notices
