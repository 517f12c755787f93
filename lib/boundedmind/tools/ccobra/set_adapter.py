"""Our predictors of sets as models of CCOBRA, and a comparator that scores by Jaccard overlap."""

from copy import copy, deepcopy
from typing import Any

import ccobra
import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.syllogisms.sets import ticks
from boundedmind.syllogisms.sets.prediction.predictors import as_predictor
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.tools.ccobra.adapter import answer_of, syllogism_position, task_of

Trial = dict[str, Any]


class Jaccard(ccobra.CCobraComparator):
    """Compares the words of two responses, so it rests on none of our codes."""

    def compare(self, prediction: Any, target: Any, response_type: str, choices: Any) -> float:
        """The overlap of the predicted and the ticked answers."""
        return ticks.jaccard(_in_words(prediction), _in_words(target))

    def get_name(self) -> str:
        """What CCOBRA calls the score."""
        return "Jaccard"


class SetAdapter(ccobra.CCobraModel):
    """`model` is anything that `compare` takes as a model of select-all answers."""

    def __init__(self, model: Any = "habits", name: str | None = None, seed: int = 0) -> None:
        if not name:
            name = model if isinstance(model, str) else "boundedmind"
        super().__init__(name, ["syllogistic"], ["multiple-choice"])
        self.predictor = as_predictor(name, model)
        self.seed = seed
        self.fitted: Any = None
        self.session: Any = None
        self.known: list[Trial] = []

    def __deepcopy__(self, memo: dict[int, Any]) -> "SetAdapter":
        """CCOBRA copies the model for each person. Only the session is that person's own."""
        twin = copy(self)
        twin.session = deepcopy(self.session, memo)
        return twin

    def pre_train(self, dataset: list[list[Trial]], **kwargs: Any) -> None:
        """Fit the model to other people."""
        rows = [
            (number, task_of(trial["item"]).syllogism, _label(trial["item"], trial["response"]))
            for number, trials in enumerate(dataset)
            for trial in trials
        ]
        table = pd.DataFrame(rows, columns=["person", "syllogism", "ticked"])
        people = SelectAll.from_trials("The training data", table).sequences()
        # This is the generator that `compare` uses for its first fold, so both fit alike.
        self.fitted = self.predictor(people, np.random.default_rng([self.seed, 0]))
        self.session = self.fitted.start(1)

    def pre_train_person(self, dataset: list[Trial], **kwargs: Any) -> None:
        """Keep the person's other trials. Which lie before and after depends on the item."""
        self.known = sorted(dataset, key=lambda trial: trial["item"].sequence_number)

    def predict(self, item: Any, **kwargs: Any) -> Any:
        """Those of the item's choices that make the set with the highest expected overlap."""
        if self.session is None:
            raise InputError(
                f"{self.name} needs other people. Add data.pre_train to the benchmark."
            )
        session = self._knowing_other_trials(item) if self.known else self.session
        [best] = ticks.best_guess(session.predict(syllogism_position(item)))
        guess = ticks.all_sets()[best].split()
        return [choice for choice in item.choices if answer_of(item, choice) in guess]

    def adapt(self, item: Any, target: Any, **kwargs: Any) -> None:
        """Learn from the answers that were ticked."""
        _learn(self.session, item, target)

    def _knowing_other_trials(self, item: Any) -> Any:
        """As `protocols.coverage` has it: forwards up to the item, and backwards from the end."""
        n_earlier = sum(
            trial["item"].sequence_number < item.sequence_number for trial in self.known
        )
        forward, backward = deepcopy(self.session), self.fitted.start(1)
        for trial in self.known[:n_earlier]:
            _learn(forward, trial["item"], trial["response"])
        for trial in reversed(self.known[n_earlier:]):
            _learn(backward, trial["item"], trial["response"])
        return forward.joined(backward)


def _learn(session: Any, item: Any, response: Any) -> None:
    position = ticks.all_sets().index(_label(item, response))
    session.learn(syllogism_position(item), np.array([position]))


def _label(item: Any, response: Any) -> str:
    return ticks.label([answer_of(item, [words]) for words in _in_words(response)])


def _in_words(response: Any) -> set[str]:
    """Each answer of a response, which CCOBRA may wrap in a further list, as one text."""
    return {";".join(np.ravel(answer)) for answer in response}
