"""The models that can enter a comparison, by name.

To add one, write it in a new file, import it here, and give it a line in `ENTRANTS`. Then
`compare`, `report` and CCOBRA's benchmarks all know its name. The simplest model is a theory::

    def copying(syllogism: Syllogism) -> list[str]:
        return [quantifier + "ac" for quantifier in syllogism.quantifiers]
"""

from collections.abc import Iterable, Mapping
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
    named = _by_name(models)
    if not named:
        raise InputError("There is nothing to compare. Name at least one model, such as phm.")
    return {name: _as_predictor(model, answers, noise) for name, model in named.items()}


def lists_answers(model: Any) -> bool:
    """Whether a model is a function of a syllogism alone, and so needs a noise model."""
    if isinstance(model, PHM | Table):
        return False
    try:
        signature(model).bind("a syllogism")
    except TypeError:
        return False
    return True


def _by_name(models: Entries) -> Mapping[str, Any]:
    """Each way of choosing models, as a mapping from the name to show to the model."""
    if models is None:
        return ENTRANTS
    if isinstance(models, Mapping):
        return models
    if isinstance(models, str):
        return {models: models}
    return {name: name for name in models}


def _as_predictor(model: Any, answers: int, noise: str) -> Predictor:
    """Any kind of model as a predictor of this many answers."""
    if not isinstance(model, PHM | Table) and not callable(model):
        choose(model, ENTRANTS, "a model")
        model = ENTRANTS[model]
    if isinstance(model, PHM):
        return predictors.from_table(model.table(answers))
    if isinstance(model, Table):
        return predictors.from_table(model)
    if lists_answers(model):
        return predictors.noisy(rivals.allowed(model, answers), noise)
    return model
