"""Sheets of single answers: one trial a row, or one person a row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from boundedmind.errors import InputError, listing
from boundedmind.syllogisms.study import Study
from boundedmind.syllogisms.task import NVC
from boundedmind.tools.readers.sheets import Sheet, check_size, key
from boundedmind.tools.readers.statements import SELECT_ALL, is_code, read_answer, read_task

OURS = ("person", "sitting", "syllogism", "answer")
SUPPORTED = {
    "domain": (
        "syllogistic",
        'the domain "{}" is not supported. Keep only the syllogistic trials.',
    ),
    "responsetype": ("singlechoice", f'"{{}}" is not single-choice: verification and {SELECT_ALL}'),
}


def from_wide(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """One person a row and one syllogism a column, taken as asked from left to right."""
    asked = [column for column in sheet.cells if is_code(column.split(" (")[0])]
    check_size(sheet.name, len(asked) * len(sheet.cells))
    others = sheet.cells.drop(columns=asked)
    if "person" not in roles:
        sheet.notices.append("No column of ids was found, so each row is taken as one person.")
        others, roles = others.assign(row=others.index.astype(str)), roles | {"person": "row"}
    sheet.note(sheet.cells.duplicated(), "rows repeat an earlier row exactly, and were kept")
    long = others.loc[others.index.repeat(len(asked))].assign(
        _task=np.tile([column.split(" (")[0] for column in asked], len(others)),
        _answer=sheet.cells[asked].to_numpy().ravel(),
    )
    kept = {role: roles[role] for role in ("person", "sitting") if role in roles}
    both = kept | {"syllogism": "_task", "answer": "_answer"}
    return _study(Sheet(sheet.name, long, sheet.notices), both, figures)


def from_long(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    """One trial a row."""
    for column in sheet.cells:
        if key(column) in SUPPORTED:
            usual, problem = SUPPORTED[key(column)]
            values = sheet.cells[column]
            if odd := [value for value in values.unique() if key(value) not in (usual, "")]:
                sheet.refuse((values == odd[0]).idxmax(), problem.format(odd[0]))
    if "person" in roles:
        repeated = (
            "rows repeat an earlier row exactly, and were kept; delete them if they are copies"
        )
        sheet.note(sheet.cells.duplicated(), repeated)
    return _study(sheet, roles, figures)


def _study(sheet: Sheet, roles: dict[str, str], figures: str) -> Study:
    unanswered = sheet.missing(roles["answer"])
    sheet.note(unanswered, "trials had no answer and were left out")
    sheet.cells = sheet.cells[~unanswered.to_numpy()]
    if sheet.cells.empty:
        raise InputError(f"{sheet.name} has no answers. Fill in the column of responses.")
    cells = sheet.cells
    trials = _coded(sheet, roles, figures)
    trials["person"] = cells[roles["person"]].to_numpy(object) if "person" in roles else ""
    spent = [column for role, column in roles.items() if role not in ("sitting", "sequence")]
    for column in cells.columns.drop(spent):
        clashes = column in OURS and roles.get(column) != column
        trials[f"{column} (column)" if clashes else column] = cells[column].to_numpy(object)
    trials = _in_order(sheet, roles, trials)

    study, nameless = Study.from_trials(sheet.name, trials), trials.person == ""
    if nameless.all():
        sheet.notices.append(
            "No ids were found, so the answers are pooled. Name their column with "
            "--column person=HEADER."
        )
        return replace(study, trials=None, n_participants=None)
    if nameless.any():
        sheet.note(
            nameless, "trials have a blank id; they count in the pooled table and for no person"
        )
        named = study.trials[~nameless.to_numpy()].reset_index(drop=True)  # type: ignore[index]
        study = replace(study, trials=named, n_participants=named.person.nunique())
    seen = trials[~nameless].groupby("person", sort=False).syllogism.nunique()
    if len(short := seen[seen < len(study.table)]):
        sheet.notices.append(
            f"{len(short):,} of {len(seen):,} people answered only some of the syllogisms "
            f"({listing(short.index, 'and', most=3)})."
        )
    return study


def _coded(sheet: Sheet, roles: dict[str, str], figures: str) -> pd.DataFrame:
    """Each trial's syllogism and answer as codes. Every distinct wording is read once."""
    task = (
        ["premise1", "premise2"] if "premise1" in roles and "premise2" in roles else ["syllogism"]
    )
    texts = sheet.cells[[roles[role] for role in (*task, "answer")]]
    number = texts.groupby(list(texts), sort=False, observed=True).ngroup().to_numpy()
    distinct, codes = texts.iloc[np.unique(number, return_index=True)[1]], []
    for row, (*asked, answer) in zip(distinct.index, distinct.itertuples(index=False, name=None)):
        try:
            syllogism, a, c = read_task(tuple(asked), figures)
            codes.append((syllogism, read_answer(answer, a, c)))
        except InputError as error:
            sheet.refuse(f"{row}, under {asked[0]}" if "_task" in texts else row, str(error))
    coded = pd.DataFrame(codes, columns=["syllogism", "answer"], dtype=object)
    bare = coded.answer.str.len() == 1
    if bare.any() and (~bare & (coded.answer != NVC)).any():
        sheet.refuse(
            distinct.index[bare.idxmax()],
            f'"{coded.answer[bare.idxmax()]}" has no direction, but other answers do. Give one '
            "for all, as in Iac, or for none.",
        )
    return coded.iloc[number].set_axis(texts.index)


def _in_order(sheet: Sheet, roles: dict[str, str], trials: pd.DataFrame) -> pd.DataFrame:
    """Each person's trials by sitting, then by sequence, then as in the file."""
    person, place = pd.factorize(trials.person)[0], np.arange(len(trials))
    sitting = np.zeros(len(trials))
    if "sitting" in roles:
        trials["sitting"] = sheet.cells[roles["sitting"]].to_numpy(object)
        sitting = _ranks(trials.sitting)[0]
    turn = np.zeros(len(trials), dtype=int)
    if "sequence" in roles:
        ranks, numeric = _ranks(sheet.cells[roles["sequence"]])
        if numeric:
            # A number that comes again starts a later sitting, marked as such or not.
            place = ranks
            turn = pd.Series(place).groupby([person, sitting, place]).cumcount().to_numpy()
        else:
            sheet.notices.append(
                f'"{roles["sequence"]}" is not all numbers, so the order of the file is used.'
            )
    if "sitting" not in roles:
        trials["sitting"] = (turn + 1).astype(str)
    return trials.iloc[np.lexsort((place, turn, sitting, person))]


def _ranks(labels: pd.Series) -> tuple[np.ndarray, bool]:
    """Labels as numbers if they all are, and otherwise in order of appearance."""
    codes, distinct = pd.factorize(labels)
    numbers = pd.to_numeric(
        pd.Series(np.array(distinct, object)).str.replace(",", "."), errors="coerce"
    )
    return (numbers.to_numpy()[codes], True) if numbers.notna().all() else (codes, False)
