"""`judge`: what the sampler answers to one question, or to two in a row."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.sampling.chains import DEFAULT, SAMPLES, Reading
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.reuse import SCHEMES, Pair
from boundedmind.sampling.scenes import SceneModel, ade20k, open_scenes

MAX_STEPS = 10**10


@dataclass(frozen=True, repr=False)
class Judgment:
    """Simulated people's `mean` and `sd`, the Monte Carlo `error`, and the `exact` answer."""

    mean: float
    sd: float
    error: float
    exact: float
    then: "Judgment | None" = None

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        values = asdict(self, dict_factory=lambda items: {k: v for k, v in items if v is not None})
        return {"format_version": 1, **values}

    def __repr__(self) -> str:
        line = f"simulated {self.mean:.3f} ± {self.error:.3f} (sd {self.sd:.3f})"
        line += f"; exact {self.exact:.3f}"
        return line if self.then is None else f"First:  {line}\nSecond: {self.then!r}"


def judge(
    cue: str,
    letters: str | Sequence[str] = "",
    unpack: str | Sequence[str] = (),
    *,
    objects: str | Sequence[str] = (),
    samples: int = SAMPLES,
    seed: int = 0,
    then_letters: str | Sequence[str] | None = None,
    then_cue: str | None = None,
    then_samples: int | None = None,
    reuse: str | None = None,
    people: int = 2000,
    reading: Reading = DEFAULT,
    scenes: SceneModel | str | Path | None = None,
) -> Judgment:
    """Given the cue, how likely is an object that starts with one of `letters` or is in `objects`?

    `then_letters` or `then_cue` asks a second question, which keeps whichever is not given and
    is answered with the scheme `reuse` (by default "none"). Judgments are capped at 1.

    >>> 0.5 < judge("table", "c").exact < 0.9
    True
    """
    model = (
        scenes if isinstance(scenes, SceneModel) else open_scenes(scenes) if scenes else ade20k()
    )
    two = then_letters is not None or then_cue is not None
    if not two and (reuse is not None or then_samples is not None):
        raise InputError("Reuse needs a second question. Add --then-letters or --then-cue.")
    choose(reuse or "none", SCHEMES, "a scheme of reuse")
    n_2 = samples if then_samples is None else then_samples
    if seed < 0 or not 2 <= people <= 10**6 or people * max(samples, n_2) > MAX_STEPS:
        raise InputError(
            f"Give a seed of 0 or more, 2 to 1,000,000 people, and at most {MAX_STEPS:,} samples "
            "in all."
        )
    first = Query(cue, _letters(letters), _names(objects), _names(unpack))
    asked = (first.letters, first.objects) if then_letters is None else (_letters(then_letters), ())
    second = Query(cue if then_cue is None else then_cue, *asked)
    for query in (first, second):
        if not query.members(model).any():
            raise InputError(
                "No object of the scene model fits the question. Give other --letters."
            )
    pair = Pair(model, first, second, np.random.default_rng(seed), samples, n_2, people, reading)

    def summary(judgments: np.ndarray, query: Query, then: Judgment | None = None) -> Judgment:
        capped, exact = judgments.clip(0, 1), exact_probability(model, query, reading.k)
        sd = float(capped.std(ddof=1))
        return Judgment(float(capped.mean()), sd, sd / people**0.5, exact, then)

    answer = pair.answer  # drawn first, so that a second question leaves it as it is
    return summary(answer, first, summary(SCHEMES[reuse or "none"](pair), second) if two else None)


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(part.strip() for part in parts if part.strip())


def _letters(letters: str | Sequence[str]) -> str:
    for letter in _names(letters):
        if len(letter) != 1:
            raise InputError(
                f'"{letter}" is not one letter. Separate letters by commas, as in c,r.'
            )
    return "".join(_names(letters))
