"""The first people's trials, on which `doubts` compares the answers with the other columns."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from boundedmind.errors import InputError
from boundedmind.tools.readers.forms.answers import task_columns
from boundedmind.tools.readers.forms.statements import is_answer, read_answer, read_task
from boundedmind.tools.readers.headers import key
from boundedmind.tools.readers.sheets import Sheet, is_missing

# Other columns are judged by the trials of the first people, which are looked for near the top.
PEOPLE_EXAMINED = 50
ROWS_EXAMINED = 5000
ROWS_SEARCHED = 100_000
# Another column holds answers if it has a readable one in this share of its filled cells.
MOSTLY = 0.6
# A column of buttons or ratings has at most this many values.
FEW_VALUES = 11
# In a column with such a header, --recode may apply as it does to the answers.
CHOICE_HEADER = re.compile("respon|answer|given|choice|chosen|button|press|select")


class Sample:
    """Some trials, with the `column` that was taken for their answers and the `others`."""

    def __init__(
        self, sheet: Sheet, roles: dict[str, str], codes: pd.DataFrame, recode: Callable[[str], str]
    ) -> None:
        person = sheet.cells[roles["person"]].array if "person" in roles else np.zeros(len(codes))
        number_of_person, _ = pd.factorize(person[:ROWS_SEARCHED])
        positions = (number_of_person < PEOPLE_EXAMINED).nonzero()[0][:ROWS_EXAMINED]

        role = "answer" if "answer" in roles else "quantifier"
        self.column = roles[role]
        self.naming_it = f"--column {role}={self.column}"
        self.recode = recode
        self.cells = sheet.cells.iloc[positions].reset_index(drop=True)
        self.tasks = self.cells[task_columns(roles)]
        self.people = pd.Series(number_of_person[positions])
        self.syllogisms = pd.Series(codes.syllogism.iloc[positions].to_numpy(object))
        self.answers = pd.Series(codes.answer.iloc[positions].to_numpy(object))
        self.others = [column for column in self.cells if column not in roles.values()]

    def is_about_the_person(self, column: str) -> bool:
        """Whether a column is the same in all trials of each person, as a group's label is."""
        return repeats(self.people) > 0 and follows_from(self.cells[column], self.people)

    def free_columns(self) -> list[str]:
        """The other columns that vary, and that neither the person nor the answer fixes."""
        trial = self.syllogisms + self.answers
        found = []
        for column in self.others:
            is_fixed = repeats(trial) > 0 and follows_from(self.cells[column], trial)
            varies = self.cells[column].nunique() > 1
            if varies and not is_fixed and not self.is_about_the_person(column):
                found.append(column)
        return found

    def choices(self) -> list[str]:
        """Those of them that have few values, and so could record a choice."""
        return [name for name in self.free_columns() if self.cells[name].nunique() <= FEW_VALUES]

    def as_answers(self, column: str) -> pd.Series | None:
        """Another column's cells as codes, where they can be read, if most of them can."""
        texts = self.cells[column].astype(object)
        if CHOICE_HEADER.search(key(column)):
            texts = texts.map(self.recode)
        filled = texts[texts.isin([text for text in texts.unique() if not is_missing(text)])]
        readable = filled[filled.isin([text for text in filled.unique() if is_answer(text)])]
        if readable.empty or len(readable) < MOSTLY * len(filled):
            return None
        codes = {}
        tasks = self.tasks.loc[readable.index].itertuples(index=False, name=None)
        for (row, text), asked in zip(readable.items(), tasks):
            # Only the task's end terms are used, and they do not depend on the numbering.
            task = read_task(asked, "modern")
            try:
                codes[row] = read_answer(text, task.a, task.c)
            except InputError:
                continue
        return pd.Series(codes) if len(codes) >= MOSTLY * len(filled) else None


def follows_from(values: pd.Series, labels: pd.Series) -> bool:
    """Whether rows with the same label always have the same value."""
    return bool(values.groupby(labels).nunique().max() <= 1)


def repeats(labels: pd.Series) -> int:
    """How many labels repeat an earlier one."""
    return len(labels) - labels.nunique()
