"""`--recode`: translating buttons, keys and a lab's own labels into answers."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from boundedmind.errors import InputError, listing
from boundedmind.tools.readers.forms.statements import is_answer, is_direction, is_quantifier
from boundedmind.tools.readers.opening.grids import as_text
from boundedmind.tools.readers.selection import comparable
from boundedmind.tools.readers.sheets import Sheet

# Pairs such as "0=Aac,1=Aca", in one text or several, or the answer for each label.
Recode: TypeAlias = str | Sequence[str] | Mapping[str, str] | Mapping[int, str] | None

USAGE = "write LABEL=ANSWER, with commas between, as in 0=Aac,1=Aca,8=NVC."


@dataclass
class Recoding:
    """What each label stands for, and which of them the data were found to hold.

    Directions are kept apart, so that one button can mean a quantifier in the first step of an
    answer and a direction in the second.
    """

    answers: dict[str, str] = field(default_factory=dict)
    directions: dict[str, str] = field(default_factory=dict)
    met: set[str] = field(default_factory=set)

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
        return self.answers.get(comparable(text), text) if self.answers else text

    def apply(self, sheet: Sheet, columns: Sequence[str], to_directions: bool = False) -> None:
        """Translate the cells of these columns."""
        table = self.answers
        if to_directions:
            no_answers = {label: "" for label, meaning in self.answers.items() if not meaning}
            table = no_answers | self.directions
        if table:
            for column in columns:
                self._meet(sheet.texts(column), table)
            sheet.translate(columns, lambda text: table.get(comparable(text), text))

    def apply_to_headers(self, sheet: Sheet) -> None:
        """Translate the headers of a table that has a column for each answer."""
        self._meet(sheet.cells, self.answers)
        unanswered = [header for header in sheet.cells if not self.answer(header)]
        cells = sheet.cells.drop(columns=unanswered).rename(columns=self.answer)
        if cells.columns.has_duplicates:
            answer = cells.columns[cells.columns.duplicated()][0]
            raise InputError(f"With --recode, {sheet.name} has two columns for {answer}. Keep one.")
        sheet.cells = cells

    def note_unused(self, sheet: Sheet) -> None:
        """Labels that the data lack may mean that the buttons are numbered otherwise."""
        labels = dict.fromkeys([*self.answers, *self.directions])
        unused = [f'"{label}"' for label in labels if label not in self.met]
        if unused:
            extent = "no effect" if not self.met else "labels with no effect"
            sheet.notices.append(f"--recode has {extent}: no answer is {listing(unused)}.")

    def _meet(self, texts: Iterable[str], table: Mapping[str, str]) -> None:
        self.met |= {comparable(text) for text in texts}.intersection(table)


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
