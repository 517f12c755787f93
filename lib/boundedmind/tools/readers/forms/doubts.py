"""Refusing a column that reads like answers and is something else.

An answer key, and the conclusions that a verification task showed, are both written in the codes
of answers. Fitting either would give a confident result about nobody.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.numerals import as_numbers
from boundedmind.syllogisms.logic import valid_answers
from boundedmind.syllogisms.task import NVC, Syllogism, undirected
from boundedmind.tools.readers.forms.answers import answer_columns, task_columns
from boundedmind.tools.readers.forms.statements import SELECT_ALL, is_answer, read_answer, read_task
from boundedmind.tools.readers.headers import key
from boundedmind.tools.readers.sheets import Sheet, first_row, is_missing

# Other columns are judged by the trials of the first people, which are looked for near the top.
PEOPLE_EXAMINED = 50
ROWS_EXAMINED = 5000
ROWS_SEARCHED = 100_000
# Another column holds answers if it has a readable one in this share of its filled cells.
MOSTLY = 0.6
# Nobody mistakes real people for a key once this many answers have all repeated earlier ones.
UNANIMOUS_REPEATS = 30
# A column of buttons or ratings has at most this many values.
FEW_VALUES = 11

# Of three signs of a verification task, this many are enough.
ENOUGH_SIGNS = 2

# The following are as `key` writes them.
YES_OR_NO = {"yes", "y", "true", "valid", "accept", "accepted", "follows", "ja", "oui", "si"}
YES_OR_NO |= {"no", "n", "false", "invalid", "reject", "rejected", "doesnotfollow", "nein", "non"}
VERDICT_HEADER = re.compile(
    r"(accept|endors|verif|verdict|judg|decision).*|agreed?|response|answer"
)
KEY_HEADERS = ("corr", "expected", "solution", "valid", "truth", "logic", "answerkey", "predict")
# In a column with such a header, --recode may apply as it does to the answers.
CHOICE_HEADER = re.compile("respon|answer|given|choice|chosen|button|press|select")
SHOWN_HEADER = "conclusion"
RESPONSE_HEADERS = ("response", "encresponse")

VERIFICATION = (
    "That is a verification task, which is not supported: the conclusions that people were shown "
    "are not answers that they gave."
)


class Kinds(NamedTuple):
    """In a column that says what kind of trial a row is: the kind that we read, and the others."""

    supported: str
    others: tuple[str, ...]
    problem: str


# CCOBRA's files have these two columns. A lab's own may use the same headers for other things.
SUPPORTED = {
    "domain": Kinds(
        "syllogistic",
        ("syllogistic", "spatial", "relational", "conditional", "propositional", "modal"),
        'the domain "{}" is not supported.',
    ),
    "responsetype": Kinds(
        "singlechoice",
        ("verif", "multiplechoice", "accept", "value"),
        f'"{{}}" is not single-choice: verification and {SELECT_ALL}',
    ),
}


def check_kind_of_task(sheet: Sheet, roles: dict[str, str]) -> None:
    """Refuse trials that are marked as another kind of task, or were answered yes or no."""
    for column in sheet.cells:
        if key(column) in SUPPORTED:
            _check_kinds(sheet, column, SUPPORTED[key(column)])

    column = answer_columns(roles)[0]
    if _is_yes_or_no(sheet.texts(column)):
        raise InputError(
            f'{sheet.name}: the answers under "{column}" are yes or no. {VERIFICATION} If people '
            "gave conclusions, name their column with --column answer=HEADER."
        )


def check_answers(
    sheet: Sheet,
    roles: dict[str, str],
    codes: pd.DataFrame,
    named: bool,
    recode: Callable[[str], str] = str,
) -> None:
    """Refuse answers that are in doubt. `named` is whether the user chose their column."""
    sample = _Sample(sheet, roles, codes, recode)
    _check_verification(sheet.name, sample, named)
    if not named:
        _check_rivals(sheet.name, sample)
    if _is_unanimous(sample.answers, sample.syllogisms):
        _doubt_unanimous(sheet, sample, named)


def check_tally(sheet: Sheet, roles: dict[str, str], named: bool) -> None:
    """Refuse a column of counts that is in doubt. `named` is whether the user chose it."""
    for column in sheet.cells.columns.drop(roles["answer"]):
        is_verdict = VERDICT_HEADER.fullmatch(key(column)) or key(column) == "yes"
        if is_verdict and key(roles["answer"]) == SHOWN_HEADER:
            raise InputError(
                f'{sheet.name}: "{column}" says how many accepted a conclusion. {VERIFICATION}'
            )

    syllogisms = sheet.cells[roles["syllogism"]].astype(object)
    if named or not _follows_from(sheet.cells[roles["count"]], syllogisms):
        return
    for column in sheet.cells.columns.drop(list(roles.values())):
        cells = sheet.cells[column]
        if as_numbers(cells).notna().all() and not _follows_from(cells, syllogisms):
            raise InputError(
                f'{sheet.name}: "{roles["count"]}" is the same for every answer to a syllogism, '
                "like the number of people. Name the column that says how often each was given, "
                f"as with --column count={column}."
            )


class _Sample:
    """The first people's trials, on which the columns are compared."""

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
        return _repeats(self.people) > 0 and _follows_from(self.cells[column], self.people)

    def free_columns(self) -> list[str]:
        """The other columns that vary, and that neither the person nor the answer fixes."""
        trial = self.syllogisms + self.answers
        found = []
        for column in self.others:
            is_fixed = _repeats(trial) > 0 and _follows_from(self.cells[column], trial)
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
        for row, *asked, text in self.tasks.loc[readable.index].assign(_=readable).itertuples():
            task = read_task(tuple(asked), "modern")
            try:
                codes[row] = read_answer(text, task.a, task.c)
            except InputError:
                continue
        return pd.Series(codes) if len(codes) >= MOSTLY * len(filled) else None


