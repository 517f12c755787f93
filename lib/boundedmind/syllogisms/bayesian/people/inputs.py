"""From a study to the inputs of a hierarchical model: its people and their covariates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.inference.formulas import check_known, numbers_or_labels
from boundedmind.syllogisms.bayesian import counting
from boundedmind.syllogisms.study import Study
from boundedmind.texts import as_numbers


def units(parts: dict[str, Study], answers: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Each person of each group, and their `kinds`. A person in two groups is two units."""
    who: list[tuple[str, str]] = []
    kinds = []
    for label, part in parts.items():
        people, counts = part.person_counts(answers)
        who.extend((str(person), label) for person in people)
        kinds.append(counting.count_kinds(counts))
    return pd.DataFrame(who, columns=["person", "group"]), np.concatenate(kinds)


def check_several(people: int) -> None:
    """Refuse a population of one."""
    if people < 2:
        raise InputError("A hierarchical model needs at least two people. For one, use bayes.")


def design_matrix(
    parts: dict[str, Study], who: pd.DataFrame, by: str | None, covariates: Sequence[str]
) -> pd.DataFrame:
    """Units × terms, centred: numbers in standard deviations, labels against the first label."""
    # Without groups or covariates there is still a row for each unit.
    terms = [pd.DataFrame(index=who.index)]
    if by:
        check_known(who.group, by, who.person)
        terms.append(_against_first(who.group, by))
    for name in covariates:
        terms.append(_covariate_terms(_of_units(parts, name), name, who))
    design = pd.concat(terms, axis=1).astype(float)
    return design - design.mean()


def deviations(parts: dict[str, Study], covariates: Sequence[str]) -> dict[str, float]:
    """The standard deviation of each covariate that is a number, as `design_matrix` takes it."""
    return {name: as_numbers(_of_units(parts, name)).std() for name in covariates}


def _of_units(parts: dict[str, Study], name: str) -> pd.Series:
    return pd.concat([_per_person(part, name) for part in parts.values()], ignore_index=True)


def _covariate_terms(values: pd.Series, name: str, who: pd.DataFrame) -> pd.DataFrame:
    """The columns for one covariate."""
    read = numbers_or_labels(values, name, who.person)
    if pd.api.types.is_numeric_dtype(read):
        return pd.DataFrame({name: read / read.std()})
    return _against_first(values, name)


def _against_first(labels: pd.Series, name: str) -> pd.DataFrame:
    """An indicator column such as "arm = b" for each label but the first to appear."""
    ordered = pd.Categorical(labels, labels.unique())
    return pd.get_dummies(ordered, prefix=name, prefix_sep=" = ", drop_first=True)


def _per_person(study: Study, name: str) -> pd.Series:
    """Each person's one value in a column of the trials, as text."""
    column = study.column(name).astype(object).fillna("").astype(str)
    by_person = column.groupby(study.column("person"), sort=False)
    has_several = by_person.nunique() > 1
    if has_several.any():
        raise InputError(
            f'Person {has_several.idxmax()} has several values of "{name}". A covariate needs one '
            "value for each person."
        )
    return by_person.first()
