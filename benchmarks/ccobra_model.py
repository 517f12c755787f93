"""An answer table, or the most frequent answer, as users of CCOBRA write them."""

import random
from collections import Counter, defaultdict
from typing import Any

import ccobra


class Model(ccobra.CCobraModel):
    def __init__(self, name: str, table: dict[str, list[str]] | None) -> None:
        super().__init__(name, ["syllogistic"], ["single-choice"])
        self.table = table

    def pre_train(self, dataset: list[list[dict[str, Any]]], **kwargs: Any) -> None:
        if self.name != "most_frequent":
            return
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for trial in (trial for person in dataset for trial in person):
            syllogism = ccobra.syllogistic.Syllogism(trial["item"])
            counts[syllogism.encoded_task][syllogism.encode_response(trial["response"])] += 1
        self.table = {s: [a for a in c if c[a] == max(c.values())] for s, c in counts.items()}

    def predict(self, item: Any, **kwargs: Any) -> Any:
        assert self.table is not None
        syllogism = ccobra.syllogistic.Syllogism(item)
        return syllogism.decode_response(random.choice(self.table[syllogism.encoded_task]))
