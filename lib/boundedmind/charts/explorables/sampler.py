"""Explorable charts of the sampler: a chain step by step, and what it leaves for reuse."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from boundedmind.charts.basic import finish, guide
from boundedmind.charts.explorables.controls import menu, slider
from boundedmind.charts.theme import GREY, ORANGE, RED, VIOLET, colour_scale

# The axis of effects reaches this many points beyond the most extreme ones.
EFFECT_MARGIN = 2
# In pixels, the height of the stepper and of a line in its list of a sample's objects.
STEPPER_HEIGHT = 320
LINE_HEIGHT = 17
# More chains than this would hide one another, and the one that is followed.
CHAINS_BEHIND = 25
LINE_COLOURS = {"this person": VIOLET, "others": GREY, "mean of all": ORANGE}


def reuse_sliders(carried: pd.DataFrame, start: int | None = None) -> Any:
    """The effect on Q2 of Q1's framing, for any N₁ of an even grid and any N₂.

    `carried` has `n_1`, `scheme`, `framing`, and the `effect` and `error` in what Q1 leaves
    behind. New samples dilute old ones, and leave a summary as it is. Both sliders begin at
    `start`, or else in the middle of the grid.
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
    title = "Shift in second answer, points"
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
    controls = [
        _size_slider("n_1", "Samples, first question ", sizes, start),
        _size_slider("n_2", "Samples, second question ", sizes, start),
    ]
    description = (
        "How far the wording of a first question moves the answer to a second, under two kinds "
        "of reuse, with a slider for each question's number of samples."
    )
    return finish([bars, errors], carried, description, height=150).add_params(*controls)


def _size_slider(name: str, label: str, sizes: list[int], start: int | None) -> Any:
    """A slider over evenly spaced, rising sizes, which begins at `start` or in the middle."""
    middle = sizes[len(sizes) // 2]
    spacing = sizes[1] - sizes[0]
    return slider(name, label, start or middle, low=min(sizes), high=max(sizes), step=spacing)


def chain_stepper(
    chains: dict[str, pd.DataFrame],
    letter: str,
    truth: float,
    crowds: dict[str, np.ndarray] | None = None,
) -> Any:
    """Chains one step at a time. Each table has one row a sample and one column an object.

    `crowds` holds, under the same labels, whether each sample of many other chains was a hit, as
    chains × samples. Some of them are drawn behind the one chain, with the mean of them all.
    """
    judged = {label: _running_judgment(samples, letter) for label, samples in chains.items()}
    frame = pd.concat(judged, names=["start"]).reset_index("start").assign(who="this person")
    steps = int(frame.Sample.max())

    is_reached = "datum.start == begin && datum.Sample <= step"
    so_far = alt.Chart().transform_filter(is_reached)
    current = so_far.transform_filter("datum.Sample == step")
    most_objects = max(samples.shape[1] for samples in chains.values())
    list_height = LINE_HEIGHT * (most_objects + 1)
    below_the_objects = alt.Scale(domain=[0, 1], range=[STEPPER_HEIGHT, list_height])
    colours = alt.Scale(domain=list(LINE_COLOURS), range=list(LINE_COLOURS.values()))
    legend = alt.Legend(title=None, symbolOpacity=1) if crowds else None
    channels = {
        "x": alt.X("Sample:Q", scale=alt.Scale(domain=[0, steps], nice=False)),
        "y": alt.Y("Judgment so far:Q", scale=below_the_objects),
        "color": alt.Color("who:N", scale=colours, legend=legend),
        "tooltip": ["who:N", "Sample:Q", alt.Tooltip("Judgment so far:Q", format=".2f")],
    }

    layers = []
    if crowds:
        lines = pd.concat({label: _crowd(hits) for label, hits in crowds.items()}, names=["start"])
        behind = alt.Chart(lines.reset_index("start")).transform_filter(is_reached)
        behind = behind.encode(detail="chain:N", **channels)
        others = behind.transform_filter("datum.who == 'others'")
        mean = behind.transform_filter("datum.who == 'mean of all'")
        layers += [others.mark_line(strokeWidth=1, opacity=0.3), mean.mark_line(strokeWidth=3)]
    layers += [
        so_far.mark_line(strokeWidth=2.5).encode(**channels),
        current.mark_circle(size=70, opacity=1).encode(**channels),
        _list_of_objects(current, letter),
        guide(y=truth),
    ]
    # Early samples all hold the example, so only the whole chain shows where it leads.
    controls = [
        menu("begin", "Example ", list(chains)),
        slider("step", "Sample ", value=steps, low=1, high=steps, step=1),
    ]
    description = "The objects of a chain's current sample, and its judgment so far."
    return finish(layers, frame, description, height=STEPPER_HEIGHT).add_params(*controls)


def _crowd(hits: np.ndarray) -> pd.DataFrame:
    """The judgments so far of the first few chains, and the mean over all of them."""
    samples = np.arange(1, hits.shape[1] + 1)
    judgments = hits.cumsum(axis=1) / samples
    lines = [("others", line) for line in judgments[:CHAINS_BEHIND]]
    lines.append(("mean of all", judgments.mean(axis=0)))
    return pd.concat(
        pd.DataFrame(
            {"who": who, "chain": number, "Sample": samples, "Judgment so far": line.round(3)}
        )
        for number, (who, line) in enumerate(lines)
    )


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
    height = alt.expr(f"{LINE_HEIGHT} * (datum.line - 0.5)")
    return (
        current.transform_flatten(["objects"])
        .transform_window(line="row_number()")
        .mark_text(align="left", fontSize=14, y=height, x=0)
        .encode(text="objects:N", color=colour)
    )
