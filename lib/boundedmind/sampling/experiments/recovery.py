"""Model recovery: which accounts of carry-over can a design tell apart?"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from boundedmind.sampling.experiments.accounts import Account, compare_accounts, gains, scheme_of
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


def simulated_study(
    truth: str, fit: Mapping[str, float], bank: Bank, rng: np.random.Generator, times: int = 1
) -> pd.DataFrame:
    """All three experiments, answered as the account `truth` says with the parameters `fit`."""
    return bank.respond(like_the_paper(rng, times), scheme_of(truth), rng, **fit)


def recover(
    truth: str,
    fits: Mapping[str, dict[str, float]],
    bank: Bank,
    rng: np.random.Generator,
    times: int = 1,
    load_known: bool = False,
) -> str:
    """Simulate `truth` twice, fit every account to one study, and name the best on the other."""
    first_study = simulated_study(truth, fits[truth], bank, rng, times)
    second_study = simulated_study(truth, fits[truth], bank, rng, times)
    second_study["participant"] += first_study.participant.max()
    trials = pd.concat([first_study, second_study], ignore_index=True)
    if not load_known:
        trials = trials.drop(columns="load")

    train = np.arange(len(trials)) < len(first_study)
    scores = {}
    for name in fits:
        account = Account.of(name, trials, bank)
        logs = account.log_likelihood(account.fit(train), train)
        scores[name] = logs[~train].sum()
    return max(scores, key=lambda name: scores[name])


def simulated_gains(
    truth: str, fit: Mapping[str, float], names: Sequence[str], bank: Bank, rng: np.random.Generator
) -> pd.Series:
    """The held-out gain of each account over bias alone, in one study simulated from `truth`.

    The study is analysed just as the read-off trials are, so its loads are not recorded.
    """
    trials = simulated_study(truth, fit, bank, rng).drop(columns="load")
    return gains(compare_accounts(trials, bank, rng, names))["gain"]
