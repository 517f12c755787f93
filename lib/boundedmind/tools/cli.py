"""The `boundedmind` command. Each subcommand is a thin call of a Python function.

The functions are in `commands/`, and the options that go to them are in `options/`.
"""

import argparse
import json
import signal
import sys
import warnings
from collections.abc import Collection
from contextlib import nullcontext, redirect_stdout
from importlib import import_module
from typing import Any, NamedTuple

import boundedmind
from boundedmind.errors import InputError, Notice, choose
from boundedmind.interrupts import SIGNALLED, ending_at_once
from boundedmind.released import moved_from

SUCCESS = 0
BAD_INPUT = 2
INTERRUPTED = SIGNALLED + signal.SIGINT
OUT_OF_MEMORY = "There is not enough memory for this. Ask for fewer draws, people or models."


class Command(NamedTuple):
    """What a command is for, and the module of `options/` that adds its options, if it has any."""

    purpose: str
    options: str | None = None


COMMANDS = {
    "fit": Command("Fit a model of syllogisms or of probability judgments.", "for_fit"),
    "compare": Command("Score models on held-out people or blocks.", "for_compare"),
    "report": Command("Write a report on syllogisms or on judgments.", "for_report"),
    "plan": Command("Find the people and the syllogisms that a study needs.", "for_plan"),
    "judge": Command("Simulate a probability judgment from a few samples.", "for_judge"),
    "claims": Command("Set every claim of the papers beside our own value.", "for_claims"),
}


def main(arguments: list[str] | None = None) -> int:
    """Run a command. The exit status is 2 for bad input, and 130 after Ctrl-C."""
    # A program that passes its own arguments has a process of its own, which is not ours to end.
    is_the_process = arguments is None
    try:
        with ending_at_once() if is_the_process else nullcontext():
            return _answer(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED


def _answer(arguments: list[str]) -> int:
    """Print the result of a command, or why there is none, and return the exit status."""
    options = vars(parser(_command_asked_for(arguments)).parse_args(arguments))
    command = options.pop("command")
    as_json = options.pop("json")
    try:
        # Notices are part of the result. Progress bars belong on standard error.
        with redirect_stdout(sys.stderr), warnings.catch_warnings():
            warnings.simplefilter("ignore", Notice)
            result = run(command, options)
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print(OUT_OF_MEMORY, file=sys.stderr)
        return BAD_INPUT
    if as_json:
        _print_json(result)
    else:
        _print_text(repr(result))
    return SUCCESS


def parser(with_options: Collection[str] = tuple(COMMANDS)) -> argparse.ArgumentParser:
    """All commands, and the options of those in `with_options`.

    A command's options import what the command needs, which can be slow. Leaving out those
    of the other commands keeps the start quick.
    """
    root = argparse.ArgumentParser(prog="boundedmind", description="Models of bounded reasoning.")
    root.add_argument("--version", action="version", version=boundedmind.__version__)
    subparsers = root.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=command.purpose, description=command.purpose)
        subparser.add_argument("--json", action="store_true", help="print one JSON object")
        if command.options and name in with_options:
            module = import_module(f"boundedmind.tools.options.{command.options}")
            module.add_options(subparser)
    return root


def run(command: str, options: dict[str, Any]) -> Any:
    """The result of a command: something with `to_dict` and a readable `repr`."""
    if command == "claims":
        claims = boundedmind.claims
        return claims.check() if options.get("recompute") else claims.stored()
    if options.get("columns"):
        options["columns"] = read_columns(options["columns"])
    if command == "fit":
        options["progress"] = True
        if options["prior"]:
            options["prior"] = read_prior(options["prior"])
    # `boundedmind.plan` is the simpler plan for a t test.
    function = getattr(boundedmind, "plan_study" if command == "plan" else command)
    return function(**options)


def read_prior(settings: list[str]) -> "boundedmind.Prior":
    """A `Prior` from settings such as "u=2,20"."""
    parts = list(vars(boundedmind.Prior()))
    values: dict[str, Any] = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        choose(name, parts, "a part of the prior")
        try:
            numbers = [float(number) for number in text.split(",")]
        except ValueError:
            raise InputError(f"--prior {setting}: write numbers, as in u=2,20.") from None
        values[name] = numbers if len(numbers) > 1 else numbers[0]
    return boundedmind.Prior(**values)


def read_columns(settings: list[str]) -> dict[str, str]:
    """Headers by role, from settings such as "person=Code"."""
    headers: dict[str, str] = {}
    for setting in settings:
        role, equals_sign, header = setting.partition("=")
        if not equals_sign:
            raise InputError(f"--column {setting}: write ROLE=HEADER, as in person=Code.")
        if headers.setdefault(role.strip(), header) != header:
            raise InputError(f"--column names two columns for {role.strip()}. Keep one.")
    return headers


def _command_asked_for(arguments: list[str]) -> list[str]:
    """The first argument that is no option, in a list that is empty if there is none."""
    words = [argument for argument in arguments if not argument.startswith("-")]
    return words[:1]


def _print_text(text: str) -> None:
    """A terminal that lacks a character, such as ±, gets a question mark in its place."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, errors="replace").decode(encoding))


def _print_json(result: Any) -> None:
    """Standard output gets one JSON object and nothing else, so notices go to standard error."""
    for notice in getattr(result, "notices", ()):
        print(f"Note: {notice}", file=sys.stderr)
    print(json.dumps(result.to_dict(), allow_nan=False))


__getattr__ = moved_from(__name__)
