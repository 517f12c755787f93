"""The first few people of a real study, for a recipe's small case."""

import pandas as pd

from boundedmind.syllogisms.bundled import load
from boundedmind.syllogisms.sets.bundled import load_select_all
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.study import Study


def first_people(trials: pd.DataFrame, people: int | None) -> pd.DataFrame:
    """The trials of so many people, or with None those of all."""
    return trials[trials.person.isin(trials.person.unique()[:people])]


def rg16(people: int | None) -> Study:
    """Ragni's 2016 study with its single trials."""
    return Study.from_trials("rg16", first_people(load("rg16", trials=True).trials, people))


def select_all(people: int | None, trials_each: int) -> SelectAll:
    """The study in which people ticked every conclusion, with the first trials of each."""
    study = load_select_all()
    trials = first_people(study.trials, people).groupby("person").head(trials_each)
    return SelectAll(study.name, trials.reset_index(drop=True))
