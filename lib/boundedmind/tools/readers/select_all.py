"""`read_select_all`: trials in which people tick every conclusion that follows."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from boundedmind.errors import InputError, choose
from boundedmind.syllogisms.sets.bundled import KIND, load_select_all
from boundedmind.syllogisms.sets.study import SelectAll
from boundedmind.syllogisms.statements import Task
from boundedmind.syllogisms.task import CONCLUSIONS, NUMBERINGS, NVC, QUANTIFIERS, SYLLOGISMS
from boundedmind.tools.readers import long_tables
from boundedmind.tools.readers.forms import answers, detection, doubts, remarks, ticks
from boundedmind.tools.readers.forms.statements import read_task
from boundedmind.tools.readers.headers import count_roles, key
from boundedmind.tools.readers.opening import folders
from boundedmind.tools.readers.recoding import Recode, Recoding
from boundedmind.tools.readers.selection import Where
from boundedmind.tools.readers.sheets import Sheet, Source

SHARED_ROLES = ("person", "syllogism", "premise1", "premise2", "sequence", "sitting")
ROLES = {role: detection.ROLES[role] for role in SHARED_ROLES} | {
    "answer": (
        *("encresponses", "encresponse", "responses", "response", "answers", "answer"),
        *("ticked", "ticks", "selected", "conclusions", "conclusion"),
    )
}
MULTIPLE_CHOICE = "multiplechoice"
# What CCOBRA's columns may say of a trial that we read.
SUPPORTED = doubts.SUPPORTED | {
    "responsetype": doubts.Kinds(
        MULTIPLE_CHOICE,
        ("verif", "singlechoice", "accept", "value"),
        '"{}" is not multiple-choice, in which people tick every conclusion that follows.',
    )
}


def read_select_all(
    data: Source | SelectAll,
    *,
    figures: str = "modern",
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    where: Where = None,
    recode: Recode = None,
) -> SelectAll:
    """A study from one trial a row, or from the name "brand2025". The options are those of `read`.

    The ticks stand in one cell, as in CCOBRA's files or as a list, or in a column for each answer.

    >>> table = {"id": "p1", "syllogism": ["AA1", "EE1"], "response": ["Iac, Aac", "NVC"]}
    >>> read_select_all(pd.DataFrame(table)).trials.ticked.tolist()
    ['Aac Iac', 'NVC']
    """
    choose(figures, NUMBERINGS, "a numbering of figures")
    if long_tables.names_a_public_study(data, KIND):
        data = load_select_all(str(data))
    if isinstance(data, SelectAll):
        for_files = {"column": columns, "sheet": sheet, "recode": recode}
        return long_tables.read_already(data, where, figures=figures != "modern", **for_files)

    named = dict(columns or {})
    recoding = Recoding.of(recode)
    found, roles = long_tables.opened(
        data, ROLES, lambda cells: knows(cells, named, recoding), named, sheet, where
    )
    doubts.check_marked_kinds(found, SUPPORTED)
    marks = {} if "answer" in named else ticks.answer_columns(found, recoding.answer)
    roles = _roles_used(found, roles, named, has_marks=bool(marks))
    needed = [roles[role] for role in roles if role != "sequence"]
    folders.check_files_have(found, [*needed, *marks.values()])

    if marks:
        codes = _from_marks(found, roles, marks, figures)
    else:
        codes = _from_lists(found, roles, figures, recoding)
    codes = _settle_empty_sets(found, codes, offers_nvc=NVC in marks)
    long_tables.check_people(found, roles, named)
    codes["person"] = found.cells[roles["person"]].astype(object)
    used_up = [roles["person"], *answers.task_columns(roles), *answers.answer_columns(roles)]
    trials = long_tables.in_order_given(found, roles, codes, [*used_up, *marks.values()])
    study = SelectAll.from_trials(found.name, trials)

    _note_coverage(found, study, roles)
    found.warn()
    form = "a column for each conclusion" if marks else "the ticked conclusions in one cell"
    provenance = found.provenance(roles, f"one select-all trial a row, with {form}")
    return replace(study, notices=tuple(found.notices), provenance=provenance)


def knows(cells: list[str], named: Mapping[str, str], recoding: Recoding) -> int:
    """How much a row looks like a header: 0 if not at all."""
    return max(count_roles(cells, ROLES, named), detection.knows(cells, named, recoding))


def _roles_used(
    sheet: Sheet, roles: dict[str, str], named: Mapping[str, str], has_marks: bool
) -> dict[str, str]:
    """One way of giving the syllogism, and no column of answers beside columns of ticks."""
    has_premises = answers.has_both_premises(roles) and "syllogism" not in named
    unused = ["syllogism"] if has_premises else ["premise1", "premise2"]
    long_tables.require(sheet, roles, "premise1" if has_premises else "syllogism", "person")
    if has_marks:
        unused.append("answer")
    else:
        long_tables.require(sheet, roles, "answer")
    used = {role: column for role, column in roles.items() if role not in unused}

    # CCOBRA's responses are in words, whose terms only its column "task" explains.
    is_in_words = key(used.get("answer", "")) == "response" and "syllogism" not in named
    in_words = [header for header in sheet.cells if key(header) == "task"]
    if is_in_words and in_words and key(used.get("syllogism", "")) == "enctask":
        used["syllogism"] = in_words[0]
    return used


def _tasks(sheet: Sheet, roles: dict[str, str], figures: str) -> pd.Series:
    """Each row's `Task`."""
    tasks = []
    texts = sheet.cells[answers.task_columns(roles)]
    for row, cells in zip(texts.index, texts.to_numpy(object).tolist()):
        try:
            tasks.append(read_task(tuple(cells), figures))
        except InputError as error:
            sheet.refuse(row, f"{error} {answers.TASK_HELP}")
    return pd.Series(tasks, texts.index, dtype=object)


