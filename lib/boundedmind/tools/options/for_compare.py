"""The options of `boundedmind compare`."""

from argparse import ArgumentParser

from boundedmind.errors import listing
from boundedmind.syllogisms.prediction.predictors import NOISES
from boundedmind.syllogisms.sets.prediction.protocols import PROTOCOLS
from boundedmind.syllogisms.task import ANSWER_COUNTS
from boundedmind.tools.commands.compare import compare
from boundedmind.tools.options import for_data
from boundedmind.tools.options.shared import add_seed, default_of, names


def add_options(parser: ArgumentParser) -> None:
    """Add the options that go to `compare`."""
    for_data.add_options(parser)
    option = parser.add_argument
    option(
        "--models",
        metavar="A,B",
        type=names,
        help="such as phm,most_frequent,mine.py:my_theory; default: all built-in ones",
    )
    option("--answers", type=int, choices=ANSWER_COUNTS, help="default: 9 where the data have them")
    option(
        "--noise",
        default=default_of(compare, "noise"),
        help=f"how theories lapse: {listing(NOISES)}",
    )
    option(
        "--protocol",
        choices=PROTOCOLS,
        default=default_of(compare, "protocol"),
        help="select-all: a model sees a person's earlier answers, or with coverage all others",
    )
    option("--export", metavar="FILE.csv", help="write each trial's prediction and fold")
    add_seed(parser, compare)
