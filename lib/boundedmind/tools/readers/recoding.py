"""The answers that a cell stands for: those that it lists, as `--recode` translates them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from boundedmind.errors import InputError, listing
from boundedmind.texts import as_text, comparable, is_missing, items_in, unwrapped
from boundedmind.tools.readers.wording import is_answer, is_direction, is_quantifier

# Pairs such as "0=Aac,1=Aca", in one text or several, or the answer for each label.
Recode: TypeAlias = str | Sequence[str] | Mapping[str, str] | Mapping[int, str] | None

# What may part two answers. Semicolons and spaces also occur within one.
SEPARATORS = (r"\|", r"[|,]|\. ", r"[|,;/+&]|\. | and ", r"[|,;/+&\s]")
USAGE = "write LABEL=ANSWER, with commas between, as in 0=Aac,1=Aca,8=NVC."


@dataclass
class Recoding:
    """What each label stands for.

    Directions are kept apart, so that one button can mean a quantifier in the first step of an
    answer and a direction in the second.
    """

    answers: dict[str, str] = field(default_factory=dict)
    directions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, recode: Recode) -> "Recoding":
        """Each way of giving `recode`, checked. An empty translation stands for no answer.

        >>> Recoding.of("1=All,2=Some,1=ac").directions
        {'1': 'ac'}
        """
        recoding = cls()
        for label, meaning in _pairs(recode):
            _check_meaning(label, meaning)
            table = recoding.directions if is_direction(meaning) else recoding.answers
            if table.setdefault(comparable(label), meaning) != meaning:
                raise InputError(f'--recode translates "{label}" in two ways. Keep one.')
        return recoding

    def answer(self, text: str) -> str:
        """The answer or quantifier that a text stands for: by default, itself."""
        if not self.answers:
            return text
        label = comparable(text)
        # With a button 0, the comma of 2,0 parts two buttons.
        is_a_list = "0" in self.answers and "," in text and "," not in label
        return text if is_a_list else self.answers.get(label, text)

    def direction(self, text: str) -> str:
        """The direction that a cell stands for, or an empty text if it stands for no answer."""
        label = comparable(unwrapped(text))
        return "" if self.answers.get(label) == "" else self.directions.get(label, unwrapped(text))

    def answers_in(self, text: str) -> list[str]:
        """The distinct answers in a cell, still in words or codes. There are none if it is empty.

        >>> Recoding.of("0=Aac,2=Iac").answers_in("2,0")
        ['Iac', 'Aac']
        """
        answers = map(self.answer, self._labels_in(text))
        return list(dict.fromkeys(answer for answer in answers if not is_missing(answer)))

    def on_unused(self, texts: Iterable[str]) -> list[str]:
        """Labels that these cells lack may mean that the buttons are numbered otherwise."""
        labels = dict.fromkeys([*self.answers, *self.directions])
        if not labels:
            return []
        met = {comparable(label) for text in texts for label in self._labels_in(text)}
        unused = [f'"{label}"' for label in labels if label not in met]
        extent = "no effect" if len(unused) == len(labels) else "labels with no effect"
        return [f"--recode has {extent}: no answer is {listing(unused)}."] if unused else []

    def _labels_in(self, text: str) -> list[str]:
        items = [text] if self.answer(text) != text else items_in(text)
        return [label for item in items for label in self._parts(item)]

    def _parts(self, text: str) -> list[str]:
        """The split that leaves no part unread, or else comes nearest, to show which is wrong."""
        if self.answer(text) != text or is_missing(text):
            return [text]
        ways = [[text]]
        for marks in SEPARATORS:
            parts = (part.strip(" '\"") for part in re.split(marks, text))
            ways.append([part for part in parts if part] or [text])
        # Two sentences in one cell also read as one long sentence, so the finest split wins.
        readable = [parts for parts in ways if all(map(self._is_read, parts))]
        if readable:
            return max(readable, key=len)
        return max(ways, key=lambda parts: 2 * sum(map(self._is_read, parts)) - len(parts))

    def _is_read(self, label: str) -> bool:
        answer = self.answer(label)
        return not answer or is_answer(answer) or is_quantifier(answer)


def _pairs(recode: Recode) -> list[tuple[str, str]]:
    """Labels and their meanings. Only a comma after `=` ends a pair, so a label may hold one."""
    if isinstance(recode, Mapping):
        return [(as_text(label), as_text(meaning)) for label, meaning in recode.items()]
    written = recode if isinstance(recode, str) else ",".join(recode or ())
    pairs = []
    pieces: list[str] = []
    for piece in written.split(","):
        pieces.append(piece)
        if "=" in piece:
            label, _, meaning = ",".join(pieces).rpartition("=")
            pairs.append((label.strip(), meaning.strip()))
            pieces = []
    if "".join(pieces).strip():
        raise InputError(f"--recode {','.join(pieces)}: {USAGE}")
    return pairs


def _check_meaning(label: str, meaning: str) -> None:
    if meaning and not (is_answer(meaning) or is_quantifier(meaning) or is_direction(meaning)):
        raise InputError(f'--recode {label}={meaning}: "{meaning}" is not an answer; {USAGE}')
