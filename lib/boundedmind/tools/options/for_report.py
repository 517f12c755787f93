"""The options of `boundedmind report`."""

from argparse import ArgumentParser

from boundedmind.syllogisms.task import ANSWER_COUNTS
from boundedmind.tools.commands.fit import BAYESIAN
from boundedmind.tools.commands.report import report
from boundedmind.tools.options import for_data
from boundedmind.tools.options.shared import (
    add_formula,
    add_groups,
    add_model,
    add_seed,
    default_of,
    names,
)


def add_options(parser: ArgumentParser) -> None:
    """Add the options that go to `report`."""
    for_data.add_options(parser)
    add_model(parser)
    option = parser.add_argument
    option(
        "-o",
        "--output",
        metavar="FILE.html",
        default=default_of(report, "output"),
        help="default: %(default)s",
    )
    option("--tables", metavar="FOLDER", help="also write each table as CSV")
    option(
        "--answers",
        type=int,
        choices=ANSWER_COUNTS,
        default=default_of(report, "answers"),
        help="for the fit; default: 5, or 9 for a theory of nine",
    )
    option(
        "--method",
        choices=BAYESIAN,
        default=default_of(report, "method"),
        help="default: hierarchical, wherever people are known; bayes adds the pooled posterior",
    )
    add_groups(parser)
    add_formula(parser)
    option("--models", metavar="A,B", type=names, help="the models to compare; default: all")
    add_seed(parser, report)
