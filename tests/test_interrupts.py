"""Ctrl-C, sent as a real signal."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from textwrap import dedent

import pytest

from boundedmind.interrupts import never_swallowed

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")

# A shell makes its background jobs ignore Ctrl-C, and the tests may be one of them.
START = "import os, signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
# The signal comes when the real sampler has started, however fast this machine is.
WHILE_SAMPLING = """
    from threading import Timer
    from tqdm import tqdm

    timer = Timer(1, os.kill, [os.getpid(), signal.SIGINT])

    def update(bar, steps):
        if steps and timer.ident is None:
            timer.start()

    tqdm.update = update
"""


def run(*programs, arguments=()):
    code = START + "".join(map(dedent, programs))
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_an_interrupt_that_a_library_swallows_is_raised_again():
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), never_swallowed(), suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    "call", ["main()", "main(sys.argv[1:])"], ids=["as a command", "with arguments"]
)
def test_an_interrupted_fit_leaves_the_old_one(tmp_path, call):
    old = tmp_path / "old.nc"
    old.write_text("old")
    ended = run(
        WHILE_SAMPLING,
        f"from boundedmind.tools.cli import main; sys.exit({call})",
        arguments=["fit", "rg16", "--method=hierarchical", "--draws=20000", f"--save={old}"],
    )
    assert (ended.returncode, ended.stdout) == (130, "")
    assert "Traceback" not in ended.stderr
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_command_that_is_stopped_while_it_writes_leaves_no_scrap(tmp_path, name):
    ended = run(f"""
        from boundedmind.files import writing
        from boundedmind.interrupts import ending_at_once

        with ending_at_once(), writing({str(tmp_path / "new.txt")!r}) as scratch:
            scratch.write_text("half")
            signal.raise_signal(signal.{name})
    """)
    assert ended.returncode == 128 + getattr(signal, name)
    assert list(tmp_path.iterdir()) == []
