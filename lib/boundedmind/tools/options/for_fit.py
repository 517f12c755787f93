"""The options of `boundedmind fit`."""

from argparse import ArgumentParser

from boundedmind.syllogisms.bayesian import POPULATIONS, SAMPLERS
from boundedmind.syllogisms.task import ANSWER_COUNTS
from boundedmind.tools.commands.fit import METHODS, fit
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
    """Add the options that go to `fit`."""
    for_data.add_options(parser)
    add_model(parser)
    option = parser.add_argument
    option(
        "--answers",
        type=int,
        choices=ANSWER_COUNTS,
        default=default_of(fit, "answers"),
        help="9 keeps their direction; default: 5, or 9 for a theory of nine and for select-all",
    )
    option(
        "--method",
        choices=METHODS,
        default=default_of(fit, "method"),
        help="default: rmse; for select-all answers and probability judgments, mle",
    )
    add_groups(parser)
    add_formula(parser)
    option("--covariates", metavar="A,B", type=names, help="hierarchical: columns that predict")
    option(
        "--population",
        choices=POPULATIONS,
        help="hierarchical: trait (the default) has correlations, and beta is quicker",
    )
    option("--sampler", choices=SAMPLERS, help="bayes: nuts uses PyMC")
    option("--prior", metavar="NAME=VALUE", action="append", help="such as u=2,20 or spread=0.3")
    option("--draws", type=int, help="draws in each of four chains")
    add_seed(parser, fit)
    option("--save", metavar="FILE.nc", help="write the posterior as NetCDF")
