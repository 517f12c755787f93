"""Any of our models as a model of CCOBRA. This needs `pip install ccobra`."""

import sys
from copy import copy, deepcopy
from importlib.metadata import packages_distributions
from typing import Any

import ccobra
import numpy as np
import pandas as pd
from ccobra.benchmark.modelimporter import ModelImporter

from boundedmind.errors import InputError
from boundedmind.syllogisms.prediction import entrants
from boundedmind.syllogisms.prediction.interface import Fitted, Session
from boundedmind.syllogisms.prediction.sequences import Sequences
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import ANSWERS, SYLLOGISMS
from boundedmind.tools.readers.statements import read_answer, read_task

_unimport = ModelImporter.unimport


def _spare_libraries(importer: Any) -> None:
    """CCOBRA unloads all that a model has imported, but SciPy cannot be imported twice."""
    libraries = {"boundedmind", *sys.stdlib_module_names, *packages_distributions()}
    importer.old_modules |= {name for name in sys.modules if name.split(".")[0] in libraries}
    _unimport(importer)


ModelImporter.unimport = _spare_libraries


class Adapter(ccobra.CCobraModel):
    """`model` is anything that `compare` takes as one. Ties are broken at random, with the seed."""

    def __init__(
        self, model: Any = "habits", name: str | None = None, noise: str = "uniform", seed: int = 0
    ) -> None:
        name = name or (model if isinstance(model, str) else "boundedmind")
        super().__init__(name, ["syllogistic"], ["single-choice"])
        self.predictor = entrants.entries({name: model}, 9, noise)[name]
        self.seed, self.rng = seed, np.random.default_rng(seed)
        self.fitted: Fitted | None = None
        self.session: Session | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> "Adapter":
        """CCOBRA copies the model for each person. Only the session is that person's own."""
        twin = copy(self)
        twin.session = deepcopy(self.session, memo)
        return twin

    def pre_train(self, dataset: list[list[dict[str, Any]]], **kwargs: Any) -> None:
        """Fit the model to other people."""
        rows = [
            (str(number), _task(trial["item"])[0], _answer(trial["item"], trial["response"]))
            for number, person in enumerate(dataset)
            for trial in person
        ]
        trials = pd.DataFrame(rows, columns=["person", "syllogism", "answer"])
        people = Sequences.of(Study.from_trials("The training data", trials), 9)
        self.fitted = self.predictor(people, np.random.default_rng([self.seed, 0]))
        self.session = self.fitted.start(1)

    def pre_train_person(self, dataset: list[dict[str, Any]], **kwargs: Any) -> None:
        """Learn from answers that this person gave before."""
        for trial in dataset:
            self.adapt(trial["item"], trial["response"])

    def predict(self, item: Any, **kwargs: Any) -> Any:
        """The likeliest of the item's own choices: CCOBRA scores a bare code as wrong."""
        chances = self._session().predict(_position(item))[0]
        offered = chances[[ANSWERS[9].index(_answer(item, choice)) for choice in item.choices]]
        return item.choices[self.rng.choice(np.flatnonzero(offered >= offered.max() * (1 - 1e-6)))]

    def adapt(self, item: Any, target: Any, **kwargs: Any) -> None:
        """Learn from the answer that was given."""
        self._session().learn(_position(item), np.array([ANSWERS[9].index(_answer(item, target))]))

    def _session(self) -> Session:
        if self.session is None:
            raise InputError(
                f"{self.name} needs other people. Add data.pre_train to the benchmark."
            )
        return self.session


def _task(item: Any) -> tuple[str, str, str]:
    return read_task(tuple(";".join(premise) for premise in item.task), "modern")


def _position(item: Any) -> np.ndarray:
    return np.array([SYLLOGISMS.index(_task(item)[0])])


def _answer(item: Any, response: Any) -> str:
    return read_answer(";".join(np.ravel(response)), *_task(item)[1:])
