"""An answer table, or the most frequent answer, as users of CCOBRA write them."""

import random
from collections import Counter, defaultdict
from typing import Any

import ccobra


class Model(ccobra.CCobraModel):
    """A model that picks at random among the answers that its table gives a syllogism."""

    def __init__(self, name: str, table: dict[str, list[str]] | None) -> None:
        super().__init__(name, ["syllogistic"], ["single-choice"])
        self.table = table

    def pre_train(self, dataset: list[list[dict[str, Any]]], **kwargs: Any) -> None:
        """Learn the table of most frequent answers. Every other model is given its table."""
        if self.name != "most_frequent":
            return
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for person in dataset:
            for trial in person:
                syllogism = ccobra.syllogistic.Syllogism(trial["item"])
                answer = syllogism.encode_response(trial["response"])
                counts[syllogism.encoded_task][answer] += 1
        self.table = {task: most_frequent(answers) for task, answers in counts.items()}

    def predict(self, item: Any, **kwargs: Any) -> Any:
        """One of the table's answers, in CCOBRA's format."""
        assert self.table is not None
        syllogism = ccobra.syllogistic.Syllogism(item)
        answer = random.choice(self.table[syllogism.encoded_task])
        return syllogism.decode_response(answer)


def most_frequent(answers: Counter[str]) -> list[str]:
    """All the answers that tie for the highest count."""
    highest = max(answers.values())
    return [answer for answer, count in answers.items() if count == highest]
