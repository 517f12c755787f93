"""From a study to the inputs of a hierarchical model: its people and their covariates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.numerals import UNCLEAR_COMMA, as_numbers
from boundedmind.syllogisms.bayesian import counting
from boundedmind.syllogisms.study import Study


def units(parts: dict[str, Study], answers: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Each person of each group, and their `kinds`. A person in two groups is two units."""
    who: list[tuple[str, str]] = []
    kinds = []
    for label, part in parts.items():
        people, counts = part.person_counts(answers)
        who.extend((str(person), label) for person in people)
        kinds.append(counting.count_kinds(counts))
    return pd.DataFrame(who, columns=["person", "group"]), np.concatenate(kinds)


def design_matrix(
    parts: dict[str, Study], who: pd.DataFrame, by: str | None, covariates: Sequence[str]
) -> pd.DataFrame:
    """Units × terms, centred: numbers in standard deviations, labels against the first label."""
    # Without groups or covariates there is still a row for each unit.
    terms = [pd.DataFrame(index=who.index)]
    if by:
        terms.append(_against_first(who.group, by))
    for name in covariates:
        values = pd.concat([_per_person(part, name) for part in parts.values()], ignore_index=True)
        terms.append(_covariate_terms(values, name, who))
    design = pd.concat(terms, axis=1).astype(float)
    return design - design.mean()


def _covariate_terms(values: pd.Series, name: str, who: pd.DataFrame) -> pd.DataFrame:
    """The columns for one covariate."""
    read = numbers_or_labels(values, name, who.person)
    if pd.api.types.is_numeric_dtype(read):
        return pd.DataFrame({name: read / read.std()})
    return _against_first(values, name)


def numbers_or_labels(values: pd.Series, name: str, people: pd.Series) -> pd.Series:
    """A column of text as numbers if it holds only numbers, and as it is if it holds none."""
    if values.nunique() < 2:
        raise InputError(f'"{name}" is the same for everyone, so it explains nothing. Drop it.')
    numbers = as_numbers(values)
    is_label = numbers.isna()
    if is_label.all():
        _check_few_labels(values, name)
        return values
    if is_label.any():
        first = is_label.idxmax()
        raise InputError(
            f'"{name}" holds numbers, but person {people[first]} has "{values[first]}". '
            f'Write a number, or leave such rows out with --where "{name}!={values[first]}".'
        )
    _check_commas(values, name, people)
    if numbers.nunique() < 2:
        raise InputError(f'"{name}" is one number, written in several ways. Drop it.')
    return numbers


def _check_few_labels(labels: pd.Series, name: str) -> None:
    """Refuse what looks like numbers in a form that we cannot read, such as "25 years"."""
    is_mostly_distinct = labels.nunique() > max(len(labels) / 2, 2)
    if is_mostly_distinct and labels.str.contains(r"\d").all():
        raise InputError(
            f'"{name}" has {labels.nunique()} values among {len(labels)} people, such as '
            f'"{labels.iloc[0]}". Write plain numbers for a slope, or a few labels for groups.'
        )


def _check_commas(values: pd.Series, name: str, people: pd.Series) -> None:
    """Refuse 1,200 beside 950, unless another value shows that commas mark decimals.

    If all values have that form, they are read as decimals. That changes only the unit.
    """
    is_unclear = values.str.fullmatch(UNCLEAR_COMMA)
    shows_decimals = values.str.contains(",") & ~is_unclear
    if is_unclear.any() and not is_unclear.all() and not shows_decimals.any():
        first = is_unclear.idxmax()
        raise InputError(
            f'Person {people[first]} has "{values[first]}" under "{name}", where the comma '
            "could mark decimals or thousands. Write 1234 or 1.234."
        )


def _against_first(labels: pd.Series, name: str) -> pd.DataFrame:
    """An indicator column such as "arm = b" for each label but the first to appear."""
    ordered = pd.Categorical(labels, labels.unique())
    return pd.get_dummies(ordered, prefix=name, prefix_sep=" = ", drop_first=True)


def _per_person(study: Study, name: str) -> pd.Series:
    """Each person's one value in a column of the trials, as text."""
    column = study.column(name).astype(object).fillna("").astype(str)
    by_person = column.groupby(study.column("person"), sort=False)
    values = by_person.first()
    faults = {"several values": by_person.nunique() > 1, "no value": values == ""}
    for fault, has_fault in faults.items():
        if has_fault.any():
            raise InputError(
                f'Person {has_fault.idxmax()} has {fault} of "{name}". A covariate needs one value '
                "for each person."
            )
    return values
