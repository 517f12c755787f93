import pytest

from boundedmind import InputError, read_judgments
from boundedmind.tools.readers.opening import open_sheet
from boundedmind.tools.readers.recognition import holds_pairs
from boundedmind.tools.readers.request import Request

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
        (PACKED + "p,rug,typical,100.5,5", 'row 3: "100.5" under Q1 is not from 0 to 100'),
        (PACKED + "p,rug,typical,5,-0.5", 'row 3: "-0.5" under Q2'),
        (PACKED + "p,rug,Unpacked,5,5", 'row 3: "Unpacked" is not a framing'),
        (PACKED, "needs answers in the packed framing and in an unpacked one"),
        (PACKED.replace("packed", "typical"), "needs answers in the packed framing"),
        (PACKED.replace("cue", "thing"), "no column for the item"),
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
    assert holds_pairs(open_sheet(saved(f"{header}\n1,2"), Request())) == expected


def test_a_named_question_means_judgments(saved):
    assert holds_pairs(open_sheet(saved("id,first\n1,2"), Request(columns={"q1": "first"})))


def test_pairs_come_in_points_from_any_scale(saved):
    text = "id,item,framing,q1,q2\np,sink,packed,{},{}\np,rug,typical,{},{}"
    assert read_judgments(saved(text.format(0.4, 0.5, 0.65, 1))).q2.tolist() == [50, 100]
    ratings = saved(text.format(4, 5, 6.5, 10))
    assert read_judgments(ratings, scale=10).q1.tolist() == [40, 65]
    with pytest.raises(InputError, match="--scale 10"):
        read_judgments(ratings)
