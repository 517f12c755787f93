"""Simulated participants: the sampler's judgments, given as a person would give them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, choose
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
from boundedmind.sampling.settings import DEFAULT, SAMPLES, Reading

# People answer on a slider from 0 to 100.
SLIDER_TOP = 100
SLIDER_MIDDLE = 50

# Participants' judgments are drawn from a bank, which must be varied even for a small study.
MIN_BANK_SIZE = 100


@dataclass(frozen=True, eq=False, repr=False)
class Bank:
    """The sampler's judgments in each condition, from 0 to 100, before any response noise.

    Running the sampler is the slow part of a simulation, so it is done once, and any number of
    studies draw from the result.

    Each table in `judgments` has one row a simulated person, with a column `q1` and one for each
    scheme's Q2. `truth` has one row a condition, with the exact answers `q1` and `q2`.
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
        items = stimuli()
        under_load = samples_under_load()
        judgments = {}
        truth = {}
        for experiment in experiments:
            for condition in conditions(experiment):
                item = items.loc[condition.item]
                first, second = queries(item, condition.framing, condition.q2_relation)
                n_1 = under_load if condition.load == "q1" else SAMPLES
                n_2 = under_load if condition.load == "q2" else SAMPLES
                pair = Pair(ade20k(), first, second, rng, n_1, n_2, people, reading)
                judgments[condition] = _judgments(pair)
                truth[condition] = _exact_answers(pair)
        return cls(judgments, pd.DataFrame(truth).T)

    def respond(
        self,
        design: pd.DataFrame,
        scheme: str,
        rng: np.random.Generator,
        noise: float = 10,
        gain: float = 1,
        bias: float = 0,
        shared_noise: float = 0,
        weight: float | None = None,
    ) -> pd.DataFrame:
        """Simulated trials for a design, with one row a trial and the columns of `Condition`.

        A judgment is pulled to the middle by `gain`, and is set on a slider from 0 to 100. On the
        way it gets three normal shifts, given as standard deviations: its own `noise`, the
        `shared_noise` of its trial, and its person's `bias`. `weight` is that of anchoring.
        """
        choose(scheme, SCHEMES, "a scheme of reuse")
        design = design.reset_index(drop=True)
        if weight is None:
            judged, truth = self._pick(design, scheme, rng)
        elif scheme == "anchoring":
            judged, truth = self._pick(design, "none", rng)
            judged = judged @ np.array([[1, weight], [0, 1 - weight]])
        else:
            raise InputError("Only anchoring has a weight. Leave it out for other schemes.")

        person = design.groupby(["experiment", "participant"]).ngroup().to_numpy()
        answer_noise = rng.normal(0, noise, size=judged.shape)
        person_bias = rng.normal(0, bias, size=person.max() + 1)
        trial_noise = rng.normal(0, shared_noise, size=(len(design), 1))
        shifts = answer_noise + trial_noise + person_bias[person, np.newaxis]
        intended = SLIDER_MIDDLE + gain * (judged - SLIDER_MIDDLE) + shifts
        on_slider = intended.clip(0, SLIDER_TOP).round()

        answers = pd.DataFrame(on_slider, columns=["q1", "q2"])
        deviations = (answers - truth).add_suffix("_deviation")
        return design.join(answers).join(deviations).assign(origin="simulated")

    def _pick(
        self, design: pd.DataFrame, scheme: str, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """A random person's judgments for each trial, and the truth. Both are trials × (Q1, Q2)."""
        judged = np.empty((len(design), 2))
        truth = np.empty_like(judged)
        for condition, rows in design.groupby(list(Condition._fields)).indices.items():
            # Whole rows are drawn, so that both judgments of a trial come from one person.
            candidates = self.judgments[condition][["q1", scheme]].to_numpy()
            judged[rows] = rng.choice(candidates, size=len(rows))
            truth[rows] = self.truth.loc[condition]
        return judged, truth


def simulate(
    experiment: int, scheme: str, participants: int, rng: np.random.Generator, noise: float = 10
) -> pd.DataFrame:
    """One simulated run of an experiment."""
    bank = Bank.draw(rng, (experiment,), people=max(participants, MIN_BANK_SIZE))
    plan = design(experiment, participants, rng)
    return bank.respond(plan, scheme, rng, noise)


def _judgments(pair: Pair) -> pd.DataFrame:
    """Each person's judgment of Q1, and of Q2 under every scheme, on the slider's scale."""
    columns = {"q1": pair.answer}
    for name, scheme in SCHEMES.items():
        columns[name] = scheme(pair)
    return SLIDER_TOP * pd.DataFrame(columns)


def _exact_answers(pair: Pair) -> dict[str, float]:
    """The true answers to both questions, on the slider's scale."""
    return {
        "q1": SLIDER_TOP * exact_probability(pair.model, pair.first, pair.reading.k),
        "q2": SLIDER_TOP * exact_probability(pair.model, pair.second, pair.reading.k),
    }
