"""Fitting the sampler to Dasgupta, Schulz & Gershman (2017), and testing it on unseen means.

Three settings are free: the hidden objects k, the samples N, and the β of a packed start. They
are fitted to three numbers, people's mean judgment in each framing of twelve items. Nothing else
in this module has a say in them.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from boundedmind import datasets
from boundedmind.sampling.experiments.designs import FRAMINGS, first_question, read_off, stimuli
from boundedmind.sampling.experiments.effects import mean_judgment
from boundedmind.sampling.queries import Query
from boundedmind.sampling.settings import DEFAULT, SAMPLES, Reading

# A coarse grid, as the authors' was. It includes the k and N that they found.
HIDDEN_GRID = (2, 3, 4, 5, 6)
SAMPLES_GRID = (20, 50, 80, 110, 170, 230, 290)
BETA_GRID = (0.0, 0.25, 0.5, 0.75, 1.0)


def items() -> pd.DataFrame:
    """The twelve items: a cue, a letter, and typical and atypical examples."""
    return datasets.table("items_2017")


def questions(framing: str) -> list[Query]:
    """The twelve questions in one framing."""
    return [first_question(item, framing) for _, item in items().iterrows()]


def reported_means(study: str = "baseline") -> pd.DataFrame:
    """People's means and those of the authors' model, read off a figure. One row a framing."""
    means = datasets.table("read_off_2017")
    return means[means["study"] == study].set_index("framing")


def framing_means(
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
    samples: int = SAMPLES,
    people: int = 2000,
) -> pd.DataFrame:
    """The sampler's mean judgment over the twelve items, with its error. One row a framing."""
    rows = [mean_judgment(questions(f), rng, reading, samples, people) for f in FRAMINGS]
    return pd.DataFrame(rows, index=pd.Index(FRAMINGS, name="framing"))


def grid(
    rng: np.random.Generator,
    hidden: Sequence[int] = HIDDEN_GRID,
    samples: Sequence[int] = SAMPLES_GRID,
    betas: Sequence[float] = BETA_GRID,
    people: int = 2000,
) -> pd.DataFrame:
    """The mean judgment in each framing (columns) for every combination of settings (rows)."""
    asked = {framing: questions(framing) for framing in FRAMINGS}
    rows = []
    for k, n in product(hidden, samples):
        # A question with examples starts from them, so β matters only for a packed one.
        typical = mean_judgment(asked["typical"], rng, Reading(k=k), n, people).mean
        atypical = mean_judgment(asked["atypical"], rng, Reading(k=k), n, people).mean
        for beta in betas:
            packed = mean_judgment(asked["packed"], rng, Reading(k=k, beta=beta), n, people).mean
            rows.append((k, n, beta, packed, typical, atypical))
    return pd.DataFrame(rows, columns=["k", "samples", "beta", *FRAMINGS])


def rmse(predicted: pd.Series, observed: pd.Series) -> float:
    """The root of the mean squared gap between two sets of means, in points."""
    return float(np.sqrt(((predicted - observed) ** 2).mean()))


def ranked(means: pd.DataFrame, study: str = "baseline") -> pd.DataFrame:
    """The rows of a `grid` with their `rmse` against one study's people, best first."""
    people = reported_means(study)["human_mean"]
    errors = means[list(FRAMINGS)].apply(rmse, axis=1, observed=people)
    return means.assign(rmse=errors).sort_values("rmse", ignore_index=True)


def cue_swap(
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
    samples: int = SAMPLES,
    people: int = 50_000,
) -> pd.DataFrame:
    """The six conditions of the cue swap: what was read off, and the sampler's `mean` and `error`.

    The examples that are typical beside the first cue are atypical beside the second, and `wording`
    says which they are. It takes many people to fix the second digit of a correlation over so few
    means.
    """
    swapped = datasets.table("cue_swap_items_2017")
    reported = datasets.table("read_off_cue_swap")
    # These questions name two examples, so a packed one runs two chains.
    reading = replace(reading, examples=2)
    rows = []
    for cue, framing in zip(reported["cue"], reported["framing"]):
        with_cue = swapped.assign(cue=swapped[f"cue_{cue}"])
        asked = [first_question(item, framing) for _, item in with_cue.iterrows()]
        rows.append(mean_judgment(asked, rng, reading, samples, people))

    suits_cue = reported.framing == reported.cue.map("unpacking_{}".format)
    unpacked = np.where(suits_cue, "typical", "atypical")
    wording = np.where(reported.framing == "packed", "packed", unpacked)
    return reported.assign(wording=wording).join(pd.DataFrame(rows))


def first_answers_2018(
    rng: np.random.Generator,
    reading: Reading = DEFAULT,
    samples: int = SAMPLES,
    people: int = 2000,
) -> pd.DataFrame:
    """Q1 of the 2018 experiments, for each item and framing, pooled over the three experiments.

    `human_mean` and `human_error` come from the trials read off the figures, and `mean` and
    `error` from the sampler.
    """
    answers = read_off().groupby(["item", "framing"])["q1"]
    observed = answers.agg(human_mean="mean", human_error="sem").reset_index()
    six_items = stimuli()
    rows = []
    for item, framing in zip(observed["item"], observed["framing"]):
        asked = [first_question(six_items.loc[item], framing)]
        rows.append(mean_judgment(asked, rng, reading, samples, people))
    return observed.assign(cue=observed["item"].map(six_items["cue"])).join(pd.DataFrame(rows))
