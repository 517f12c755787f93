"""Run benchmarks, print their tables, and store them in `benchmarks/results/`."""

import argparse
import platform
from collections.abc import Callable
from pathlib import Path

import pandas as pd
from joblib import cpu_count

from benchmarks import budgets, growth, posteriors, routines
from boundedmind.errors import choose
from boundedmind.tools.outputs import write_csv

RESULTS = Path(__file__).with_name("results")


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,.10f}".rstrip("0").rstrip(".")


def ratios() -> pd.DataFrame:
    rows = []
    for pair in [*routines.pairs(), *posteriors.pairs()]:
        ratio = pair.ours / pair.theirs
        verdict = "met" if pair.target and ratio >= pair.target else "missed"
        target = "none" if pair.target is None else f"{figure(pair.target)}×, {verdict}"
        figures = figure(pair.ours), figure(pair.theirs), f"{figure(ratio)}×"
        rows.append((f"{pair.work} ({pair.unit})", *figures, target))
    return pd.DataFrame(rows, columns=["Work", "Ours", "Other", "Ratio", "Target"])


TABLES: dict[str, Callable[[], pd.DataFrame]] = {
    "ratios": ratios,
    "growth": growth.table,
    "chapters": budgets.chapters,
    "commands": budgets.commands,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(TABLES)}; by default all")
    for name in parser.parse_args().names or TABLES:
        choose(name, TABLES, "a benchmark")
        table = TABLES[name]()
        print(table.to_string(index=False), end="\n\n", flush=True)
        write_csv(table, RESULTS / f"{name}.csv")
    machine = f"{cpu_count()} cores, {platform.machine()} {platform.system()}"
    (RESULTS / "machine.txt").write_text(
        f"Measured on {machine}, Python {platform.python_version()}.\n"
    )


if __name__ == "__main__":
    main()
