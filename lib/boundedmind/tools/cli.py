"""The `boundedmind` command. Each subcommand is a thin call of a Python function."""

import argparse
import json
import sys
import warnings
from contextlib import redirect_stdout
from typing import Any

import boundedmind
from boundedmind.errors import InputError, Notice, choose

METHODS = ("rmse", "hattori", "mle", "rmse_without_nvc", "means", "bayes", "hierarchical")
ROLES = "name an unfamiliar column: person, syllogism, premise1, premise2, answer, sequence, …"
REUSE = (
    "none (default), samples, summary, noisy_or, adaptive, adaptive_samples, anchoring, continue"
)


def names(text: str) -> list[str]:
    """A list written with commas."""
    return [name.strip() for name in text.split(",") if name.strip()]


def read_prior(settings: list[str]) -> Any:
    """A `Prior` from settings such as "u=2,20"."""
    values = {}
    for setting in settings:
        name, _, text = setting.partition("=")
        choose(name, list(vars(boundedmind.Prior())), "a part of the prior")
        try:
            numbers = [float(number) for number in text.split(",")]
        except ValueError:
            raise InputError(f"--prior {setting}: write numbers, as in u=2,20.") from None
        values[name] = numbers if len(numbers) > 1 else numbers[0]
    return boundedmind.Prior(**values)


def read_columns(settings: list[str]) -> dict[str, str]:
    """Headers by role, from settings such as "person=Code"."""
    if odd := [setting for setting in settings if "=" not in setting]:
        raise InputError(f"--column {odd[0]}: write ROLE=HEADER, as in person=Code.")
    return {role.strip(): header for role, header in (text.split("=", 1) for text in settings)}


def add_reading(option: Any) -> None:
    """The options of every command that reads a study."""
    option("data", metavar="DATA", help="a CSV or .xlsx file, or a bundled study such as rg16")
    option("--figures", choices=("modern", "scholastic"), default="modern", help="their numbering")
    option("--n", type=int, metavar="PEOPLE", help="the people behind a table of shares")
    option("--column", metavar="ROLE=HEADER", dest="columns", action="append", help=ROLES)
    option("--sheet", metavar="NAME", help="the sheet of a workbook")
    option("--rows", help="for rows that do not sum to 1: as_is, renormalise or nvc_remainder")


def parser() -> argparse.ArgumentParser:
    """All commands and their options."""
    root = argparse.ArgumentParser(prog="boundedmind", description="Models of bounded reasoning.")
    root.add_argument("--version", action="version", version=boundedmind.__version__)
    commands = root.add_subparsers(dest="command", required=True)

    def command(name: str, purpose: str, reads: bool = False) -> Any:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        sub.add_argument("--json", action="store_true", help="print one JSON object")
        if reads:
            add_reading(sub.add_argument_group("reading DATA").add_argument)
        return sub.add_argument

    option = command("fit", "Fit the Probability Heuristics Model to syllogisms.", reads=True)
    option("--answers", type=int, choices=(5, 9), default=5, help="9 keeps their direction")
    option("--method", choices=METHODS, default="rmse", help="default: rmse")
    option("--by", metavar="COLUMN", help="also fit each group of this column")
    option("--covariates", metavar="A,B", type=names, help="hierarchical: columns that predict")
    option("--population", choices=("beta", "trait"), help="hierarchical: trait adds correlations")
    option("--sampler", choices=("exact", "gibbs", "nuts"), help="bayes: nuts uses PyMC")
    option("--prior", metavar="NAME=VALUE", action="append", help="such as u=2,20 or spread=0.3")
    option("--draws", type=int, help="draws in each of four chains")
    option("--seed", type=int, default=0, help="default: 0")
    option("--save", metavar="FILE.nc", help="write the posterior as NetCDF")

    option = command("compare", "Score theories of syllogisms on held-out people.", reads=True)
    option("--models", metavar="A,B", type=names, help="such as phm,most_frequent; default: all")
    option("--answers", type=int, choices=(5, 9), help="default: 9 where the data have them")
    option("--noise", default="uniform", help="how theories lapse: uniform, base_rate or nvc")
    option("--export", metavar="FILE.csv", help="write each trial's probabilities and fold")
    option("--seed", type=int, default=0, help="default: 0")

    option = command("report", "Write a report on syllogisms or on judgments.", reads=True)
    option(
        "-o", "--output", metavar="FILE.html", default="report.html", help="default: %(default)s"
    )
    option("--tables", metavar="FOLDER", help="also write each table as CSV")
    option("--answers", type=int, choices=(5, 9), default=5, help="for the fit; default: 5")
    option("--method", choices=("bayes", "hierarchical"), default="bayes", help="default: bayes")
    option("--by", metavar="COLUMN", help="also fit each group of this column")
    option("--models", metavar="A,B", type=names, help="the models to compare; default: all")
    option("--seed", type=int, default=0, help="default: 0")

    option = command("judge", "Simulate a probability judgment about a scene, from a few samples.")
    option("--cue", required=True, help="the object that is seen, such as table")
    option("--letters", default="", help="first letters of the objects asked about, such as c,r")
    option("--objects", default="", help="objects asked about by name, such as sofa,bed")
    option("--unpack", default="", help="examples that the question names")
    option("--samples", type=int, default=230, help="default: 230")
    option("--then-letters", help="ask a second question about these letters")
    option("--then-cue", help="ask a second question with this cue")
    option(
        "--then-samples", type=int, help="samples for the second question; default: as the first"
    )
    option("--reuse", metavar="SCHEME", help=REUSE)
    option("--people", type=int, default=2000, help="people to simulate; default: 2000")
    option("--scenes", metavar="FILE.json", help="your own scene model")
    option("--seed", type=int, default=0, help="default: 0")

    command("claims", "Check every claim of the papers against our own computation.")
    return root


def run(command: str, options: dict[str, Any]) -> Any:
    """The result of a command: something with `to_dict` and a readable `repr`."""
    if command == "claims":
        from boundedmind import claims

        return claims.check()
    if options.get("columns"):
        options["columns"] = read_columns(options["columns"])
    if command == "fit":
        options |= {"progress": True, "prior": options["prior"] and read_prior(options["prior"])}
    return getattr(boundedmind, command)(**options)


def main(arguments: list[str] | None = None) -> int:
    """Run a command. The exit status is 2 for bad input."""
    options = vars(parser().parse_args(arguments))
    command, as_json = options.pop("command"), options.pop("json")
    try:
        # Notices are part of the result. Progress bars belong on standard error.
        with redirect_stdout(sys.stderr), warnings.catch_warnings():
            warnings.simplefilter("ignore", Notice)
            result = run(command, options)
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    if as_json:
        for notice in getattr(result, "notices", ()):
            print(f"Note: {notice}", file=sys.stderr)
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else repr(result))
    return 0
