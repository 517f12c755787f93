"""Published tables in one tidy form and one numbering of figures, and tallies of the trials."""

import pandas as pd

from boundedmind import datasets
from boundedmind.datasets.sources import fetch
from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import mood_and_kind
from boundedmind.syllogisms.task import (
    ANSWERS,
    NVC,
    SYLLOGISMS,
    Syllogism,
    all_syllogisms,
    renumber,
)
from recipes import Files, Recipe


def tidy(table: pd.DataFrame, figures: str, value: str = "share") -> pd.DataFrame:
    """One row a cell, in the library's order and numbering."""
    table = table.rename(index=lambda code: renumber(code, figures), columns={"N": NVC})
    order = all_syllogisms("AMFIEO")
    table = table.loc[sorted(table.index, key=order.index)]
    return table.rename_axis(index="syllogism", columns="answer").stack().reset_index(name=value)


def columns_1999(kind: str) -> pd.DataFrame:
    """The "Data" or the "Model" columns of Chater & Oaksford's table, as shares."""
    table = pd.read_csv(fetch(datasets.cards()["co99"]["source"]), index_col=0) / 100
    return table.filter(regex=f"^{kind}_|{NVC}").rename(columns=lambda c: c.split("_")[-1])


def published(name: str) -> pd.DataFrame:
    path = fetch(datasets.cards()[name]["source"])
    if name == "kj12":
        table = pd.read_csv(path, sep=";", index_col=0, encoding="utf-8-sig")
        return tidy(table[list(ANSWERS[9])] / 100, "modern")
    table = columns_1999("Data") if name == "co99" else pd.read_csv(path, index_col=0)
    return tidy(table, "scholastic")


def stacked(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(parts, names=["study"]).reset_index("study")


def pooled(trials: pd.DataFrame) -> pd.DataFrame:
    cells = trials.groupby(["sitting", "syllogism", "answer"], observed=False)
    return cells.size().reset_index(name="count")


def tallies(trials: pd.DataFrame) -> pd.DataFrame:
    cells = zip(trials.syllogism, trials.answer)
    kinds = pd.Series(["_".join(mood_and_kind(Syllogism(s), a)) for s, a in cells])
    every = sorted({"_".join(mood_and_kind(s, a)) for s in SYLLOGISMS for a in ANSWERS[5]})
    counts = pd.crosstab([trials.person.astype(int), trials.sitting], kinds)
    return counts.reindex(columns=every, fill_value=0).reset_index()


def hattori_parameters() -> pd.DataFrame:
    table = pd.read_csv(fetch("hattori2016/phm_parameters.csv"), index_col=0)
    table = table.set_axis(PARAMETERS, axis=1).rename(index=str.lower)
    return table.rename_axis(columns="parameter").stack().reset_index(name="value")


def theory_predictions() -> pd.DataFrame:
    """One row for each answer that a theory allows."""
    files = {"atmosphere": "Atmosphere", "matching": "Matching", "conversion": "Conversion"}
    files |= {
        "mental_models": "MMT",
        "psycop": "PSYCOP",
        "verbal_models": "VerbalModels",
        "phm_table": "PHM",
    }
    lists = {
        name: pd.read_csv(fetch(f"theories/{file}.csv"), index_col=0)
        for name, file in files.items()
    }
    answers = pd.concat(lists, names=["theory", "syllogism"]).Prediction.str.split(";").explode()
    return answers.reset_index(name="answer")


def make() -> Files:
    names = [name for name, card in datasets.cards().items() if "sittings" not in card]
    trials = {name: load(name, trials=True).trials for name in ("rg16", "retest")}
    # Hattori's collection holds the 1999 table again; one copy is kept, so both must agree.
    again = tidy(pd.read_csv(fetch("hattori2016/CO99.csv"), index_col=0), "scholastic")
    pd.testing.assert_frame_equal(again, published("co99"))
    return {
        "published_tables.csv": stacked({name: published(name) for name in names}),
        "model_1999.csv": tidy(columns_1999("Model").drop(columns=NVC), "scholastic"),
        "hattori_parameters.csv": hattori_parameters(),
        "theory_predictions.csv": theory_predictions(),
        "pooled_counts.csv": stacked({name: pooled(t) for name, t in trials.items()}),
        "person_tallies.csv": stacked({name: tallies(t) for name, t in trials.items()}),
    }


RECIPE = Recipe(make)
