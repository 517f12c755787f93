"""The options of `boundedmind judge`."""

from argparse import ArgumentParser

from boundedmind.sampling.networks import LEAK
from boundedmind.sampling.reuse import SCHEMES
from boundedmind.tools.commands.judge import DEFAULT_SCHEME, judge
from boundedmind.tools.options.shared import add_seed, default_of

REUSE_HELP = ", ".join(f"{name} (default)" if name == DEFAULT_SCHEME else name for name in SCHEMES)


def add_options(parser: ArgumentParser) -> None:
    """Add the options that go to `judge`."""
    option = parser.add_argument
    option("--cue", required=True, help="what is seen, such as table or fever,nausea")
    option("--letters", default="", help="first letters of the objects asked about, such as c,r")
    option("--objects", default="", help="objects or causes asked about, such as sofa,bed")
    option("--unpack", default="", help="examples that the question names")
    option("--samples", type=int, default=default_of(judge, "samples"), help="default: %(default)s")
    option("--then-letters", help="ask a second question about these letters")
    option("--then-objects", help="ask a second question about these objects or causes")
    option("--then-cue", help="ask a second question with this cue")
    option(
        "--then-samples", type=int, help="samples for the second question; default: as the first"
    )
    option("--reuse", metavar="SCHEME", help=REUSE_HELP)
    option(
        "--people",
        type=int,
        default=default_of(judge, "people"),
        help="people to simulate; default: %(default)s",
    )
    option("--scenes", metavar="FILE.json", help="your own scene model")
    option("--network", metavar="FILE.csv", help="a noisy-OR network: one cause a row")
    option("--leak", type=float, help=f"the chance of an effect with no cause; default: {LEAK}")
    add_seed(parser, judge)
