"""Options that several commands have, and the means to write them."""

from argparse import ArgumentParser
from collections.abc import Callable
from inspect import signature
from typing import Any


def default_of(function: Callable[..., Any], argument: str) -> Any:
    """The default of a function's argument, so that an option need not repeat it."""
    return signature(function).parameters[argument].default


def names(text: str) -> list[str]:
    """A list written with commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def add_seed(parser: ArgumentParser, command: Callable[..., Any]) -> None:
    """Add `--seed`, with the default of the command's function."""
    default = default_of(command, "seed")
    parser.add_argument("--seed", type=int, default=default, help="default: %(default)s")


def add_groups(parser: ArgumentParser) -> None:
    """Add `--by`."""
    words = "also fit each group of this column; A,B crosses two"
    parser.add_argument("--by", metavar="COLUMN", action="append", help=words)


def add_model(parser: ArgumentParser) -> None:
    """Add `--model`."""
    words = (
        "a built-in theory such as phm_no_attachment, or your own as FILE.py:NAME; default: phm. "
        "For probability judgments, bayesian_sampler (the default) or noise"
    )
    parser.add_argument("--model", metavar="THEORY", help=words)


def add_formula(parser: ArgumentParser) -> None:
    """Add `--formula`."""
    words = 'hierarchical: columns that vary between or within people, such as "arm * trial"'
    parser.add_argument("--formula", help=words)
