import pytest

from boundedmind import InputError, read_judgments
from boundedmind.tools.readers.judgments import holds_judgments

pytestmark = pytest.mark.filterwarnings("ignore::boundedmind.Notice")

PACKED = "id,cue,condition,Q1,Q2\np,sink,packed,40,50\n"


def test_complete_rows_are_kept(saved):
    text = """
        id,cue,condition,Q1,Q2
        p,sink,Packed,0,100
        p,rug,typical,,5
        ,rug,typical,5,5
        01,rug,Unpacked (x) atypical,12.5,30%
    """
    trials = read_judgments(saved(text))
    assert trials.to_dict() == {
        "participant": {0: "p", 1: "01"},
        "item": {0: "sink", 1: "rug"},
        "framing": {0: "packed", 1: "atypical"},
        "q1": {0: 0, 1: 12.5},
        "q2": {0: 100, 1: 30},
        "q2_relation": {0: "all", 1: "all"},
    }
    assert trials.attrs["notices"] == [
        "2 rows lack an answer, an id or an item, and were left out (the first is row 3)."
    ]


def test_a_deviation_stands_in_for_a_missing_question(saved):
    text = """
        id,item,framing,q1,q1_deviation,q2_deviation,overlap
        p,sink,packed,40,1,-20,high
        p,rug,typical,60,2,15,low
    """
    trials = read_judgments(saved(text))
    assert (trials.q1.tolist(), trials.q2.tolist()) == ([40, 60], [-20, 15])
    assert trials.q2_relation.tolist() == ["high", "low"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (PACKED + "p,rug,typical,100.5,5", "row 3: q1 is 100.5"),
        (PACKED + "p,rug,typical,5,-0.5", "row 3: q2 is -0.5"),
        (PACKED + "p,rug,Unpacked,5,5", 'row 3: "Unpacked" is not a framing'),
        (PACKED, "needs answers in the packed framing and in an unpacked one"),
        (PACKED.replace("packed", "typical"), "needs answers in the packed framing"),
        (PACKED.replace("cue", "thing"), "no column for item"),
    ],
)
def test_unusable_judgments_are_refused(saved, text, words):
    with pytest.raises(InputError, match=words):
        read_judgments(saved(text))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("id,q1", True),
        ("id,q1_deviation", True),
        ("id,task", False),
        ("q1,response", False),
        ("q1,AA1", False),
    ],
)
def test_judgments_are_told_from_syllogisms(saved, header, expected):
    assert holds_judgments(saved(f"{header}\n1,2")) == expected


def test_a_named_question_means_judgments_but_a_bundled_study_does_not(saved):
    assert holds_judgments(saved("id,first\n1,2"), {"q1": "first"})
    assert not holds_judgments("rg16")
