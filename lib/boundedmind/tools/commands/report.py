"""`report`: one self-contained HTML file on a study of syllogisms or of judgments."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from boundedmind.errors import InputError, choose
from boundedmind.sampling.estimates.study import Estimates
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study
from boundedmind.tools.commands.fit import BAYESIAN, Groups
from boundedmind.tools.commands.seeds import check_seed
from boundedmind.tools.html import estimates, judgments, select_all, syllogisms
from boundedmind.tools.html.page import Report
from boundedmind.tools.outputs import check_output, check_output_folder
from boundedmind.tools.readers.judgments import holds_judgments, read_judgments
from boundedmind.tools.readers.kinds import Data, read_any, refuse_options
from boundedmind.tools.readers.syllogisms import read
from boundedmind.tools.theories import Fittable

ONLY_FOR_SYLLOGISMS = ("n", "rows", "by", "models", "model", "formula", "recode", "cells")
# Judgments have no use for these options either. Each is listed with its default.
IDLE_FOR_JUDGMENTS = {"answers": None, "method": None, "seed": 0, "figures": "modern"}


def report(
    data: Data,
    output: str | Path = "report.html",
    *,
    tables: str | Path | None = None,
    answers: int | None = None,
    method: str | None = None,
    by: Groups = None,
    models: Entries = None,
    seed: int = 0,
    model: Fittable | str | None = None,
    formula: str | None = None,
    **reading: Any,
) -> Report:
    """Analyse a study and write the result to `output`; `tables` names a folder for CSV files.

    Data with the columns q1 and q2 get the analyses of Dasgupta et al. (2018). Select-all answers
    and ordinary judgments get those of `fit` and `compare`. For single answers to syllogisms,
    `model`, `answers`, `by` and `formula` go to `fit`, and `models` to `compare`, where any `model`
    but PHM joins them. Wherever people are known, the fit is hierarchical, so that they are the
    unit. The `method` "bayes" adds the paper's pooled posterior, and "hierarchical" refuses data
    that have no people. Other options go to `read`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     "parameters" in report("co99", f"{folder}/co99.html").tables
    True
    """
    if method is not None:
        choose(method, BAYESIAN, "a method with intervals")
    check_seed(seed)
    check_output(output, data)
    if tables is not None:
        _check_folder(tables)
        check_output_folder(tables, data)

    columns = reading.get("columns")
    sheet = reading.get("sheet")
    is_read_already = isinstance(data, Study | SelectAll | Estimates)
    if not is_read_already and holds_judgments(data, columns=columns, sheet=sheet):
        _refuse_options_for_syllogisms(
            by=by, models=models, model=model, formula=formula, **reading
        )
        trials = read_judgments(data, columns=columns, sheet=sheet, where=reading.get("where"))
        trials.attrs["notices"] += _idle_options(
            answers=answers, method=method, seed=seed, **reading
        )
        result = judgments.describe(trials)
    else:
        study = _read_with_trials_if_possible(data, reading)
        if isinstance(study, Study):
            result = syllogisms.describe(study, answers, method, by, models, seed, model, formula)
        else:
            refuse_options(type(study), {"method": method, "formula": formula})
            options = {"answers": answers, "by": by, "models": models, "model": model, "seed": seed}
            result = _describe_other_kind(study, options)

    if tables is not None:
        _check_table_files(result, tables, data)
    return result.write(output, tables)


def _describe_other_kind(study: SelectAll | Estimates, options: dict[str, Any]) -> Report:
    if isinstance(study, SelectAll):
        return select_all.describe(study, **options)
    return estimates.describe(study, **options)


def _read_with_trials_if_possible(
    data: Data, reading: dict[str, Any]
) -> Study | SelectAll | Estimates:
    """A bundled study's single trials must be fetched. If that fails, its tallies will do."""
    study = read_any(data, **reading)
    if not (isinstance(study, Study) and isinstance(data, str) and study.tallies is not None):
        return study
    try:
        return read(data, need_trials=True, **reading)
    except InputError as error:
        notice = f"Only the bundled tallies were used. {error}"
        return replace(study, notices=(*study.notices, notice))


def _refuse_options_for_syllogisms(**options: Any) -> None:
    """Pairs of judgments are refused in the same words as ordinary ones."""
    refuse_options(Estimates, {name: options.get(name) for name in ONLY_FOR_SYLLOGISMS})


def _idle_options(**options: Any) -> list[str]:
    return [
        f"--{name} has no effect on probability judgments."
        for name, default in IDLE_FOR_JUDGMENTS.items()
        if options.get(name, default) != default
    ]


def _check_folder(folder: str | Path) -> None:
    """Refuse a folder that cannot be made or written to, before the analyses start."""
    place = Path(folder).absolute()
    nearest = next(path for path in (place, *place.parents) if os.path.exists(path))
    if not nearest.is_dir():
        raise InputError(f"{nearest} is a file. Give --tables the name of a folder.")
    if not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest} is read-only. Give --tables another folder.")


def _check_table_files(result: Report, folder: str | Path, data: Data) -> None:
    """Refuse to write a table over the data, which may well be called `data.csv` too."""
    for name in result.tables:
        path = Path(folder, f"{name}.csv")
        if path.exists():
            check_output(path, data)
