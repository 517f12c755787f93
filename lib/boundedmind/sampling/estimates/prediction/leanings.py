"""How a person's judgments depart from everyone else's: a sum of a few kinds of leaning.

Each kind is a set of features of the questions, on which each person has normal random weights. So
this is a mixed model. The training trials say how much each kind varies between people.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from boundedmind.sampling.estimates.questions import Question, directions
from boundedmind.sampling.estimates.responses import TOP
from boundedmind.sampling.estimates.study import Answers

KINDS = {
    "level": "answers everything higher, or lower",
    "form": 'answers one form, such as "or", higher',
    "wording": 'answers one pattern, such as "not … and …", higher',
    "boldness": "lies further from 50 than others do, or nearer",
    "boldness by form": "does so for one form of question",
    "events": "believes an event more likely",
    "association": "believes that two events go together",
    "terms": "rates two terms alike, whichever word links them",
    "question": "has an answer of their own to one question",
}
MIDDLE = TOP / 2
# A question's mean starts from one imagined answer: the mean of all.
IMAGINED_FOR_MEAN = 1
# A person's noise starts from this many imagined trials with everyone's.
IMAGINED_FOR_NOISE = 10
# In squared points. It keeps people who never vary from being predicted with certainty.
LEAST_NOISE = 1.0


def others_mean(train: Answers) -> np.ndarray:
    """People × questions: the mean answer of everyone else."""
    sums, counts = train.by_question(train.estimate), train.by_question()
    others_sum = sums.sum(axis=0) - sums + IMAGINED_FOR_MEAN * train.estimate.mean()
    return others_sum / (counts.sum(axis=0) - counts + IMAGINED_FOR_MEAN)


def likenesses(questions: Sequence[Question], usual: np.ndarray) -> dict[str, np.ndarray]:
    """For each of `KINDS`, questions × questions: the product of their features."""
    moves = directions(questions)
    of_pairs = moves.filter(like=" and ").to_numpy()
    of_events = moves.drop(columns=moves.filter(like=" and ")).to_numpy()
    boldness = (usual - MIDDLE) / (MIDDLE / 2)
    same_form = _same([question.form for question in questions])
    return {
        "level": np.ones_like(same_form),
        "form": same_form,
        "wording": _same([(q.form, *(term.holds for term in q.terms)) for q in questions]),
        "boldness": np.outer(boldness, boldness),
        "boldness by form": np.outer(boldness, boldness) * same_form,
        "events": of_events @ of_events.T,
        "association": of_pairs @ of_pairs.T,
        "terms": _same([tuple(sorted(question.terms)) for question in questions]),
        "question": np.eye(len(questions)),
    }


@dataclass(frozen=True, eq=False)
class Leanings:
    """What is known of each person's mean answer to each question (people × questions).

    `shares` has the variance of each kind and of the noise, over the training trials.
    """

    mean: np.ndarray
    variance: np.ndarray
    noise: np.ndarray
    shares: pd.Series

    def expected(self, trials: Answers) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the standard deviation of the answers on new trials."""
        cells = (trials.person, trials.question)
        return self.mean[cells], np.sqrt(self.variance[cells] + self.noise[trials.person])

    def expected_without_itself(self, train: Answers) -> tuple[np.ndarray, np.ndarray]:
        """The same for each training trial, as if that trial alone had been left out."""
        cells = (train.person, train.question)
        noise = self.noise[train.person]
        influence = self.variance[cells] / noise
        mean = (self.mean[cells] - influence * train.estimate) / (1 - influence)
        return mean, np.sqrt(noise / (1 - influence))


def fit_leanings(train: Answers, kinds: Collection[str] = tuple(KINDS)) -> Leanings:
    """Learn how much each kind of leaning varies, and then each person's leanings and noise."""
    others = others_mean(train)
    departure = train.estimate - others[train.person, train.question]
    likeness = likenesses(train.questions, others.mean(axis=0))
    likeness = {kind: likeness[kind] for kind in kinds}
    sizes = _sizes(train, departure, list(likeness.values()))
    parts = {kind: size * likeness[kind] for kind, size in zip(kinds, sizes)}
    shares = pd.Series(
        {kind: part.diagonal()[train.question].mean() for kind, part in parts.items()}
    )
    shares["noise"] = max((departure**2).mean() - shares.sum(), LEAST_NOISE)

    covariance = np.sum(list(parts.values()), axis=0)
    noise = np.full(train.n_people, shares["noise"])
    mean, variance = _posterior(train, departure, covariance, noise)
    cells = (train.person, train.question)
    squares = train.by_person((departure - mean[cells]) ** 2 + variance[cells])
    noise = (squares + IMAGINED_FOR_NOISE * noise) / (train.by_person() + IMAGINED_FOR_NOISE)
    mean, variance = _posterior(train, departure, covariance, noise)
    return Leanings(others + mean, variance, noise, shares)


def _same(labels: Sequence[object]) -> np.ndarray:
    numbers, _ = pd.factorize(pd.Series(labels))
    return (numbers[:, None] == numbers).astype(float)


def _sizes(train: Answers, departure: np.ndarray, likenesses: list[np.ndarray]) -> np.ndarray:
    """The variances that best explain the products of two departures of one person."""
    sums, counts = train.by_question(departure), train.by_question()
    # A trial's product with itself holds its noise too, so it is taken out.
    products = sums.T @ sums - np.diag(train.by_question(departure**2).sum(axis=0))
    n_products = counts.T @ counts - np.diag(counts.sum(axis=0))
    seen = n_products > 0
    if not seen.any():
        return np.zeros(len(likenesses))
    weight = np.sqrt(n_products[seen])
    columns = np.column_stack([likeness[seen] * weight for likeness in likenesses])
    sizes, _ = nnls(columns, products[seen] / weight)
    return np.asarray(sizes)


def _posterior(
    train: Answers, departure: np.ndarray, covariance: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """People × questions: the mean and the variance of each departure, by Bayes' rule."""
    sums, counts = train.by_question(departure), train.by_question()
    mean, variance = np.empty((2, *sums.shape))
    for person, n_answers in enumerate(counts):
        asked = np.flatnonzero(n_answers)
        with_asked = covariance[asked]
        of_means = with_asked[:, asked] + np.diag(noise[person] / n_answers[asked])
        weights = np.linalg.solve(of_means, with_asked)
        mean[person] = (sums[person, asked] / n_answers[asked]) @ weights
        variance[person] = covariance.diagonal() - (with_asked * weights).sum(axis=0)
    return mean, variance
