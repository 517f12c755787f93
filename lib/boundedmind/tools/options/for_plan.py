"""The options of `boundedmind plan`."""

from argparse import SUPPRESS, Action, ArgumentParser, ArgumentTypeError, Namespace
from typing import Any

from boundedmind.syllogisms.bayesian.planning.population import CHANGE_SPREAD
from boundedmind.syllogisms.task import ANSWER_COUNTS
from boundedmind.tools.commands.plan import POWER, TRIALS
from boundedmind.tools.options import for_data
from boundedmind.tools.options.shared import add_formula, add_groups, add_model, names


class NoneOneOrSeveral(for_data.OneOrSeveral):
    """Leaves the default where no argument is given."""

    def __call__(
        self, parser: ArgumentParser, namespace: Namespace, values: Any, option: str | None = None
    ) -> None:
        if values:
            super().__call__(parser, namespace, values, option)


def add_options(parser: ArgumentParser) -> None:
    """Add the options that go to `plan_study`."""
    option = parser.add_argument
    option(
        "pilot",
        metavar="PILOT",
        nargs="*",
        default=None,
        action=NoneOneOrSeveral,
        help="a saved hierarchical fit (.nc), or data to fit; default: the stored fit to rg16",
    )
    option(
        "--parameters",
        "--parameter",
        metavar="A,B",
        type=names,
        action="extend",
        help="default: all",
    )
    option(
        "--difference",
        type=float,
        help="in a parameter's mean; default: half its standard deviation between people",
    )
    option(
        "--trials",
        metavar="N,N",
        type=whole_numbers,
        action="extend",
        help=f"per person and condition; default: {','.join(map(str, TRIALS))}, or as --choose",
    )
    option("--paired", action="store_true", help="everyone is in both conditions")
    option(
        "--change-spread",
        metavar="SHARE",
        type=float,
        help="paired: the SD of people's own changes, as a share of the SD between people; "
        f"default: as in a paired pilot, or else {CHANGE_SPREAD}",
    )
    option("--power", type=float, help=f"the chance of finding the difference; default: {POWER}")
    option("--people", metavar="N", type=int, help="in each group: give their power instead")
    option("--choose", metavar="N", type=int, help="pick the N syllogisms that say most")
    _add_fitting(parser)


def whole_numbers(text: str) -> list[int]:
    """A list of whole numbers written with commas."""
    try:
        return [int(number) for number in names(text)]
    except ValueError:
        raise ArgumentTypeError(f'"{text}": write whole numbers, as in 32,64') from None


def _add_fitting(parser: ArgumentParser) -> None:
    """Add the options of `fit`. They have no defaults here, so that a stray one can be refused."""
    group: Any = parser.add_argument_group("fitting a PILOT that is data")
    add_model(group)
    group.add_argument("--answers", type=int, choices=ANSWER_COUNTS, help="9 keeps their direction")
    add_groups(group)
    add_formula(group)
    group.add_argument("--seed", type=int, default=SUPPRESS, help="of the sampler")

    def reading_option(name: str, **settings: Any) -> Action | None:
        is_the_data = name == "data"
        return None if is_the_data else group.add_argument(name, **settings | {"default": SUPPRESS})

    for_data.add_reading(reading_option)
