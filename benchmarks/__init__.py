"""Speed, as ratios from one run. `make bench` writes the tables that `book/speed.md` shows."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_high
from time import perf_counter
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Pair:
    """The same work done two ways. Both figures are in `unit`, and more is faster.

    `target` is the least ratio of ours to theirs that we aim for, if there is one.
    """

    work: str
    unit: str
    ours: float
    theirs: float
    target: float | None

    @property
    def ratio(self) -> float:
        """How many times faster ours is."""
        return self.ours / self.theirs


def timed(work: Callable[[], T], repeats: int = 1) -> tuple[T, float]:
    """What some work gives, and the median of its times in seconds."""
    seconds = []
    for _ in range(repeats):
        start = perf_counter()
        result = work()
        seconds.append(perf_counter() - start)
    return result, median_high(seconds)
