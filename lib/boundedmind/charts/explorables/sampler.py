"""Explorable charts of the sampler: a chain step by step, and what it leaves for reuse."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from boundedmind.charts.basic import finish, guide
from boundedmind.charts.explorables.controls import menu, slider
from boundedmind.charts.theme import RED, colour_scale

# The axis of effects reaches this many points beyond the most extreme ones.
EFFECT_MARGIN = 2
# In pixels, the height of the stepper and of the band at its top that lists a sample's objects.
STEPPER_HEIGHT = 300
OBJECTS_HEIGHT = 120


def reuse_sliders(carried: pd.DataFrame) -> Any:
    """The effect on Q2 of Q1's framing, for any N₁ of an even grid and any N₂.

    `carried` has `n_1`, `scheme`, `framing`, and the `effect` and `error` in what Q1 leaves
    behind. New samples dilute old ones, and leave a summary as it is.
    """
    kept = "(datum.scheme == 'samples' ? n_1 / (n_1 + n_2) : 1)"
    framings = alt.Scale(domain=carried.framing.unique().tolist())
    chart = (
        alt.Chart()
        .transform_filter("datum.n_1 == n_1")
        .transform_calculate(mean=f"datum.effect * {kept}", half=f"2 * datum.error * {kept}")
        .transform_calculate(low="datum.mean - datum.half", high="datum.mean + datum.half")
        .encode(
            y=alt.Y("scheme:N", title="What is reused"),
            yOffset=alt.YOffset("framing:N", scale=framings),
        )
    )
    title = "Simulated effect on Q2, in points"
    # The axis is fixed, so that the bars move with the sliders and the axis does not.
    ends = [carried.effect.min() - EFFECT_MARGIN, carried.effect.max() + EFFECT_MARGIN]
    bars = chart.mark_bar().encode(
        x=alt.X("mean:Q", title=title, scale=alt.Scale(domain=ends)),
        color=alt.Color("framing:N", scale=colour_scale(carried.framing), title=None),
        tooltip=["scheme:N", "framing:N", alt.Tooltip("mean:Q", format=".1f")],
    )
    errors = chart.mark_rule(color="currentColor").encode(
        x=alt.X("low:Q", title=title), x2="high:Q"
    )

    sizes = np.unique(carried.n_1).tolist()
    controls = [_size_slider("n_1", "N₁ ", sizes), _size_slider("n_2", "N₂ ", sizes)]
    description = (
        "How far Q1's framing moves Q2 under two kinds of reuse, with sliders for N₁ and N₂."
    )
    return finish([bars, errors], carried, description, height=150).add_params(*controls)


def _size_slider(name: str, label: str, sizes: list[int]) -> Any:
    """A slider over evenly spaced, rising sizes, which starts in the middle."""
    middle = sizes[len(sizes) // 2]
    spacing = sizes[1] - sizes[0]
    return slider(name, label, middle, low=min(sizes), high=max(sizes), step=spacing)


def chain_stepper(chains: dict[str, pd.DataFrame], letter: str, truth: float) -> Any:
    """Chains one step at a time. Each table has one row a sample and one column an object."""
    judged = {label: _running_judgment(samples, letter) for label, samples in chains.items()}
    frame = pd.concat(judged, names=["start"]).reset_index("start")
    steps = int(frame.Sample.max())

    so_far = alt.Chart().transform_filter("datum.start == begin && datum.Sample <= step")
    current = so_far.transform_filter("datum.Sample == step")
    below_the_objects = alt.Scale(domain=[0, 1], range=[STEPPER_HEIGHT, OBJECTS_HEIGHT])
    channels = {
        "x": alt.X("Sample:Q", scale=alt.Scale(domain=[0, steps], nice=False)),
        "y": alt.Y("Judgment so far:Q", scale=below_the_objects),
        "tooltip": ["Sample:Q", "Judgment so far:Q"],
    }
    layers = [
        so_far.mark_line().encode(**channels),
        current.mark_circle(size=70).encode(**channels),
        _list_of_objects(current, letter),
        guide(y=truth),
    ]
    controls = [
        menu("begin", "Start ", list(chains)),
        slider("step", "Sample ", value=40, low=1, high=steps, step=1),
    ]
    description = "The objects of a chain's current sample, and its judgment so far."
    return finish(layers, frame, description, height=STEPPER_HEIGHT).add_params(*controls)


def _running_judgment(samples: pd.DataFrame, letter: str) -> pd.DataFrame:
    """For each sample, its objects and the share of samples so far with one of this letter."""
    is_hit = samples.map(lambda name: name.startswith(letter)).any(axis="columns")
    return pd.DataFrame(
        {
            "Judgment so far": is_hit.expanding().mean(),
            "objects": samples.to_numpy().tolist(),
            "Sample": np.arange(1, len(samples) + 1),
        }
    )


def _list_of_objects(current: alt.Chart, letter: str) -> alt.Chart:
    """The objects of the current sample, one to a line, in red if they start with the letter."""
    starts_with_letter = f"slice(datum.objects, 0, 1) == '{letter}'"
    colour = alt.condition(starts_with_letter, alt.value(RED), alt.value("currentColor"))
    return (
        current.transform_flatten(["objects"])
        .transform_window(line="row_number()")
        .mark_text(align="left", fontSize=14, y=alt.expr("17 * datum.line - 8"), x=0)
        .encode(text="objects:N", color=colour)
    )
