"""A kind of study is one record."""

from dataclasses import dataclass
from pkgutil import resolve_name

import pandas as pd
import pytest

import boundedmind as bm
from boundedmind.results import Result
from boundedmind.tools import kinds
from boundedmind.trials import Trials


@pytest.mark.parametrize("kind", kinds.KINDS, ids=lambda kind: kind.words)
def test_every_part_of_a_record_exists(kind):
    parts = (kind.study, kind.recognises, kind.read, kind.fit, kind.compare, kind.report)
    assert all(callable(resolve_name(place)) for place in parts if place)


@dataclass(frozen=True)
class Tosses(Trials):
    name: str
    trials: pd.DataFrame
    notices: tuple = ()
    provenance: None = None

    RESPONSES = ("heads",)

    @classmethod
    def from_trials(cls, name, trials):
        return cls(name, trials)


@dataclass(repr=False)
class Bias(Result):
    study: Tosses

    def _heading(self):
        return f"{self.study.name}: {self.study.trials.heads.mean():.0%} heads"

    def _values(self):
        return {"bias": self.study.trials.heads.mean()}


def fit_tosses(study, by=None):
    result = Bias(study)
    result.groups = {label: Bias(group) for label, group in study.split(by).items()}
    return result


def as_read(study):
    return study


def holds_tosses(sheet):
    return "heads" in sheet.cells


def read_tosses(sheet):
    trials = {"person": sheet.cells["id"].astype(str), "heads": sheet.numbers("heads")}
    return Tosses(sheet.name, pd.DataFrame(trials))


def test_a_new_kind_is_recognised_from_the_opened_sheet(monkeypatch):
    parts = [
        f"{__name__}:{name}" for name in ("Tosses", "holds_tosses", "read_tosses", "fit_tosses")
    ]
    commonest, *others = kinds.KINDS
    monkeypatch.setattr(kinds, "KINDS", [commonest, kinds.Kind("tosses", *parts), *others])
    assert (
        bm.fit(pd.DataFrame({"id": list("aabb"), "heads": [1, 1, 1, 0]})).to_dict()["bias"] == 0.75
    )


def test_a_new_kind_needs_no_change_to_any_command(monkeypatch):
    place = f"{__name__}:"
    record = kinds.Kind(
        "tosses", place + "Tosses", None, place + "as_read", fit=place + "fit_tosses"
    )
    monkeypatch.setattr(kinds, "KINDS", [*kinds.KINDS, record])
    study = Tosses("coins", pd.DataFrame({"person": list("aabb"), "heads": [1, 1, 1, 0]}))

    result = bm.fit(study, by="person", seed=1)
    assert result.to_dict()["groups"]["b"]["bias"] == 0.5
    assert "75% heads" in repr(result) and "--seed has no effect" in result._repr_html_()
    with pytest.raises(bm.InputError, match="These are tosses. Leave out --formula."):
        bm.fit(study, formula="person")
    with pytest.raises(bm.InputError, match="These are tosses. Use fit."):
        bm.compare(study)
