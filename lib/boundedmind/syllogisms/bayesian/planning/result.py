"""A plan, as a table, as text and as plain values."""

from dataclasses import dataclass
from html import escape
from textwrap import fill
from typing import Any, NamedTuple

import pandas as pd

from boundedmind import tables
from boundedmind.provenance import Provenance, lead_json, lead_sentences, lead_text
from boundedmind.syllogisms.fitting.result import FORMAT_VERSION, NOTICE_WIDTH, in_words


class Row(NamedTuple):
    """The plan for one parameter and one number of trials.

    mean, deviation
        The parameter's mean in the pilot, and its standard deviation between people.
    people, power
        The people in each group, and the power that they give. Both are None if none would do.
    """

    parameter: str
    mean: float
    deviation: float
    difference: float
    trials: int
    people: int | None
    power: float | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Plan:
    """How many people a study needs, or what power it has, and which syllogisms to ask.

    target
        The power that was asked for. It is None if the people were given instead.
    command
        The analysis that the plan is for.
    syllogisms
        Those that were chosen, or None if all are asked.
    assumed
        Sentences on what the plan takes for granted.
    """

    pilot: str
    model: str
    answers: int
    paired: bool
    target: float | None
    rows: tuple[Row, ...]
    command: str
    syllogisms: tuple[str, ...] | None = None
    assumed: tuple[str, ...] = ()
    notices: tuple[str, ...] = ()
    provenance: Provenance | None = None

    @property
    def people(self) -> pd.DataFrame:
        """Parameters × trials: the people in each group, or in all if the design is paired."""
        return self._by_trials("people").astype("Int64")

    @property
    def power(self) -> pd.DataFrame:
        """Parameters × trials: the power that those people give."""
        return self._by_trials("power").astype(float)

    def summary(self) -> pd.DataFrame:
        """One row for each parameter and number of trials."""
        return pd.DataFrame(self.rows).set_index(["parameter", "trials"])

    def to_dict(self) -> dict[str, Any]:
        """The result as plain values, ready for JSON."""
        result: dict[str, Any] = {
            "format_version": FORMAT_VERSION,
            "pilot": self.pilot,
            "model": self.model,
            "answers": self.answers,
            "paired": self.paired,
            "target_power": self.target,
            "plans": [row._asdict() for row in self.rows],
            "command": self.command,
            "assumed": list(self.assumed),
            "notices": list(self.notices),
        }
        if self.syllogisms is not None:
            result["syllogisms"] = list(self.syllogisms)
        return lead_json(self.provenance, result)

    def __repr__(self) -> str:
        # Pandas would write a missing whole number as <NA>.
        shown = self._shown().astype(object).fillna("-")
        table = shown.to_string(float_format="{:.3f}".format)
        lines = [fill(self._caption(), NOTICE_WIDTH), table, ""]
        lines += [fill(sentence, NOTICE_WIDTH) for sentence in self._sentences()]
        lines.append(f"  {self.command}")
        lines += [fill(f"Note: {notice}", NOTICE_WIDTH) for notice in self.notices]
        return lead_text(self.provenance, "\n".join(lines))

    def _repr_html_(self) -> str:
        table = {self._caption(): in_words(self._shown().astype(float))}
        parts = [
            tables.result_as_html(table, self.notices, lead_sentences(self.provenance)),
            f"<p>{escape(' '.join(self._sentences()))} <code>{escape(self.command)}</code></p>",
        ]
        return "\n".join(parts)

    def _by_trials(self, column: str) -> pd.DataFrame:
        rows = pd.DataFrame(self.rows)
        table = rows.pivot(index="parameter", columns="trials", values=column)
        return table.loc[rows.parameter.unique(), rows.trials.unique()]

    def _shown(self) -> pd.DataFrame:
        """Each parameter as the pilot has it, and then the answer for each number of trials."""
        headers = {"mean": "Mean", "deviation": "SD", "difference": "Difference"}
        facts = self.summary()[list(headers)].groupby("parameter", sort=False).first()
        answers = self.power if self.target is None else self.people
        answers = answers.rename(columns=lambda n: "1 trial" if n == 1 else f"{n} trials")
        return facts.rename(columns=headers).join(answers).rename_axis(None)

    def _caption(self) -> str:
        who = "in a paired design" if self.paired else "in each of two groups"
        source = f"like those of {self.pilot} ({self.model}, {self.answers} answers)"
        if self.target is None:
            return f"Power with {self.rows[0].people:,} people {who}, {source}"
        return f"People needed {who} for a power of {100 * self.target:g}%, {source}"

    def _sentences(self) -> list[str]:
        """What stands between the table and the command."""
        chosen = [f"Ask these syllogisms: {' '.join(self.syllogisms)}."] if self.syllogisms else []
        analysis = "Power is the chance that the effect's 95% interval excludes zero in:"
        return [*chosen, *self.assumed, analysis]
