"""Regressions of an answer's residual on that of an earlier answer in the same block.

A residual is an answer less the person's mean answer to that question, so a study needs repeats.
Anything that holds for a whole block, such as a mood, links its trials in whatever order they came.
So each slope is measured from the slope that the same answers give when each block is shuffled.
That baseline needs no random numbers: a shuffle makes every pair of a block's trials equally likely
to be neighbours, so it is a regression over all of those pairs.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd
from scipy import stats

from boundedmind.errors import InputError
from boundedmind.inference.intervals import NO_SPREAD, UPPER_QUANTILE
from boundedmind.sampling.estimates.questions import overlap
from boundedmind.sampling.estimates.responses import TOP
from boundedmind.sampling.estimates.study import Answers, Estimates

TERMS = {
    "lean": "the earlier residual",
    "overlap": "the earlier residual times the overlap of the two questions",
    "anchor": "the person's mean answer to the earlier question, less 50",
}
LAGS = {"1": [1], "2": [2], "2 to 10": range(2, 11), "11 to 30": range(11, 31)}
# Intervals take people as the unit, which needs a few of them.
FEWEST_PEOPLE = 5


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The pairs of trials that lie some steps apart in one block, as positions in a study.

    A pair counts if it has two different questions, both of which the person answered again.
    """

    trials: Answers
    lags: Collection[int]
    later: np.ndarray
    earlier: np.ndarray

    @classmethod
    def of(cls, trials: Answers, lags: Collection[int]) -> "Neighbours":
        """The pairs at any of these lags."""
        positions = np.arange(len(trials))
        later = np.concatenate([positions[lag:] for lag in lags])
        earlier = np.concatenate([positions[:-lag] for lag in lags])
        block = _own_block(trials)
        is_repeated = _is_repeated(trials)
        counts = (
            (block[later] == block[earlier])
            & (trials.question[later] != trials.question[earlier])
            & is_repeated[later]
            & is_repeated[earlier]
        )
        return cls(trials, lags, later[counts], earlier[counts])

    @cached_property
    def overlaps(self) -> np.ndarray:
        """Questions × questions."""
        return overlap(self.trials.questions)

    def products(self, estimates: np.ndarray) -> np.ndarray:
        """People × `TERMS` × (`TERMS`, then the later residual): the sums of their products.

        These are all that a regression needs to know of the pairs.
        """
        trials = self.trials
        residual, anchor = _residuals_and_anchors(trials, estimates)
        before = residual[self.earlier]
        overlaps = self.overlaps[trials.question[self.later], trials.question[self.earlier]]
        terms = [before, before * overlaps, anchor[self.earlier]]
        person = trials.person[self.later]
        sums = [
            np.bincount(person, term * other, minlength=trials.n_people)
            for term, other in product(terms, [*terms, residual[self.later]])
        ]
        return np.column_stack(sums).reshape(trials.n_people, len(TERMS), -1)

    def shuffled_products(self, estimates: np.ndarray) -> np.ndarray:
        """The mean of `products` over every way of shuffling the trials within their blocks."""
        trials = self.trials
        block = _own_block(trials)
        size = np.bincount(block)
        n_neighbours = np.sum([(size - lag).clip(min=0) for lag in self.lags], axis=0)
        chance_of_pair = n_neighbours / (size * (size - 1)).clip(min=1)
        weight = _is_repeated(trials) * np.sqrt(chance_of_pair[block])
        shape = (len(size), len(trials.questions))
        cells = block * len(trials.questions) + trials.question
        differ = 1 - np.eye(len(trials.questions))

        def over_pairs(of_later: np.ndarray, of_earlier: np.ndarray, power: int) -> np.ndarray:
            """Each person's sum of the two values times a power of the questions' overlap."""
            earlier = np.bincount(cells, weight * of_earlier, np.prod(shape)).reshape(shape)
            partners = earlier @ (differ * self.overlaps**power)
            return trials.by_person(weight * of_later * partners.ravel()[cells])

        residual, anchor = _residuals_and_anchors(trials, estimates)
        # Each term is a value of the earlier trial times a power of the overlap.
        terms = [(residual, 0), (residual, 1), (anchor, 0)]
        ones = np.ones(len(trials))
        sums = []
        for value, power in terms:
            sums += [over_pairs(ones, value * other, power + more) for other, more in terms]
            sums.append(over_pairs(residual, value, power))
        return np.column_stack(sums).reshape(trials.n_people, len(TERMS), -1)