def _check_kinds(sheet: Sheet, column: str, kinds: Kinds) -> None:
    """A column is CCOBRA's if it holds the kind that we read, or only kinds that CCOBRA has."""
    values = [text for text in sheet.texts(column) if not is_missing(text)]
    supported = [text for text in values if key(text) == kinds.supported]
    others = [text for text in values if key(text) != kinds.supported]
    if others and (supported or all(key(text).startswith(kinds.others) for text in others)):
        fix = f" Keep the others with --where {column}={supported[0]}." if supported else ""
        row = first_row(sheet.cells[column] == others[0])
        sheet.refuse(row, kinds.problem.format(others[0]) + fix)


def _check_verification(name: str, sample: _Sample, named: bool) -> None:
    """A task that offers one conclusion to judge has a column of verdicts, and seldom shows NVC."""
    never_nvc = NVC not in set(sample.answers)
    is_called_shown = key(sample.column) == SHOWN_HEADER
    for column in sample.others:
        if not (VERDICT_HEADER.fullmatch(key(column)) and _is_binary(sample.cells[column])):
            continue
        # Verdicts that do not vary may be those that --where has kept, or a record of consent.
        signs = [never_nvc, is_called_shown, not sample.is_about_the_person(column)]
        if sum(signs) >= ENOUGH_SIGNS:
            raise InputError(
                f'{name}: "{sample.column}" holds conclusions that were shown, and "{column}" '
                f"whether people said yes or no. {VERIFICATION} If people did give those "
                f'conclusions, rename "{column}".'
            )

    if named or key(sample.column) in RESPONSE_HEADERS:
        return
    for column in sample.free_columns():
        is_binary = _is_binary(sample.cells[column]) and not key(column).startswith(KEY_HEADERS)
        if sum([never_nvc, is_called_shown, is_binary]) >= ENOUGH_SIGNS:
            raise InputError(
                f'{name}: "{sample.column}" may hold conclusions that were shown, and "{column}" '
                f"what people said of them. {VERIFICATION} If people did give those conclusions, "
                f"say so with {sample.naming_it}."
            )


def _check_rivals(name: str, sample: _Sample) -> None:
    """Refuse if another column holds different answers, unless it is plainly a key."""
    for column in sample.others:
        rival = sample.as_answers(column)
        if rival is None or sample.is_about_the_person(column):
            continue
        if _say_the_same(rival, sample.answers[rival.index]):
            continue
        if not _is_key(column, rival, sample.syllogisms[rival.index]):
            raise InputError(
                f'{name} has answers under both "{sample.column}" and "{column}", and they differ. '
                f"Name the one that holds people's own: --column answer={column} or "
                f"{sample.naming_it}."
            )


def _doubt_unanimous(sheet: Sheet, sample: _Sample, named: bool) -> None:
    """Answers that a rule has simulated are unanimous too, and their column is called response."""
    problem = f'"{sample.column}" is the same for everyone on each syllogism, like an answer key.'
    choices = sample.choices()
    if named or (key(sample.column) in RESPONSE_HEADERS and not choices):
        sheet.notices.append(problem)
        return
    candidates = listing(f'"{column}"' for column in choices)
    raise InputError(
        f"{sheet.name}: {problem} Name the column of people's answers with --column answer=HEADER"
        f"{f' (perhaps {candidates})' if choices else ''}, even if it is this one."
    )


def _is_key(header: str, answers: pd.Series, syllogisms: pd.Series) -> bool:
    """Whether a column says something of the syllogism, such as its solution or a premise."""
    is_fixed = _follows_from(answers, syllogisms)
    is_valid = all(map(_is_valid, syllogisms, answers))
    if key(header).startswith(KEY_HEADERS):
        return is_fixed or is_valid
    if _repeats(syllogisms) >= UNANIMOUS_REPEATS:
        return is_fixed
    is_a_premise = answers.eq(syllogisms.str[0]).all() or answers.eq(syllogisms.str[1]).all()
    return bool(is_a_premise) or (is_valid and len(answers) >= UNANIMOUS_REPEATS)


def _is_valid(syllogism: str, answer: str) -> bool:
    valid = valid_answers(Syllogism(syllogism))
    return answer in valid or answer in map(undirected, valid)


def _is_unanimous(answers: pd.Series, syllogisms: pd.Series) -> bool:
    if _repeats(syllogisms) < UNANIMOUS_REPEATS or answers.nunique() < 2:
        return False
    return _follows_from(answers, syllogisms)


def _say_the_same(first: pd.Series, second: pd.Series) -> bool:
    """Whether two columns of answers agree, one of them perhaps without directions."""
    agree = first.eq(second) | first.eq(second.map(undirected)) | second.eq(first.map(undirected))
    return bool(agree.all())


def _follows_from(values: pd.Series, labels: pd.Series) -> bool:
    """Whether rows with the same label always have the same value."""
    return bool(values.groupby(labels).nunique().max() <= 1)


def _repeats(labels: pd.Series) -> int:
    """How many labels repeat an earlier one."""
    return len(labels) - labels.nunique()


def _is_binary(cells: pd.Series) -> bool:
    """Whether a column holds yes or no, in words or as 1 and 0."""
    values = {key(text) for text in cells.unique() if not is_missing(text)}
    return bool(values) and (values <= YES_OR_NO or values <= {"0", "1"})


def _is_yes_or_no(texts: list[str]) -> bool:
    """Whether answers are all verdicts. "No" and "N" alone may be a quantifier and NVC."""
    values = {key(text) for text in texts if not is_missing(text)}
    return values <= YES_OR_NO and not values <= {"no", "n"}
