import pandas as pd
import pytest

from boundedmind import datasets, read_network
from boundedmind.sampling.reuse import SCHEMES

DISEASES = datasets.path("diseases_2017.csv")
GUT = "gastroenteritis,stomach cancer,stomach flu,food poisoning"
QUESTION = ("--cue", "fever", "--objects", "flu")


def ask(path):
    return "judge", "--network", path, *QUESTION


@pytest.fixture
def saved(tmp_path):
    def save(text):
        path = tmp_path / "network.csv"
        path.write_text(text, encoding="utf-8")
        return path

    return save


def test_the_disease_network_is_judged(command):
    question = "judge", "--network", DISEASES, "--cue", "Fever, nausea,fatigue", "--objects", GUT
    found = command(*question, "--samples", 3000, "--people", 100)
    assert found["exact"] == pytest.approx(0.9100, abs=5e-5)
    assert found["mean"] == pytest.approx(0.91, abs=0.015)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_second_question_takes_any_scheme(command, scheme):
    question = "judge", "--network", DISEASES, "--cue", "fever", "--objects", "cold"
    second = "--then-objects", "cold,stomach flu", "--then-cue", "fever,fatigue"
    found = command(*question, *second, "--reuse", scheme, "--people", 50)
    assert found["then"]["exact"] > found["exact"]


@pytest.mark.parametrize(
    "text",
    [
        "cause,prior,fever\nflu,0.1,0.8\ncold,0.2,0.1\n",
        "Our network\n\nIllness;Prior;Fever\nFlu ;0,1;0,8\n\ncold;0,2;0,1\n",
        "cause,prior,remarks,fever\nflu,0.1,checked,0.8\ncold,0.2,,0.1\n",
        "prior,fever,cluster,disease\n10%,80%,a,flu\n20 %,10%,,cold\n",
    ],
)
@pytest.mark.parametrize("leak", [0, 0.3])
def test_a_file_as_people_save_it_gives_bayes_rule(command, saved, text, leak):
    def fever(flu, cold):
        return 1 - (1 - leak) * 0.2**flu * 0.9**cold

    with_flu = 0.1 * (0.2 * fever(1, 1) + 0.8 * fever(1, 0))
    without = 0.9 * (0.2 * fever(0, 1) + 0.8 * fever(0, 0))
    found = command(*ask(saved(text)), "--leak", leak, "--people", 2)
    assert found["exact"] == pytest.approx(with_flu / (with_flu + without))


@pytest.mark.parametrize(
    "text, message",
    [
        ("cause,fever\nflu,0.8\n", "no column prior"),
        ("cause,prior\nflu,0.1\n", "no column for an effect"),
        ("prior,cough,fever\n0.1,0.2,0.8\n", "probabilities under cough"),
        ("cause,prior,fever\nflu,0.1,80\n", 'row 2: "80" under fever'),
        ("cause,prior,fever\nflu,,0.8\n", "row 2: the prior"),
        ("cause,prior,fever\nflu,0.1,0.8\nFlu,0.1,0.8\n", 'row 3: "flu" has a row'),
        ("cause,prior,fever\nflu,0.1,0.8\n,0.1,0.8\n", "row 3: the cause has no name"),
        ("cause,prior,fever,fever\nflu,0.1,0.8,0.2\n", 'two columns "fever"'),
        ("cause,prior,cough\nflu,0.1,0.8\n", '"fever" is not an effect'),
    ],
)
def test_a_faulty_file_is_refused_at_its_place(refusal, saved, text, message):
    assert message in refusal(*ask(saved(text)))


def test_an_empty_strength_is_zero_and_is_reported(command, saved):
    found = command(*ask(saved("cause,prior,fever\nflu,0.1,\ncold,0.2,0.5\n")))
    assert found["exact"] == pytest.approx(0.1)
    assert "read as 0 (row 2)" in found["notices"][0]


def test_a_large_network_is_simulated_and_says_why_it_has_no_exact_answer(command, refusal, saved):
    rows = "".join(f"cause {number},0.05,0.3,0.1\n" for number in range(30))
    path = saved("cause,prior,fever,cough\nflu,0.1,0.8,0.1\n" + rows)
    found = command(*ask(path))
    assert found["exact"] is None and 0 < found["mean"] < 1
    assert "31 causes" in found["notices"][0]
    assert "--reuse summary" in refusal(*ask(path), "--then-cue", "cough", "--reuse", "adaptive")


def test_options_of_the_other_world_are_refused(refusal):
    assert "--network" in refusal("judge", "--cue", "table", "--letters", "c", "--leak", 0.1)
    assert "not both" in refusal(*ask(DISEASES), "--scenes", "scenes.json")


def test_two_cues_sharpen_a_scene(command):
    one = command("judge", "--cue", "sink", "--objects", "toilet")
    two = command("judge", "--cue", "sink,towel", "--objects", "toilet")
    assert two["exact"] > one["exact"]


def test_a_dataframe_is_read_as_its_file():
    from_frame = read_network(pd.read_csv(DISEASES))
    assert from_frame.posterior("fever").equals(read_network(DISEASES).posterior("fever"))


@pytest.mark.parametrize("asked", ["flu", "flu,sunburn"])
def test_no_leak_is_the_limit_of_a_small_one(command, saved, asked):
    # Only flu explains the fever, and every chain starts with the rash or the fever unexplained.
    others = "".join(f"other {number},0.1,0,0\n" for number in range(6))
    path = saved(f"cause,prior,fever,rash\nflu,0.1,0.8,0\nsunburn,0.1,0,0.7\n{others}")
    question = "judge", "--network", path, "--cue", "fever,rash", "--objects", asked
    none, tiny = (command(*question, "--leak", leak, "--people", 200) for leak in (0, 1e-9))
    assert none["mean"] == tiny["mean"] == 1
    assert none["exact"] == pytest.approx(1)


def test_a_cue_that_no_hypothesis_allows_is_refused(refusal, saved):
    path = saved("cause,prior,fever,rash\nflu,0.1,0.8,1\n")
    question = "judge", "--network", path, "--cue", "fever,not rash", "--objects", "flu"
    assert "Give it a leak" in refusal(*question, "--leak", 0)
