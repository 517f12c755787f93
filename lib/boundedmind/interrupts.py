"""Ctrl-C stops the work, whatever library is running when it comes."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import active_children
from types import FrameType

from boundedmind.files import discard_unfinished

# A shell reports a process that a signal ended as this plus the signal's number.
SIGNALLED = 128
# A progress bar hides the cursor while it runs.
SHOW_CURSOR = "\x1b[?25h"

Handler = Callable[[int, FrameType | None], None]


@contextmanager
def never_swallowed() -> Iterator[None]:
    """Raise `KeyboardInterrupt` after the block if one was caught inside it.

    nutpie and PyMC catch it, and return the draws so far as if the run were complete.
    """
    interrupted = threading.Event()

    def remember(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    try:
        with _handling(signal.SIGINT, remember):
            yield
    finally:
        if interrupted.is_set():
            raise KeyboardInterrupt from None


@contextmanager
def ending_at_once() -> Iterator[None]:
    """For a command: end the process on Ctrl-C or on `kill`, and leave no half-written file.

    An exception would not do. A compiler's callbacks discard it, and threads delay it.
    """
    owner = os.getpid()

    def end(number: int, frame: FrameType | None) -> None:
        # A sampler's worker processes inherit this handler, and should go without a word.
        if os.getpid() == owner:
            _tidy_up()
        os._exit(SIGNALLED + number)

    with _handling(signal.SIGINT, end), _handling(signal.SIGTERM, end):
        yield


def _tidy_up() -> None:
    discard_unfinished()
    for worker in active_children():
        worker.terminate()
    new_line = f"{SHOW_CURSOR}\n" if sys.stderr.isatty() else ""
    # The signal may have come in the middle of a `print`, so this bypasses the buffer.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), f"{new_line}Interrupted.\n".encode())


@contextmanager
def _handling(number: signal.Signals, handler: Handler) -> Iterator[None]:
    """Handle a signal inside the block, unless the program has made its own arrangements."""
    previous = signal.getsignal(number)
    is_default = previous in (signal.default_int_handler, signal.SIG_DFL)
    if not is_default or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, previous)
