from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from boundedmind import InputError, fit_scenes, open_scenes
from boundedmind.sampling.scenes import SceneModel, ade20k
from boundedmind.sampling.settings import Reading

KINDS = [["bed", "lamp", "Pillow "], ["car", "road", "sign"]]


def test_own_lists_are_fitted_saved_and_opened(tmp_path, command):
    model = fit_scenes(KINDS * 30)
    assert model.posterior("bed")["pillow"] > 20 * model.posterior("bed")["road"]
    model.save(tmp_path / "own.json")
    assert np.allclose(open_scenes(tmp_path / "own.json").topics, model.topics)
    assert command("judge", "--cue", "bed", "--letters", "p", "--scenes", tmp_path / "own.json")[
        "exact"
    ] == pytest.approx(1 - (2 / 3) ** 3, abs=0.01)


def test_the_fit_finds_the_mixture_that_made_the_scenes(rng):
    # Scenes are small beside the number of objects, so that few draws repeat and are lost.
    names = np.array([f"object {number:02}" for number in range(60)])
    rooms = np.repeat([0.8, 0.2], 30) / 30
    truth = np.array([rooms, rooms[::-1]])
    kinds = rng.choice(2, 3000, p=[0.7, 0.3])
    scenes = [rng.choice(names, 4, p=truth[kind]).tolist() for kind in kinds]
    model = fit_scenes(scenes, topics=2)
    order = np.argsort(-model.weights)
    assert model.weights[order] == pytest.approx([0.7, 0.3], abs=0.05)
    assert model.topics[order, :30].sum(axis=1) == pytest.approx([0.8, 0.2], abs=0.04)


def test_a_model_saved_in_format_1_still_opens():
    model = open_scenes(Path(__file__).parents[1] / "formats/scenes-1.json")
    assert model.posterior("bed").to_dict() == pytest.approx({"bed": 0.82, "car": 0.18})


def test_divergences_agree_with_scipy():
    p, q = ade20k().posterior("rug"), ade20k().posterior("car")
    assert ade20k().divergence("rug", "car") == pytest.approx(entropy(p, q))
    assert ade20k().divergence("rug", "car", "js") == pytest.approx(jensenshannon(p, q) ** 2)


def test_bad_lists_are_refused():
    with pytest.raises(InputError, match="Scene 2"):
        fit_scenes([["bed"], "car, road"], 2)


def test_judge(command, refusal):
    question = "judge", "--cue", "Table", "--letters", "C"
    one = command(*question)
    two = command(*question, "--then-letters", "c,r", "--reuse", "summary")
    assert one == command(*question) == {k: v for k, v in two.items() if k != "then"}
    assert one["exact"] < two["then"]["exact"] and one["mean"] < two["then"]["mean"] <= 1
    assert command(*question, "--unpack", "chair,curtain")["mean"] > one["mean"] + 0.05
    assert "Nearest: table" in refusal("judge", "--cue", "tabel", "--letters", "c")
    assert "second question" in refusal(*question, "--reuse", "samples")
    assert "at least one sample" in refusal(*question, "--samples", 0)
    assert "No object" in refusal("judge", "--cue", "table", "--letters", "7")


def test_a_subclass_with_its_own_score_is_not_walked_by_the_compiled_kernel(rng):
    class OnlyTheFirst(SceneModel):
        def log_score(self, cue, hypotheses):
            return -50.0 * hypotheses.sum(axis=1)

    world = OnlyTheFirst(("a", "b"), np.ones(1), np.array([[0.01, 0.99]]), np.ones(2))
    starts = np.ones((20, 1), dtype=int)
    _, last = world.walk("a", starts, np.full(20, 50), np.eye(2, dtype=bool), rng, Reading())
    assert not last.any()
