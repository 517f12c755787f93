"""Model recovery: which accounts of carry-over can a design tell apart?"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from boundedmind.sampling.experiments.accounts import Account
from boundedmind.sampling.experiments.designs import design, read_off
from boundedmind.sampling.experiments.participants import Bank


def like_the_paper(rng: np.random.Generator, times: int = 1) -> pd.DataFrame:
    """The three designs, with `times` as many people and trials as were read off."""
    parts = []
    for experiment, trials in read_off().groupby("experiment"):
        people = times * trials.participant.nunique()
        complete = design(experiment, people, rng)
        # Not every trial of every person could be read off, so as many are left out here.
        kept = min(len(complete), times * len(trials))
        parts.append(complete.sample(kept, random_state=rng))
    return pd.concat(parts, ignore_index=True)


def recover(
    truth: str,
    fits: Mapping[str, dict[str, float]],
    bank: Bank,
    rng: np.random.Generator,
    times: int = 1,
    load_known: bool = False,
) -> str:
    """Simulate `truth` twice, fit every account to one study, and name the best on the other."""
    first_study = like_the_paper(rng, times)
    second_study = like_the_paper(rng, times)
    second_study["participant"] += first_study.participant.max()
    plan = pd.concat([first_study, second_study])

    # The bank's anchored judgments have a fixed weight, so a fitted one cannot be passed on.
    settings = {name: value for name, value in fits[truth].items() if name != "weight"}
    trials = bank.respond(plan, truth.removesuffix(" + bias"), rng, **settings)
    if not load_known:
        trials = trials.drop(columns="load")

    train = np.arange(len(trials)) < len(first_study)
    scores = {}
    for name in fits:
        account = Account.of(name, trials, bank)
        logs = account.log_likelihood(account.fit(train), train)
        scores[name] = logs[~train].sum()
    return max(scores, key=lambda name: scores[name])
