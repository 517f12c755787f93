"""The picture in the README. `make data` draws it again from the stored fit of the sampler."""

from pathlib import Path

import pandas as pd
import vl_convert

from boundedmind import charts, datasets
from boundedmind.charts.theme import CONFIG
from boundedmind.files import writing
from boundedmind.sampling.experiments import studies_2017

PICTURE = Path(__file__).parents[1] / "book/_static/unpacking.svg"
WORDINGS = {
    "typical": "with typical examples",
    "packed": "with no examples",
    "atypical": "with atypical examples",
}
JUDGMENT = "Mean judged probability, in percent"
WIDTH = 560


def means() -> pd.DataFrame:
    """People's mean judgment in each wording with its 95% interval, and the fitted sampler's."""
    reported = studies_2017.reported_means().loc[list(WORDINGS)]
    best = studies_2017.ranked(datasets.table("unpacking_grid")).iloc[0]
    people = pd.DataFrame({JUDGMENT: reported["human_mean"]})
    people["low"] = reported["human_mean"] - reported["ci95_half_width"]
    people["high"] = reported["human_mean"] + reported["ci95_half_width"]
    sampler = pd.DataFrame({JUDGMENT: best[list(WORDINGS)]})
    both = {"people (read off a figure)": people, "a few samples (fitted)": sampler}
    return pd.concat(both, names=["Source", "Wording"]).rename(index=WORDINGS).reset_index()


def draw() -> str:
    """The picture as SVG, on white so that it shows on a dark page too."""
    description = "One question in three wordings, as people and a sampler answer it."
    chart = charts.intervals(means(), JUDGMENT, "Wording", description, colour="Source")
    config = CONFIG | {"background": "white", "font": "sans-serif"}
    return str(vl_convert.vegalite_to_svg(chart.to_dict() | {"config": config, "width": WIDTH}))


if __name__ == "__main__":
    with writing(PICTURE) as scratch:
        scratch.write_text(draw(), encoding="utf-8")
