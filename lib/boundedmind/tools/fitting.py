"""`fit`: one call from data to parameters."""

from boundedmind.syllogisms.fit import Fit, fit_table
from boundedmind.syllogisms.studies import load
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.variants import PHM


def fit(
    data: str | Study,
    model: PHM | Table | None = None,
    *,
    answers: int = 5,
    method: str = "rmse",
    rows: str | None = None,
) -> Fit:
    """Fit PHM to a study, given as such or by its bundled name.

    >>> round(float(fit("rg16").parameters["p_A"]), 4)
    0.6416
    """
    study = data if isinstance(data, Study) else load(data, rows=rows)
    return fit_table(study, model, answers=answers, method=method)
