"""Simulated participants: the sampler's judgments, given as a person would give them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundedmind.errors import choose
from boundedmind.sampling.chains import DEFAULT, SAMPLES, Reading
from boundedmind.sampling.experiments.designs import (
    Condition,
    conditions,
    design,
    queries,
    samples_under_load,
    stimuli,
)
from boundedmind.sampling.queries import exact_probability
from boundedmind.sampling.reuse import SCHEMES, Pair
from boundedmind.sampling.scenes import ade20k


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


def simulate(
    experiment: int, scheme: str, participants: int, rng: np.random.Generator, noise: float = 10
) -> pd.DataFrame:
    """One simulated run of an experiment."""
    bank = Bank.draw(rng, (experiment,), max(participants, 100))
    return bank.respond(design(experiment, participants, rng), scheme, rng, noise)
