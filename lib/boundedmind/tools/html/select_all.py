"""What a report on select-all answers computes."""

from typing import Any

import pandas as pd

from boundedmind import charts
from boundedmind.errors import InputError
from boundedmind.syllogisms.sets.phm import IN_WORDS
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import fit
from boundedmind.tools.html.page import Report, render
from boundedmind.trials import Groups


def report(
    study: SelectAll,
    *,
    answers: int | None = None,
    by: Groups = None,
    models: Any = None,
    model: Any = "phm",
    seed: int = 0,
) -> Report:
    """The options go to `fit` and to `compare`."""
    if model != "phm":
        raise InputError(
            "A report on select-all trials fits PHM for sets. Leave out --model, and name other "
            "models with --models."
        )
    study = study.with_answers(answers)
    fitted = fit(study, by=by)
    comparison = compare(study, models, seed=seed) if study.n_participants > 1 else None
    rates = {"Predicted rate": fitted.predicted.stack(), "Observed rate": fitted.observed.stack()}
    cells = pd.DataFrame(rates).rename_axis(["Syllogism", "Answer"]).reset_index()
    return render(
        "select_all.html",
        study,
        (comparison or study).notices,
        seed,
        sizes={"people": study.n_participants, "trials": len(study.trials)},
        fitted=fitted,
        parameter_words={name: f"{meaning} ({name})" for name, meaning in IN_WORDS.items()},
        rates_chart=charts.scatter(
            cells, "Predicted rate", "Observed rate", "The fit to each rate."
        ),
        comparison=comparison,
    )
