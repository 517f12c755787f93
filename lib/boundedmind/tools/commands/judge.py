"""`judge`: what the sampler answers to one question, or to two in a row."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from boundedmind.errors import InputError, choose
from boundedmind.sampling.chains import DEFAULT, SAMPLES, Reading
from boundedmind.sampling.queries import Query, exact_probability
from boundedmind.sampling.reuse import SCHEMES, Pair
from boundedmind.sampling.scenes import SceneModel, ade20k, open_scenes

DEFAULT_SCHEME = "none"
# A standard deviation needs two people. The upper limits bound memory and time.
MIN_PEOPLE = 2
MAX_PEOPLE = 10**6
MAX_STEPS = 10**10


@dataclass(frozen=True, repr=False)
class Judgment:
    """Simulated people's `mean` and `sd`, the Monte Carlo `error`, and the `exact` answer.

    `then` holds the same for the second question, if one was asked.
    """

    mean: float
    sd: float
    error: float
    exact: float
    then: "Judgment | None" = None

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        return {"format_version": 1, **asdict(self, dict_factory=_without_none)}

    def __repr__(self) -> str:
        line = f"simulated {self.mean:.3f} ± {self.error:.3f} (sd {self.sd:.3f})"
        line += f"; exact {self.exact:.3f}"
        if self.then is None:
            return line
        return f"First:  {line}\nSecond: {self.then!r}"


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
    model = _scene_model(scenes)
    asks_twice = then_letters is not None or then_cue is not None
    if not asks_twice and (reuse is not None or then_samples is not None):
        raise InputError("Reuse needs a second question. Add --then-letters or --then-cue.")
    scheme = reuse or DEFAULT_SCHEME
    choose(scheme, SCHEMES, "a scheme of reuse")
    if then_samples is None:
        then_samples = samples
    _check_sizes(seed, people, max(samples, then_samples))

    first = Query(cue, letters=_letters(letters), objects=_names(objects), unpack=_names(unpack))
    second = _second_query(first, then_cue, then_letters)
    _check_answerable(model, first)
    _check_answerable(model, second)

    rng = np.random.default_rng(seed)
    pair = Pair(
        model, first, second, rng, n_1=samples, n_2=then_samples, people=people, reading=reading
    )
    # The first answers are drawn first, so that a second question leaves them as they are.
    result = _summary(pair.answer, exact_probability(model, first, reading.k))
    if not asks_twice:
        return result
    second_answers = SCHEMES[scheme](pair)
    then = _summary(second_answers, exact_probability(model, second, reading.k))
    return replace(result, then=then)


def _summary(judgments: np.ndarray, exact: float) -> Judgment:
    """Summarise one judgment of each person. Reuse can give more than 1, which no one would say."""
    capped = judgments.clip(0, 1)
    sd = float(capped.std(ddof=1))
    standard_error = sd / len(capped) ** 0.5
    return Judgment(mean=float(capped.mean()), sd=sd, error=standard_error, exact=exact)


def _scene_model(scenes: SceneModel | str | Path | None) -> SceneModel:
    """The model that was given, the one in the file that was named, or else the bundled one."""
    if isinstance(scenes, SceneModel):
        return scenes
    if scenes:
        return open_scenes(scenes)
    return ade20k()


def _second_query(first: Query, cue: str | None, letters: str | Sequence[str] | None) -> Query:
    """A question without examples, which keeps from the first whatever is not given anew."""
    if cue is None:
        cue = first.cue
    if letters is None:
        return Query(cue, letters=first.letters, objects=first.objects)
    return Query(cue, letters=_letters(letters))


def _check_sizes(seed: int, people: int, samples: int) -> None:
    people_allowed = MIN_PEOPLE <= people <= MAX_PEOPLE
    if seed < 0 or not people_allowed or people * samples > MAX_STEPS:
        raise InputError(
            f"Give a seed of 0 or more, {MIN_PEOPLE} to {MAX_PEOPLE:,} people, "
            f"and at most {MAX_STEPS:,} samples in all."
        )


def _check_answerable(model: SceneModel, query: Query) -> None:
    if not query.members(model).any():
        raise InputError("No object of the scene model fits the question. Give other --letters.")


def _names(names: str | Sequence[str]) -> tuple[str, ...]:
    """The names in a sequence, or in one text with commas between them."""
    parts = names.split(",") if isinstance(names, str) else names
    return tuple(part.strip() for part in parts if part.strip())


def _letters(letters: str | Sequence[str]) -> str:
    """Letters as `Query` takes them: "c,r" becomes "cr"."""
    separate = _names(letters)
    for letter in separate:
        if len(letter) != 1:
            raise InputError(
                f'"{letter}" is not one letter. Separate letters by commas, as in c,r.'
            )
    return "".join(separate)


def _without_none(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value for name, value in fields if value is not None}
