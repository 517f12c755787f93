"""The `boundedmind` command. Each subcommand is a thin call of a Python function."""

import argparse
import json
import sys
from typing import Any

import boundedmind
from boundedmind.errors import InputError

METHODS = ("rmse", "hattori", "mle", "rmse_without_nvc", "means")


def parser() -> argparse.ArgumentParser:
    """All commands and their options."""
    root = argparse.ArgumentParser(prog="boundedmind", description="Models of bounded reasoning.")
    root.add_argument("--version", action="version", version=boundedmind.__version__)
    commands = root.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str) -> Any:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        return sub.add_argument

    option = command("fit", "Fit the Probability Heuristics Model to answers to syllogisms.")
    option("data", metavar="DATA", help="a bundled study such as rg16 or co99")
    option("--answers", type=int, choices=(5, 9), default=5, help="9 keeps their direction")
    option("--method", choices=METHODS, default="rmse", help="default: rmse")
    option("--rows", help="for rows that do not sum to 1: as_is, renormalise or nvc_remainder")

    command("claims", "Check every claim of the papers against our own computation.")
    return root


def run(command: str, options: dict[str, Any]) -> Any:
    """The result of a command: something with `to_dict` and a readable `repr`."""
    if command == "claims":
        from boundedmind import claims

        return claims.check()
    return getattr(boundedmind, command)(**options)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. The exit status is 2 for bad input."""
    options = vars(parser().parse_args(arguments))
    command, as_json = options.pop("command"), options.pop("json")
    try:
        result = run(command, options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else repr(result))
    return 0
