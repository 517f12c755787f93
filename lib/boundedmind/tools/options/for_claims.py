"""The options of `boundedmind claims`."""

from argparse import ArgumentParser


def add_options(parser: ArgumentParser) -> None:
    """Add the choice between our stored values and fresh ones."""
    parser.add_argument(
        "--recompute", action="store_true", help="compute our values afresh, which takes longer"
    )
