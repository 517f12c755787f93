"""The sections of a report on select-all answers."""

from typing import Any

import pandas as pd

import boundedmind
from boundedmind import charts
from boundedmind.errors import InputError
from boundedmind.syllogisms.sets.fitting import SetFit
from boundedmind.syllogisms.sets.phm import IN_WORDS
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.commands.fit import Groups
from boundedmind.tools.commands.other_kinds import fit_sets
from boundedmind.tools.html import wording
from boundedmind.tools.html.page import Report, Section, data_checks
from boundedmind.tools.html.parameters import add_parameters
from boundedmind.tools.references import SOFTWARE_CITATION, references, software_reference

COMMON_SETS = 10
METHODS = (
    "We fitted a form of the Probability Heuristics Model (Chater & Oaksford, 1999) in which each "
    "heuristic decides by itself whether a conclusion is ticked, by maximum likelihood. Models "
    "were compared on held-out people, predicting each trial from that person's earlier trials, "
    "by the Jaccard overlap and the log loss of the ticked set. All intervals are 95% intervals "
    "that take people as the unit. All analyses used boundedmind {}."
)


def describe(
    study: SelectAll, *, answers: int | None, by: Groups, models: Any, model: Any, seed: int
) -> Report:
    """Analyse a study. The options go to `fit` and to `compare`."""
    if model not in (None, "phm"):
        raise InputError(
            "A report on select-all trials fits PHM for sets. Leave out --model, and name other "
            "models with --models."
        )
    study = study.with_answers(answers)
    fitted = fit_sets(study, by)
    prediction, on_folds = _prediction(study, models, seed)
    notices = tuple(dict.fromkeys([*study.notices, *on_folds]))
    sizes = pd.DataFrame([{"people": study.n_participants, "trials": len(study.trials)}])
    text = METHODS.format(f"{boundedmind.__version__} {SOFTWARE_CITATION}")
    works = [*references(["chater1999"]), software_reference()]
    sections = [
        data_checks(notices, sizes, study.provenance),
        _ticks(study),
        _parameters(fitted),
        prediction,
        Section("Methods and references").say(text, *works),
    ]
    return Report(study.name, sections, notices, seed, provenance=study.provenance)


def _ticks(study: SelectAll) -> Section:
    n_ticks = study.ticks().sum(axis=1)
    section = Section("What people ticked").say(
        f"People ticked {n_ticks.mean():.2f} answers on average, and more than one in "
        f"{(n_ticks > 1).mean():.0%} of the trials. In the codes, A is All, I is Some, E is No and "
        'O is Some … not. "ac" and "ca" give the order of the end terms, and NVC says that nothing '
        "follows."
    )
    common = study.common_sets().head(COMMON_SETS)
    section.table("common_sets", common, "The commonest sets, as shares of all trials.")
    rates = study.endorsements().table.rename_axis(index="syllogism")
    shown = wording.in_words(rates, {answer: answer for answer in rates})
    return section.table("endorsements", rates, "How often each answer was ticked.", shown)


def _parameters(fitted: SetFit) -> Section:
    section = Section("PHM for sets").say(
        "Each heuristic decides, yes or no, whether a conclusion is ticked. Each parameter is the "
        "chance of a yes. The predicted rates of ticking miss the observed ones by "
        f"{fitted.rmse:.3f} (RMSE)."
    )
    words = {name: f"{meaning} ({name})" for name, meaning in IN_WORDS.items()}
    add_parameters(section, fitted, words, "The parameters, for everyone together.")

    rates = {"Predicted rate": fitted.predicted.stack(), "Observed rate": fitted.observed.stack()}
    cells = pd.DataFrame(rates).rename_axis(["Syllogism", "Answer"]).reset_index()
    chart = charts.scatter(cells, "Predicted rate", "Observed rate", "The fit to each rate.")
    section.chart(chart, "Each point is one answer to one syllogism. A perfect fit is on the line.")
    each = fitted.each_person()
    shown = wording.in_words(each, {name: name for name in each})
    return section.table("people", each, "The same fit to each person alone.", shown)


def _prediction(study: SelectAll, models: Any, seed: int) -> tuple[Section, tuple[str, ...]]:
    """The section, and the comparison's notices."""
    section = Section("Predicting held-out people")
    if study.n_participants < 2:
        return section.say("Holding people out needs at least two of them."), ()
    result = compare(study, models, seed=seed)
    scores = result.scores()
    section.say(
        "Each trial was predicted from other people and from that person's earlier trials. The "
        "Jaccard overlap is the number of answers in both the predicted and the ticked set, over "
        "the number in either. Log loss is in nats. A positive gain is better."
    )
    section.table("comparison", scores, "The models, and their gains over the most frequent set.")
    chart = charts.gains({"held out": scores}, "jaccard")
    caption = "To the right of the dashed line, a model beats what other people ticked."
    return section.chart(chart, caption), result.notices
