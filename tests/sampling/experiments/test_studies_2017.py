import pytest

from boundedmind import Reading, datasets
from boundedmind.sampling import settings
from boundedmind.sampling.experiments import studies_2017
from boundedmind.sampling.scenes import ade20k


def test_the_defaults_are_the_best_settings_of_the_stored_grid():
    best = studies_2017.ranked(datasets.table("unpacking_grid")).iloc[0]
    assert (best.k, best.samples, best.beta) == (Reading().k, settings.SAMPLES, Reading().beta)


def test_the_default_sampler_fits_people_at_least_as_well_as_the_authors_model(rng):
    reported = studies_2017.reported_means()
    ours = studies_2017.framing_means(rng)["mean"]
    theirs = studies_2017.rmse(reported.authors_model_mean, reported.human_mean)
    assert theirs == pytest.approx(((1.49**2 + 3.69**2 + 3.87**2) / 3) ** 0.5)
    assert studies_2017.rmse(ours, reported.human_mean) <= theirs


def test_the_scenes_know_every_object_of_the_2017_questions():
    items = datasets.table("items_2017")[["cue", "typical", "atypical"]]
    swapped = datasets.table("cue_swap_items_2017").drop(columns="letter")
    names = set(";".join([*items.stack(), *swapped.stack()]).split(";"))
    assert names <= set(ade20k().objects)


@pytest.mark.parametrize("name", ["outlet", "file", "patio", "shelf", "recycling bin"])
def test_an_object_is_still_known_by_its_released_name(name):
    assert ade20k().objects[ade20k().index(name)] == ade20k().synonyms[name]
