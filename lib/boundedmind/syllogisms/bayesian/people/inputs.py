"""From a study to the inputs of a hierarchical model: its people and their covariates."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.bayesian import counting
from boundedmind.syllogisms.study import Study


def units(parts: dict[str, Study], answers: int) -> tuple[pd.DataFrame, np.ndarray]:
    """Each person of each group, and their `kinds`. A person in two groups is two units."""
    found = {label: part.person_counts(answers) for label, part in parts.items()}
    who = [(str(person), label) for label, (people, _) in found.items() for person in people]
    kinds = np.concatenate([counting.count_kinds(counts) for _, counts in found.values()])
    return pd.DataFrame(who, columns=["person", "group"]), kinds


def design_matrix(
    parts: dict[str, Study], who: pd.DataFrame, by: str | None, covariates: Sequence[str]
) -> pd.DataFrame:
    """Centred predictors: numbers in standard deviations, labels against the first label."""
    columns = [_against_first(who.group, by)] if by else []
    for name in covariates:
        values = pd.concat([_per_person(part, name) for part in parts.values()], ignore_index=True)
        numbers = pd.to_numeric(values, errors="coerce")
        if values.nunique() < 2:
            raise InputError(f'"{name}" is the same for everyone, so it explains nothing. Drop it.')
        if numbers.notna().all():
            columns.append((numbers / numbers.std()).rename(name).to_frame())
        elif numbers.notna().any():
            first = numbers.isna().idxmax()
            raise InputError(
                f'"{name}" holds numbers, but person {who.person[first]} has "{values[first]}". '
                "Write a number, with a decimal point, or leave that person out."
            )
        else:
            columns.append(_against_first(values, name))
    design = pd.concat([who[[]], *columns], axis=1).astype(float)
    return design - design.mean()


def _against_first(labels: pd.Series, name: str) -> pd.DataFrame:
    ordered = pd.Categorical(labels, labels.unique())
    return pd.get_dummies(ordered, prefix=name, prefix_sep=" = ", drop_first=True)


def _per_person(study: Study, name: str) -> pd.Series:
    values = study.column(name).fillna("").astype(str).groupby(study.column("person"), sort=False)
    for fault, wrong in {
        "several values": values.nunique() > 1,
        "no value": values.first() == "",
    }.items():
        if wrong.any():
            raise InputError(
                f'Person {wrong.idxmax()} has {fault} of "{name}". A covariate needs one value '
                "for each person."
            )
    return values.first()
