"""The bundled studies, by name."""

from dataclasses import replace

import pandas as pd

from boundedmind import datasets
from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import FIGURES, NVC

ALIASES = {"khemlani2012": "kj12", "dames": "retest", "bbj95-adu": "bbj95", "ragni2016": "rg16"}
TABLE_2 = ("bbj95", "jb84-3", "js78-2a", "js78-2b", "rg16")
CCOBRA_QUANTIFIERS = {"All": "A", "Some": "I", "No": "E", "Some not": "O"}


def is_bundled(name: str) -> bool:
    """Whether `load` knows this name."""
    return name.lower() in datasets.cards() or name.lower() in ALIASES


def load(name: str, *, rows: str | None = None, trials: bool = False) -> Study:
    """A bundled study. `rows` overrides the treatment that its data card records.

    `trials=True` fetches the single trials of rg16 or the retest study from their source.

    >>> load("rg16")
    <Study rg16: 139 people, 64 syllogisms, 9 answers>
    """
    name = ALIASES.get(name.lower(), name.lower())
    choose(name, datasets.cards(), "a bundled study")
    card = datasets.cards()[name]
    if trials:
        return Study.from_trials(name, _source_trials(name))
    source, sittings = card.get("part_of", name), card.get("sittings")
    if sittings is None:
        table = _wide(datasets.table("published_tables").query("study == @name"), "share")
        study = Study(name, table, asked=pd.Series(card["people"], table.index))
    else:
        chosen = "study == @source and sitting in @sittings"
        counts = datasets.table("pooled_counts").query(chosen)
        tallies = datasets.table("person_tallies").query(chosen).drop(columns="study")
        tallies = tallies.astype({"person": str}).set_index(["person", "sitting"])
        tallies.columns = tallies.columns.str.split("_", expand=True).rename(["mood", "kind"])
        study = replace(Study.from_counts(source, _wide(counts, "count")), tallies=tallies)
    return replace(
        study,
        name=name,
        rows=rows or card["rows"],
        n_participants=card["people"],
        endorsements=card.get("endorsements", False),
    )


def _wide(tidy: pd.DataFrame, value: str) -> pd.DataFrame:
    return tidy.pivot_table(value, "syllogism", "answer", aggfunc="sum", sort=False)


def _source_trials(name: str) -> pd.DataFrame:
    from boundedmind.datasets.sources import fetch

    card = datasets.cards()[name]
    if "sittings" not in card:
        raise InputError(f"{name} was published as a pooled table, so it has no single trials.")
    raw = pd.read_csv(fetch(card["source"]))
    if name == "rg16":
        coded = [_encode(task, response) for task, response in zip(raw.task, raw.response)]
        raw = raw.assign(retest=0).join(pd.DataFrame(coded, columns=["enc_task", "enc_response"]))
    raw["person"] = raw.id.astype(str).str.extract(r"(\d+)$")[0].astype(int)
    raw = raw.assign(sitting=raw.retest + 1).sort_values(["person", "sitting", "sequence"])
    raw = raw[raw.sitting.isin(card["sittings"])].astype({"person": str, "sitting": str})
    raw = raw.rename(columns={"enc_task": "syllogism", "enc_response": "answer"})
    return raw.filter(["person", "sitting", "syllogism", "answer", "gender", "age"])


def _encode(task: str, response: str) -> tuple[str, str]:
    """The codes of a trial in RG16's source, whose checksum vouches for its form."""
    (q_0, *first), (q_1, *second) = (premise.split(";") for premise in task.split("/"))
    names = {t: "a" for t in first} | {t: "b" if t in first else "c" for t in second}
    terms = tuple("".join(names[t] for t in premise) for premise in (first, second))
    figure = next(number for number, pattern in FIGURES.items() if pattern == terms)
    quantifier, *ends = response.split(";")
    answer = CCOBRA_QUANTIFIERS.get(quantifier, NVC) + "".join(names[t] for t in ends)
    return f"{CCOBRA_QUANTIFIERS[q_0]}{CCOBRA_QUANTIFIERS[q_1]}{figure}", answer
