"""`report`: one self-contained HTML file on a study of syllogisms or of judgments."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from boundedmind.errors import InputError, choose, listing
from boundedmind.syllogisms.prediction.entrants import Entries
from boundedmind.syllogisms.study import Study
from boundedmind.tools.html import judgments, syllogisms
from boundedmind.tools.html.page import Report
from boundedmind.tools.outputs import check_output
from boundedmind.tools.readers.judgments import holds_judgments, read_judgments
from boundedmind.tools.readers.sheets import Source
from boundedmind.tools.readers.syllogisms import read


def report(
    data: Source | Study,
    output: str | Path = "report.html",
    *,
    tables: str | Path | None = None,
    answers: int = 5,
    method: str = "bayes",
    by: str | None = None,
    models: Entries = None,
    seed: int = 0,
    **reading: Any,
) -> Report:
    """Analyse a study and write the result to `output`; `tables` names a folder for CSV files.

    Data with the columns q1 and q2 get the analyses of probability judgments. For syllogisms,
    `answers`, `method` ("bayes" or "hierarchical") and `by` go to `fit`, and `models` to `compare`.
    Other options go to `read`.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     "parameters" in report("co99", f"{folder}/co99.html").tables
    True
    """
    choose(method, ("bayes", "hierarchical"), "a method with intervals")
    check_output(output, data)
    if tables is not None and Path(tables).exists() and not Path(tables).is_dir():
        raise InputError(f"{tables} is a file. Give --tables the name of a folder.")
    where = {name: reading.get(name) for name in ("columns", "sheet")}
    if not isinstance(data, Study) and holds_judgments(data, **where):
        given = reading | {"by": by, "models": models}
        if spare := [f"--{name}" for name in ("n", "rows", "by", "models") if given.get(name)]:
            raise InputError(f"These are probability judgments. Leave out {listing(spare, 'and')}.")
        result = judgments.describe(read_judgments(data, **where))
    else:
        study = read(data, **reading)
        if study.tallies is not None and isinstance(data, str):
            try:
                study = read(data, need_trials=True, **reading)
            except InputError as error:
                study = replace(study, notices=(f"Only the bundled tallies were used. {error}",))
        result = syllogisms.describe(study, answers, method, by, models, seed)
    for name in result.tables if tables is not None else ():
        if (path := Path(str(tables), f"{name}.csv")).exists():
            check_output(path, data)
    return result.write(output, tables)
