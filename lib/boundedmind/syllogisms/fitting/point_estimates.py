"""Point estimates of a table's parameters for a study, with what should be known about them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.fitting import estimators
from boundedmind.syllogisms.fitting.result import Fit
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.task import NVC
from boundedmind.syllogisms.variants import PHM

ESTIMATORS = {
    "rmse": estimators.least_squares,
    "hattori": estimators.least_hattori,
    "mle": estimators.maximum_likelihood,
    "rmse_without_nvc": estimators.least_squares,
    "means": estimators.cell_means,
}


def fit_table(
    study: Study, model: PHM | Table | None = None, *, answers: int = 5, method: str = "rmse"
) -> Fit:
    """Fit a version of PHM, or any table, by one of the `ESTIMATORS`.

    >>> from boundedmind.syllogisms.bundled import load
    >>> round(fit_table(load("rg16")).rmse, 4)
    0.0862
    """
    choose(method, ESTIMATORS, "a method of fitting")
    table = model if isinstance(model, Table) else _table_for(study, model, answers)
    if isinstance(model, Table):
        answers = 9 if len(table.answers) >= 8 else 5
    observed = study.proportions(answers)[list(table.answers)]
    target = study.counts(answers) if method == "mle" else observed
    if method == "mle" and NVC not in table.answers:
        raise InputError("A likelihood needs rows that sum to 1. Use a table that includes NVC.")
    if method in ("rmse_without_nvc", "means"):
        target = target.drop(columns=NVC, errors="ignore")
    cells = target.reindex(index=table.syllogisms, columns=table.answers).to_numpy()

    notices = list(study.notices)
    values, (G, h) = ESTIMATORS[method](table, cells), table.limits()
    if method == "means" and (G @ values + h < -1e-9).any():
        values = estimators.least_squares(table, cells)
        notices.append("The means give a negative probability, so the nearest valid fit is shown.")

    names = np.array(table.parameters)
    known = estimators.identified(table, cells)
    tight = G[(G @ values + h < 1e-6) & ~G[:, ~known].any(axis=1)]
    on_bound = tuple(str(name) for name in names[tight.any(axis=0)])
    if on_bound:
        notices.append(
            f"On a bound: {listing(on_bound, 'and')}. Some answer has reached a probability "
            "of 0 or 1, so the estimate can move no further."
        )
    if not known.all():
        notices.append(unidentified(list(names[~known])) + " No estimate is given.")
    fitted = pd.Series(values, names).mask(abs(values) < 1e-9, 0.0)
    return Fit(
        name=study.name,
        method=method,
        parameters=fitted.where(known),
        observed=observed,
        predicted=table(fitted).loc[observed.index],
        n_participants=study.n_participants,
        n_trials=study.n_trials,
        on_bound=on_bound,
        notices=tuple(notices),
    )


def unidentified(names: list[str]) -> str:
    """The notice for parameters on which the data are silent."""
    return (
        f"The data cannot identify {listing(names, 'and')}: no syllogism that was answered "
        f"isolates {'it' if len(names) == 1 else 'them'}."
    )


def _table_for(study: Study, model: PHM | None, answers: int) -> Table:
    if not study.endorsements:
        choose(answers, (5, 9), "a number of answers")
        return (model or PHM()).table(answers)
    # People could endorse several conclusions, so NVC is no remainder and is left out.
    offered = tuple(answer for answer in study.table.columns if answer != NVC)
    return replace(model or PHM(), quantifiers="AMFIEO").table(offered)
