"""Charts with controls. All that they can show is computed here, so they need no kernel.

What follows a control is worked out in the browser, by expressions in Vega's language. In these,
`datum` is a row of the chart's table, and a bare name is the value of a control.
"""

from boundedmind.charts.explorables.controls import menu, slider
from boundedmind.charts.explorables.heuristics import heuristics_path, phm_sliders
from boundedmind.charts.explorables.people import among_people, person_posterior
from boundedmind.charts.explorables.sampler import chain_stepper, reuse_sliders

__all__ = [
    "among_people",
    "chain_stepper",
    "heuristics_path",
    "menu",
    "person_posterior",
    "phm_sliders",
    "reuse_sliders",
    "slider",
]
