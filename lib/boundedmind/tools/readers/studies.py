"""Studies that need no reading: those that are bundled, and a `Study` that is passed again."""

import os
from collections.abc import Sequence
from dataclasses import replace

from boundedmind.errors import InputError
from boundedmind.provenance import Provenance
from boundedmind.syllogisms.bundled import is_bundled, load
from boundedmind.syllogisms.study import Study
from boundedmind.tools.readers.forms.detection import Form
from boundedmind.tools.readers.forms.remarks import on_sittings
from boundedmind.tools.readers.opening.frames import FIRST_ROW, open_frame
from boundedmind.tools.readers.selection import Condition, keep_rows


def names_a_bundled_study(data: object) -> bool:
    """Whether this is such a name. A file that is called the same comes first."""
    return isinstance(data, str) and not os.path.isfile(data) and is_bundled(data)


def bundled(name: str, need_trials: bool) -> Study:
    """A bundled study, with what a result should say of it."""
    study = load(name, trials=need_trials)
    notices = []
    if os.path.isdir(name):
        notices.append(f"This is the bundled study. To read the folder {name}, write ./{name}.")

    people = study.trials if study.tallies is None else study.tallies.index.to_frame(index=False)
    if people is None:
        form, rows = Form.TABLE, len(study.table)
    else:
        form, rows = Form.LONG, study.n_trials or 0
        notices += on_sittings(people)
    provenance = Provenance({}, rows, rows, form=f"the bundled study {study.name}, {form.value}")
    return replace(study, notices=tuple(notices), provenance=provenance)


def with_trials(study: Study) -> Study:
    """A bundled study that was read by its name, with its single trials fetched from the source."""
    if study.tallies is None or study.provenance is None:
        return study
    fetched = load(study.name, trials=True)
    return replace(fetched, rows=study.rows, notices=study.notices, provenance=study.provenance)


def selected(study: Study, wishes: Sequence[Condition]) -> Study:
    """The trials of a study that meet some conditions."""
    if study.trials is None:
        raise InputError(f"{study.name} holds pooled answers, so --where has no trials to choose.")
    sheet = open_frame(study.trials.reset_index(drop=True), study.name)
    keep_rows(sheet, wishes, study.renamed)
    kept = Study.from_trials(study.name, study.trials.iloc[sheet.cells.index - FIRST_ROW])

    before = study.provenance or Provenance({}, len(study.trials), len(study.trials))
    if before.used == len(study.trials):
        used = before.used - sheet.set_aside.total()
        provenance = replace(before, used=used, set_aside={**before.set_aside, **sheet.set_aside})
    else:
        # The rows that were read were not single trials, so they cannot be counted off.
        provenance = sheet.provenance(before.columns, f"the trials of {study.name}")

    notices = (*sheet.notices, *on_sittings(kept.trials))
    return replace(kept, notices=notices, provenance=provenance, renamed=study.renamed)
