"""Published tables in one tidy form and one numbering of figures, and tallies of the trials."""

from dataclasses import replace

import pandas as pd

from boundedmind import datasets
from boundedmind.datasets import SourceFormat
from boundedmind.datasets.sources import fetch
from boundedmind.syllogisms.bundled import has_trials, load
from boundedmind.syllogisms.phm import PARAMETERS
from boundedmind.syllogisms.study import mood_and_kind
from boundedmind.syllogisms.task import (
    ANSWERS,
    CONCLUSIONS,
    NVC,
    SIX_QUANTIFIERS,
    SYLLOGISMS,
    Syllogism,
    all_syllogisms,
    renumber,
)
from recipes import Files, Recipe

ANSWER_ORDER = (*CONCLUSIONS, *SIX_QUANTIFIERS, NVC)
# The source that lists the answers which each theory allows.
THEORY_SOURCES = {
    "atmosphere": "theories/Atmosphere.csv",
    "matching": "theories/Matching.csv",
    "conversion": "theories/Conversion.csv",
    "mental_models": "theories/MMT.csv",
    "psycop": "theories/PSYCOP.csv",
    "verbal_models": "theories/VerbalModels.csv",
    "phm_table": "theories/PHM.csv",
}


def read_shares(source: str, form: SourceFormat) -> pd.DataFrame:
    """A source's shares from 0 to 1, with syllogisms and answers named and ordered as ours."""
    table = pd.read_csv(fetch(source), sep=form.separator, index_col=0, encoding="utf-8-sig")
    table = table.rename(columns=lambda header: header.removeprefix(form.column_prefix))
    table = table.rename(columns={"N": NVC}, index=lambda code: renumber(code, form.figures))

    syllogisms = sorted(table.index, key=all_syllogisms(SIX_QUANTIFIERS).index)
    answers = [answer for answer in ANSWER_ORDER if answer in table]
    table = table.loc[syllogisms, answers]
    return table / 100 if form.percentages else table


def tidy(shares: pd.DataFrame) -> pd.DataFrame:
    """One row for each cell of a table of shares."""
    cells = shares.rename_axis(index="syllogism", columns="answer").stack()
    return cells.reset_index(name="share")


def stacked(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """The tables of several studies as one, with the study's name in the first column."""
    return pd.concat(parts, names=["study"]).reset_index("study")


def published(name: str) -> pd.DataFrame:
    """The table of a bundled study, read as its card says."""
    return tidy(read_shares(datasets.cards()[name]["source"], datasets.source_format(name)))


def model_1999() -> pd.DataFrame:
    """The predictions that Chater & Oaksford print beside their data. They give none for NVC."""
    model_columns = replace(datasets.source_format("co99"), column_prefix="Model_")
    shares = read_shares(datasets.cards()["co99"]["source"], model_columns)
    return tidy(shares.drop(columns=NVC))


def check_copies_of_1999() -> None:
    """Hattori's collection holds the 1999 table again. One copy is kept, so both must agree."""
    again = read_shares("hattori2016/CO99.csv", SourceFormat("table", figures="scholastic"))
    pd.testing.assert_frame_equal(tidy(again), published("co99"))


def pooled(trials: pd.DataFrame) -> pd.DataFrame:
    """How often each answer was given to each syllogism in each sitting, zeros included."""
    cells = trials.groupby(["sitting", "syllogism", "answer"], observed=False)
    return cells.size().reset_index(name="count")


def tally_header(syllogism: str, answer: str) -> str:
    """The column of `tallies` in which an answer counts, such as "AI_min"."""
    mood, kind = mood_and_kind(Syllogism(syllogism), answer)
    return f"{mood}_{kind}"


def tallies(trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's counts in each sitting, by mood and kind of answer."""
    headers = pd.Series(map(tally_header, trials.syllogism, trials.answer))
    counts = pd.crosstab([trials.person.astype(int), trials.sitting], headers)
    possible = {tally_header(code, answer) for code in SYLLOGISMS for answer in ANSWERS[5]}
    return counts.reindex(columns=sorted(possible), fill_value=0).reset_index()


def hattori_parameters() -> pd.DataFrame:
    """One row for each study and parameter of PHM, as Hattori (2016) fitted them."""
    table = pd.read_csv(fetch("hattori2016/phm_parameters.csv"), index_col=0)
    table = table.set_axis(PARAMETERS, axis=1).rename(index=str.lower)
    return table.rename_axis(columns="parameter").stack().reset_index(name="value")


def theory_predictions() -> pd.DataFrame:
    """One row for each answer that a theory allows."""
    tables = {
        theory: pd.read_csv(fetch(source), index_col=0) for theory, source in THEORY_SOURCES.items()
    }
    predictions = pd.concat(tables, names=["theory", "syllogism"]).Prediction
    answers = predictions.str.split(";").explode()
    return answers.reset_index(name="answer")


def make() -> Files:
    """Every table that comes straight from the sources."""
    check_copies_of_1999()
    shares = {}
    counts = {}
    person_tallies = {}
    for name, card in datasets.cards().items():
        if not has_trials(name):
            shares[name] = published(name)
        elif "part_of" not in card:
            trials = load(name, trials=True).trials
            counts[name] = pooled(trials)
            person_tallies[name] = tallies(trials)
    return {
        "published_tables.csv": stacked(shares),
        "model_1999.csv": model_1999(),
        "hattori_parameters.csv": hattori_parameters(),
        "theory_predictions.csv": theory_predictions(),
        "pooled_counts.csv": stacked(counts),
        "person_tallies.csv": stacked(person_tallies),
    }


PUBLISHED = ("published_tables", "model_1999", "hattori_parameters", "theory_predictions")
RECIPE = Recipe(make, folders={f"{name}.csv": "published" for name in PUBLISHED})
