"""A line that says how far a long computation has come. A short one says nothing."""

import sys
import time
from typing import TextIO

QUIET_SECONDS = 3.0
# A line that can be rewritten changes often. A log file gets a new line now and then.
SECONDS_ON_A_SCREEN = 0.25
SECONDS_IN_A_LOG = 10.0


def is_watched() -> bool:
    """Whether someone sits at a terminal or a notebook. A notebook run by a script has no one."""
    return sys.stderr.isatty() or _in_live_notebook()


def _in_live_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    kernel = getattr(ipython and ipython.get_ipython(), "kernel", None)
    return bool(getattr(kernel, "_allow_stdin", False))


class Progress:
    """Use as `with Progress("Sampling", True) as bar`, and call `bar.show` as often as you like."""

    def __init__(self, title: str, is_wanted: bool) -> None:
        self.title = title
        self.is_wanted = is_wanted
        self.can_rewrite = is_watched()
        # A notebook shows standard error in red, like a failure.
        self.stream: TextIO = sys.stdout if _in_live_notebook() else sys.stderr
        self.started = time.monotonic()
        self.due = self.started + QUIET_SECONDS
        self.width = 0

    def show(self, done: int, total: int) -> None:
        """Say how many of the steps are done, if it is time to."""
        now = time.monotonic()
        if not self.is_wanted or now < self.due:
            return
        line = f"{self.title}: {done:,} of {total:,} draws, {now - self.started:.0f} s"
        self.width = len(line)
        print(line, end="\r" if self.can_rewrite else "\n", file=self.stream, flush=True)
        self.due = now + (SECONDS_ON_A_SCREEN if self.can_rewrite else SECONDS_IN_A_LOG)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self.can_rewrite and self.width:
            print(" " * self.width, end="\r", file=self.stream, flush=True)
