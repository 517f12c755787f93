"""Controls under a chart. Expressions know each by its `name`, and readers by its `label`."""

from typing import Any

import altair as alt


def slider(name: str, label: str, value: float, low: float, high: float, step: float) -> Any:
    """A number that the reader sets."""
    control = alt.binding_range(min=low, max=high, step=step, name=label)
    return alt.param(name, value, control)


def menu(name: str, label: str, options: list[str], value: str | None = None) -> Any:
    """One of several options that the reader picks. It starts at `value`, or else at the first."""
    control = alt.binding_select(options=options, name=label)
    return alt.param(name, value or options[0], control)
