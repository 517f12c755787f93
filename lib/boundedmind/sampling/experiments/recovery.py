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
        full = design(experiment, times * trials.participant.nunique(), rng)
        parts.append(full.sample(min(len(full), times * len(trials)), random_state=rng))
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
    plans = [like_the_paper(rng, times) for _ in range(2)]
    plans[1]["participant"] += plans[0].participant.max()
    settings = {name: value for name, value in fits[truth].items() if name != "weight"}
    trials = bank.respond(pd.concat(plans), truth.removesuffix(" + bias"), rng, **settings)
    trials = trials if load_known else trials.drop(columns="load")
    train, scores = np.arange(len(trials)) < len(plans[0]), {}
    for name in fits:
        account = Account.of(name, trials, bank)
        scores[name] = account.log_likelihood(account.fit(train), train)[~train].sum()
    return max(scores, key=lambda name: scores[name])
