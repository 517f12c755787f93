"""The bundled studies, by name. Each is described by its card in `data/studies/`."""

from dataclasses import replace

import pandas as pd

from boundedmind import datasets
from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.statements import BETWEEN_PREMISES, read_conclusion, read_premises
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NVC

# The studies in Table 2 of Elflein & Ragni (2018).
TABLE_2 = ("bbj95", "jb84-3", "js78-2a", "js78-2b", "rg16")
# What we keep of a source's trials. Other columns, such as correctness, give the answer away.
TRIAL_COLUMNS = ("person", "sitting", "syllogism", "answer", "gender", "age")


def is_bundled(name: str) -> bool:
    """Whether `load` knows this name."""
    return name.lower() in datasets.cards()


def load(name: str, *, rows: str | None = None, trials: bool = False) -> Study:
    """A bundled study. `rows` overrides the treatment that its data card records.

    `trials=True` fetches the single trials of rg16 or the retest study from their source.

    >>> load("rg16")
    <Study rg16: 139 people, 64 syllogisms, 9 answers>
    """
    name = name.lower()
    choose(name, datasets.cards(), "a bundled study")
    if trials:
        return Study.from_trials(name, _source_trials(name))

    card = datasets.cards()[name]
    study = _tallied_study(name) if has_trials(name) else _published_study(name)
    return replace(
        study,
        rows=rows or card["rows"],
        n_participants=card["people"],
        endorsements=card.get("endorsements", False),
    )


def has_trials(name: str) -> bool:
    """Whether the source of a bundled study holds single trials, instead of a pooled table."""
    return "sittings" in datasets.cards()[name]


def _published_study(name: str) -> Study:
    """A study that was published as a table of shares. Everybody answered every row."""
    cells = datasets.table("published_tables")
    table = _syllogisms_by_answers(cells[cells.study == name], "share")
    people = datasets.cards()[name]["people"]
    return Study(name, table, asked=pd.Series(people, table.index))


def _tallied_study(name: str) -> Study:
    """A study of single trials, from the counts that ship in their place."""
    counts = _syllogisms_by_answers(_rows_of_sittings("pooled_counts", name), "count")

    tallies = _rows_of_sittings("person_tallies", name)
    tallies = tallies.astype({"person": str}).set_index(["person", "sitting"])
    # A header such as "AI_min" holds a mood and a kind of answer.
    tallies.columns = tallies.columns.str.split("_", expand=True).rename(["mood", "kind"])
    return replace(Study.from_counts(name, counts), tallies=tallies)


def _rows_of_sittings(table_name: str, name: str) -> pd.DataFrame:
    """A study's rows of a table. A part of a study is stored under the name of the whole."""
    card = datasets.cards()[name]
    table = datasets.table(table_name)
    in_study = table.study == card.get("part_of", name)
    in_sittings = table.sitting.isin(card["sittings"])
    return table[in_study & in_sittings].drop(columns="study")


def _syllogisms_by_answers(cells: pd.DataFrame, value: str) -> pd.DataFrame:
    """A table from one row a cell. The same cell of several sittings is added up."""
    return cells.pivot_table(value, index="syllogism", columns="answer", aggfunc="sum", sort=False)


def _source_trials(name: str) -> pd.DataFrame:
    """A study's trials from its source, by person and then in the order they were answered."""
    # Only this needs pooch, which takes a while to import.
    from boundedmind.datasets.sources import fetch

    if not has_trials(name):
        raise InputError(f"{name} was published as a pooled table, so it has no single trials.")
    card = datasets.cards()[name]
    source_format = datasets.source_format(name)
    choose(source_format.layout, TRIAL_LAYOUTS, "a layout of single trials")
    with_codes = TRIAL_LAYOUTS[source_format.layout]

    trials = with_codes(pd.read_csv(fetch(card["source"]), sep=source_format.separator))
    number_in_id = trials.id.astype(str).str.extract(r"(\d+)$", expand=False)
    trials["person"] = number_in_id.astype(int)
    trials["sitting"] = trials.get("retest", 0) + 1

    trials = trials[trials.sitting.isin(card["sittings"])]
    trials = trials.sort_values(["person", "sitting", "sequence"])
    return trials.astype({"person": str, "sitting": str}).filter(TRIAL_COLUMNS)


def _codes_from_statements(trials: pd.DataFrame) -> pd.DataFrame:
    """Trials in CCOBRA's form, with the codes of each task and response."""
    syllogisms = []
    answers = []
    for premises, response in zip(trials.task, trials.response):
        task = read_premises(*BETWEEN_PREMISES.split(premises))
        syllogisms.append(task.syllogism)
        answers.append(NVC if response == NVC else read_conclusion(response, task.a, task.c))
    return trials.assign(syllogism=syllogisms, answer=answers)


def _codes_as_given(trials: pd.DataFrame) -> pd.DataFrame:
    """Trials that hold their codes already, with our names for those columns."""
    return trials.rename(columns={"enc_task": "syllogism", "enc_response": "answer"})


# How each layout of `datasets.SourceFormat` comes by its columns "syllogism" and "answer".
TRIAL_LAYOUTS = {"ccobra": _codes_from_statements, "coded": _codes_as_given}
