"""A contest of predictors on held-out people: who may enter, and how it is run."""

from collections.abc import Callable, Iterable, Mapping
from inspect import signature
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms import predictors, rivals
from boundedmind.syllogisms.habits import habits
from boundedmind.syllogisms.imagining import few_samples
from boundedmind.syllogisms.predictors import Predictor, Sequences
from boundedmind.syllogisms.table import Table
from boundedmind.syllogisms.variants import PHM

BASELINE = "most_frequent"
MODELS: dict[str, Any] = {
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
    """Predictors by name, from names of `MODELS` or from a mapping of your own names to models.

    A model is such a name, a `PHM`, a `Table`, a theory (a function of a syllogism), or a
    predictor (a function of training sequences and a random generator).
    """
    choose(noise, predictors.NOISES, "a noise model")
    models = MODELS if models is None else [models] if isinstance(models, str) else models
    named = models if isinstance(models, Mapping) else {name: name for name in models}
    if not named:
        raise InputError("There is nothing to compare. Name at least one model, such as phm.")
    return {name: _predictor(model, answers, noise) for name, model in named.items()}


def _predictor(model: Any, answers: int, noise: str) -> Predictor:
    if not isinstance(model, PHM | Table) and not callable(model):
        choose(model, MODELS, "a model")
        model = MODELS[model]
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


def cross_validate(
    predictor: Predictor, people: Sequences, fold: np.ndarray, seed: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Held-out probabilities: trials × answers when adapting, and folds × 64 × answers when not.

    Trials run person by person. People in fold -1 are only trained on, and are left out.
    """

    def held_out(k: int) -> tuple[np.ndarray, np.ndarray]:
        fitted = predictor(people[fold != k], np.random.default_rng([seed, k]))
        return predictors.run(fitted, people[fold == k]), fitted.start(64).predict(np.arange(64))

    # The matrices are small, so a core for each fold does more than all cores for each product.
    with threadpool_limits(1):
        jobs = (delayed(held_out)(k) for k in range(fold.max() + 1))
        adapting, fixed = zip(*Parallel(-1, backend="threading")(jobs))
    of_trial = np.repeat(fold, people.given.sum(axis=1))
    chances = np.empty(((of_trial >= 0).sum(), people.n_answers), dtype=np.float32)
    for k, part in enumerate(adapting):
        chances[of_trial[of_trial >= 0] == k] = part
    return chances, np.array(fixed, dtype=np.float32)


def accuracy(chances: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each trial, 1 if the likeliest answer was given; a tie among k answers earns 1/k."""
    top = chances >= chances.max(axis=1, keepdims=True) * (1 - 1e-6)
    return top[np.arange(len(answers)), answers] / top.sum(axis=1)


def log_loss(chances: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """For each trial, minus the log probability of the answer given, in nats."""
    given = chances[np.arange(len(answers)), answers].astype(float)
    return -np.log(given.clip(np.finfo(np.float32).tiny))


def agreement(counts: np.ndarray) -> float:
    """How often two answers of one person to one syllogism are the same.

    For people who do not change, the best possible accuracy lies between this and its root.
    """
    asked = counts.sum(axis=-1)
    return float((counts * (counts - 1)).sum() / (asked * (asked - 1)).sum())