def _from_marks(
    sheet: Sheet, roles: dict[str, str], marks: dict[str, str], figures: str
) -> pd.DataFrame:
    syllogisms = [task.syllogism for task in _tasks(sheet, roles, figures)]
    return pd.DataFrame({"syllogism": syllogisms, "ticked": ticks.marked(sheet, marks)})


def _from_lists(
    sheet: Sheet, roles: dict[str, str], figures: str, recoding: Recoding
) -> pd.DataFrame:
    answers.leave_out_unanswered(sheet, roles)
    tasks = _tasks(sheet, roles, figures)
    labels: dict[tuple[str, Task], str] = {}
    cells = list(zip(sheet.cells[roles["answer"]], tasks))
    for row, cell in zip(tasks.index, cells):
        if cell in labels:
            continue
        try:
            labels[cell] = " ".join(ticks.listed(*cell, recoding.answer))
        except InputError as error:
            sheet.refuse(row, f"{error} {answers.ANSWER_HELP}")
    syllogisms = [task.syllogism for task in tasks]
    ticked = [labels[cell] for cell in cells]
    codes = pd.DataFrame({"syllogism": syllogisms, "ticked": ticked}, tasks.index)

    ticked_answers = codes.ticked.str.split().explode()
    if ticked_answers.isin(CONCLUSIONS).any():
        problem = "an answer has no direction, but others do. Give one for all, as in Iac, or none."
        sheet.refuse_any(ticked_answers.isin(QUANTIFIERS), problem)
    return codes


def _settle_empty_sets(sheet: Sheet, codes: pd.DataFrame, offers_nvc: bool) -> pd.DataFrame:
    """Ticking nothing says that nothing follows, unless NVC could have been ticked."""
    is_empty = codes.ticked == ""
    if offers_nvc or codes.ticked.str.contains(NVC).any():
        sheet.leave_out(is_empty, "trials had no tick and were left out", "no answer")
        return codes[~is_empty].copy()
    sheet.note(is_empty, "trials had no tick, which was read as NVC since there is no tick for it")
    return codes.assign(ticked=codes.ticked.mask(is_empty, NVC))


def _note_coverage(sheet: Sheet, study: SelectAll, roles: dict[str, str]) -> None:
    """Say who skipped a syllogism or answered one again, and if some were never asked."""
    sitting = study.trials[roles["sitting"]] if "sitting" in roles else 1
    trials = study.trials.assign(sitting=sitting)
    sheet.notices.extend(remarks.on_coverage(trials, "sitting" in roles))
    answered = trials.syllogism.nunique()
    if answered < len(SYLLOGISMS):
        sheet.notices.append(f"Only {answered} of the {len(SYLLOGISMS)} syllogisms were answered.")