def slopes(products: np.ndarray) -> np.ndarray:
    """The least-squares slope of each term, from sums of products along the last two axes."""
    return np.vecdot(np.linalg.pinv(products[..., :-1]), products[..., None, :, -1])


def carry_over(studies: Estimates | Sequence[Estimates]) -> pd.DataFrame:
    """How much of each term's slope depends on the order of the trials, at each of `LAGS`.

    `slope` is `as_asked` less `shuffled`, and its 95% interval takes people as the unit. Several
    studies are pooled. A term that the trials cannot estimate is left out, and so is a person whose
    blocks all have the questions in one order.
    """
    studies = [studies] if isinstance(studies, Estimates) else studies
    usable = [_in_changing_orders(study.answers) for study in studies]
    tables = {}
    for label, lags in LAGS.items():
        pairs = [Neighbours.of(trials, lags) for trials in usable]
        as_asked = np.concatenate([some.products(some.trials.estimate) for some in pairs])
        shuffled = np.concatenate([some.shuffled_products(some.trials.estimate) for some in pairs])
        table = _with_intervals(as_asked, shuffled)
        if not table.empty:
            tables[label] = table
    if not tables:
        raise InputError(
            f"Carry-over needs at least {FEWEST_PEOPLE} people who answered the same questions "
            "more than once, not always alike, and in another order each time. If every block "
            "lists the questions in one order, lags cannot be told from pairs of questions. If the "
            "rows were sorted, give the order in which they were asked in a column called trial."
        )
    return pd.concat(tables, names=["lag", "term"])


def _with_intervals(as_asked: np.ndarray, shuffled: np.ndarray) -> pd.DataFrame:
    """The slopes from each person's products. The jackknife leaves out one person at a time."""
    has_pairs = as_asked[:, 0, 0] > NO_SPREAD
    n_people = has_pairs.sum()
    if n_people < FEWEST_PEOPLE:
        return pd.DataFrame()
    terms = _estimable(as_asked[has_pairs])
    products = np.stack([as_asked, shuffled])[:, has_pairs][:, :, terms][..., [*terms, -1]]
    total = products.sum(axis=1)
    in_order, baseline = slopes(total)
    without_each = np.subtract(*slopes(total[:, None] - products))
    error = np.sqrt((n_people - 1) * without_each.var(axis=0))
    margin = stats.t.ppf(UPPER_QUANTILE, df=n_people - 1) * error

    slope = in_order - baseline
    columns = {"slope": slope, "se": error, "low": slope - margin, "high": slope + margin}
    table = pd.DataFrame(columns, np.array(list(TERMS))[terms])
    return table.assign(as_asked=in_order, shuffled=baseline)[error > NO_SPREAD]


def _estimable(products: np.ndarray) -> list[int]:
    """The positions of the terms that vary, and not just as the earlier terms do."""
    squares = products.sum(axis=0)
    terms: list[int] = []
    for term in range(len(TERMS)):
        tried = [*terms, term]
        if np.linalg.matrix_rank(squares[np.ix_(tried, tried)], rtol=NO_SPREAD) == len(tried):
            terms = tried
    return terms


def _in_changing_orders(trials: Answers) -> Answers:
    """The trials of those who met some two neighbouring questions the other way round next time."""
    positions = pd.Series(np.arange(len(trials)))
    same_question = [trials.person, trials.question]
    next_time = positions.groupby(same_question).shift(-1).to_numpy()
    next_block = pd.Series(trials.block).groupby(same_question).shift(-1).to_numpy()
    pairs = Neighbours.of(trials, LAGS["1"])
    meet_again = next_block[pairs.later] == next_block[pairs.earlier]
    is_reversed = meet_again & (next_time[pairs.later] < next_time[pairs.earlier])
    return trials[np.isin(trials.person, trials.person[pairs.later[is_reversed]])]


def _residuals_and_anchors(trials: Answers, estimates: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each answer less the person's mean answer to its question, and that mean less 50."""
    cells = (trials.person, trials.question)
    usual = trials.by_question(estimates)[cells] / trials.by_question()[cells]
    return estimates - usual, usual - TOP / 2


def _is_repeated(trials: Answers) -> np.ndarray:
    return trials.by_question()[trials.person, trials.question] > 1


def _own_block(trials: Answers) -> np.ndarray:
    """A number for each block of each person."""
    numbers, _ = pd.factorize(trials.block * trials.n_people + trials.person)
    return np.asarray(numbers)
