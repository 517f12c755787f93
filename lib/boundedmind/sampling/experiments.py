"""The three experiments as data, and simulated participants for them.

Trials have one form, whoever gave them: `participant`, `item`, `framing`, `q2_relation`, the
answers `q1` and `q2` from 0 to 100, and each answer's deviation from the truth.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from boundedmind import datasets
from boundedmind.errors import choose
from boundedmind.sampling.chains import DEFAULT, SAMPLES, Reading
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.reuse import SCHEMES, Pair
from boundedmind.sampling.scenes import ade20k

FRAMINGS = ("packed", "typical", "atypical")
RELATIONS = {
    1: ("partial_overlap",),
    2: ("partial_overlap", "no_overlap"),
    3: ("similar_cue", "dissimilar_cue"),
}
LOADS = {1: ("none",), 2: ("q1", "q2"), 3: ("none",)}


class Condition(NamedTuple):
    """One kind of trial. `load` says which question came with a memory task."""

    item: int
    framing: str
    q2_relation: str
    load: str


def stimuli() -> pd.DataFrame:
    """The paper's Tables 1 to 3, one row an item."""
    return datasets.table("experiments").set_index("item")


def queries(item: Any, framing: str, relation: str = "partial_overlap") -> tuple[Query, Query]:
    """Both questions for a row of `stimuli`. The second is always packed."""
    unpack = () if framing == "packed" else tuple(item[framing].split(";"))
    new_cue = relation.endswith("_cue")
    second = Query(item[relation], item.letter) if new_cue else Query(item.cue, item[relation])
    return Query(item.cue, item.letter, unpack=unpack), second


def conditions(experiment: int) -> Iterator[Condition]:
    """Every kind of trial in an experiment."""
    choose(experiment, RELATIONS, "an experiment")
    items = stimuli().dropna(subset=list(RELATIONS[experiment])).index
    return map(Condition._make, product(items, FRAMINGS, RELATIONS[experiment], LOADS[experiment]))


def samples_under_load() -> int:
    """The number of samples that the authors fitted to people under load in 2017."""
    return int(
        datasets.table("read_off_2017").query("study == 'cognitive_load'").authors_n_samples.iloc[0]
    )


def read_off(experiment: int | None = None) -> pd.DataFrame:
    """Trials read off Figures 5, 7 and 9. They are not the authors' raw data.

    The level of Q2 is known only up to a constant for each item, so `q2` is its deviation.
    """
    trials = datasets.table("read_off_trials").rename(columns={"q1_response": "q1"})
    trials = trials.assign(q2=trials.q2_deviation, origin="read off")
    return trials if experiment is None else trials[trials.experiment == experiment]


@dataclass(frozen=True, eq=False, repr=False)
class Bank:
    """The sampler's judgments in each condition, from 0 to 100, before any response noise.

    `judgments` has a column `q1` and one for each scheme's Q2; `truth` has `q1` and `q2`.
    """

    judgments: dict[Condition, pd.DataFrame]
    truth: pd.DataFrame

    @classmethod
    def draw(
        cls,
        rng: np.random.Generator,
        experiments: tuple[int, ...] = (1, 2, 3),
        people: int = 500,
        reading: Reading = DEFAULT,
    ) -> "Bank":
        """Run the sampler in every condition of these experiments."""
        model, items, loaded = ade20k(), stimuli(), samples_under_load()
        judgments, truth = {}, {}
        for c in (c for experiment in experiments for c in conditions(experiment)):
            both = queries(items.loc[c.item], c.framing, c.q2_relation)
            n_1, n_2 = (loaded if c.load == question else SAMPLES for question in ("q1", "q2"))
            pair = Pair(model, *both, rng, n_1, n_2, people, reading)
            answers = {"q1": pair.answer} | {name: scheme(pair) for name, scheme in SCHEMES.items()}
            judgments[c] = 100 * pd.DataFrame(answers)
            truth[c] = [100 * exact_probability(model, query, reading.k) for query in both]
        return cls(judgments, pd.DataFrame(truth, ["q1", "q2"]).T)

    def respond(
        self,
        design: pd.DataFrame,
        scheme: str,
        rng: np.random.Generator,
        noise: float = 10,
        gain: float = 1,
        bias: float = 0,
    ) -> pd.DataFrame:
        """Simulated trials for a design, with one row a trial and the columns of `Condition`.

        A judgment is pulled to the middle by `gain`, gets normal `noise` and each person's own
        `bias` (both standard deviations), and is set on a slider from 0 to 100.
        """
        choose(scheme, SCHEMES, "a scheme of reuse")
        design = design.reset_index(drop=True)
        judged, truth = np.empty((2, len(design), 2))
        for key, rows in design.groupby(list(Condition._fields)).indices.items():
            judged[rows] = rng.choice(self.judgments[key][["q1", scheme]].to_numpy(), len(rows))
            truth[rows] = self.truth.loc[key]
        person = design.groupby(["experiment", "participant"]).ngroup().to_numpy()
        shifts = (
            rng.normal(0, noise, judged.shape) + rng.normal(0, bias, (person.max() + 1, 1))[person]
        )
        answers = (50 + gain * (judged - 50) + shifts).clip(0, 100).round()
        columns = ["q1", "q2", "q1_deviation", "q2_deviation"]
        found = pd.DataFrame(np.hstack([answers, answers - truth]), columns=columns)
        return design.join(found).assign(origin="simulated")


def design(experiment: int, participants: int, rng: np.random.Generator) -> pd.DataFrame:
    """Each participant meets each item once, in a condition drawn at random."""
    kinds = pd.DataFrame(conditions(experiment))
    trials = kinds.groupby("item").sample(participants, replace=True, random_state=rng)
    number = trials.groupby("item").cumcount().to_numpy() + 1
    trials = trials.assign(experiment=experiment, participant=number)
    return trials.sort_values(["participant", "item"], ignore_index=True)


def simulate(
    experiment: int, scheme: str, participants: int, rng: np.random.Generator, noise: float = 10
) -> pd.DataFrame:
    """One simulated run of an experiment."""
    bank = Bank.draw(rng, (experiment,), max(participants, 100))
    return bank.respond(design(experiment, participants, rng), scheme, rng, noise)
