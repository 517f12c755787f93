"""The models that can enter a comparison, by name."""

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from typing import Any

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.prediction import predictors, rivals
from boundedmind.syllogisms.prediction.habits import habits
from boundedmind.syllogisms.prediction.imagining import few_samples
from boundedmind.syllogisms.prediction.interface import Predictor
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.variants import PHM

BASELINE = "most_frequent"
ENTRANTS: dict[str, Any] = {
    "habits": habits,
    "phm": predictors.individual_phm,
    "phm_pooled": PHM(),
    "few_samples": few_samples,
    **rivals.THEORIES,
    BASELINE: predictors.most_frequent,
    "guessing": predictors.guessing,
}
# These say nothing of how people reason, or borrow from every theory, so none is anyone's theory.
NOT_THEORIES = ("habits", "phm_pooled", BASELINE, "guessing")

Entries = str | Iterable[str] | Mapping[str, Any] | None


def entries(models: Entries, answers: int, noise: str = "uniform") -> dict[str, Predictor]:
    """Predictors by name, from names of `ENTRANTS` or from a mapping of your own names to models.

    A model is such a name, a `PHM`, a `Table`, a theory (a function of a syllogism), or a
    predictor (a function of training sequences and a random generator).
    """
    choose(noise, predictors.NOISES, "a noise model")
    models = ENTRANTS if models is None else [models] if isinstance(models, str) else models
    named = models if isinstance(models, Mapping) else {name: name for name in models}
    if not named:
        raise InputError("There is nothing to compare. Name at least one model, such as phm.")
    return {name: _predictor(model, answers, noise) for name, model in named.items()}


def _predictor(model: Any, answers: int, noise: str) -> Predictor:
    if not isinstance(model, PHM | Table) and not callable(model):
        choose(model, ENTRANTS, "a model")
        model = ENTRANTS[model]
    if isinstance(model, PHM | Table):
        return predictors.from_table(model.table(answers) if isinstance(model, PHM) else model)
    return model if _takes_two(model) else predictors.noisy(rivals.allowed(model, answers), noise)


def _takes_two(function: Callable[..., Any]) -> bool:
    """Whether one argument is not enough, as it is for a theory."""
    try:
        signature(function).bind(None)
    except TypeError:
        return True
    return False
